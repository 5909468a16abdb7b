package main_test

import (
	"testing"

	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/wire"
)

func TestRedis_01_PingAndEcho(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		ann := dial(wire.Start(t), "ann")
		ann.do("PING", pong, "PING gets the simple string PONG.")
		ann.do("PING hello", bulk("hello"), "PING with an argument gets that argument, as a bulk string.")
		ann.do("eChO Hello", bulk("Hello"), "A command's name may be in any case. Its arguments keep theirs.")
		for _, text := range []string{"more than nine bytes", "", "江戸"} {
			ann.Send(array("ECHO", text))
			ann.Expect(bulk(text), "ECHO gets its argument as a bulk string, whose length counts bytes.")
		}
	})
}

func TestRedis_01_AnErrorKeepsTheConnection(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		ann := dial(wire.Start(t), "ann")
		ann.Send(request("FLY me to the moon"))
		ann.expectError("-ERR unknown command", "A command that the server does not know gets an error.")
		ann.expectWrongNumber("ECHO", "ECHO a b", "PING a b")
		ann.do("PING", pong, "After an error the connection goes on.")
	})
}

func TestRedis_01_ClientsAreServedByTasks(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s := wire.Start(t)
		s.ExpectNoGoroutineEach(func(name string) {
			dial(s, name).do("PING", pong, "A client is served while the earlier ones stay connected.")
		})
	})
}

func TestRedis_01_ClientsLeaveAndTheServerStops(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s := wire.Start(t)
		ann, bob := dial(s, "ann"), dial(s, "bob")
		ann.do("PING", pong, "PING gets the simple string PONG.")
		ann.CloseWrite()
		ann.ExpectEnd("When Read gives io.EOF, the server closes the connection.")
		bob.do("PING", pong, "One client has left, and the others are still served.")
		s.Interrupt()
		s.ExpectExit("At SIGINT the server exits with status 0, even if clients are connected. See signal.Notify.")
	})
}
