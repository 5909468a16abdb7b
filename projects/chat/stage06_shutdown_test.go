package main_test

import (
	"testing"

	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/wire"
)

const (
	goodbye = "* server closing\n"
	exits   = "Once every connection is closed, the server exits with status 0. It does not wait for the grace to end."
)

func TestChat_06_EveryoneHearsGoodbye(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s := wire.Start(t, "-grace", "1h")
		ann := join(s, "ann", "kitchen")
		clients := []*wire.Client{ann, join(s, "bob", "kitchen", ann), join(s, "cat", "garden"), connect(s, "dan")}
		s.Interrupt()
		for _, c := range clients {
			c.Expect(goodbye, "At SIGINT every client gets a goodbye, even one that has not joined. Nobody hears the others leave.")
			c.ExpectEnd("The goodbye is the last line, and then the server closes the connection.")
		}
		s.ExpectExit(exits)
	})
}

func TestChat_06_AnEmptyServerExits(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s := wire.Start(t, "-grace", "1h")
		join(s, "ann", "kitchen").Close()
		s.Interrupt()
		s.ExpectExit(exits)
	})
}

func TestChat_06_ASlowClientGetsWhatItIsOwed(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s := wire.Start(t, "-grace", "1h")
		ann := join(s, "ann", "kitchen")
		bob := join(s, "bob", "kitchen", ann)
		owed := fallBehind(ann)
		s.Interrupt()
		ann.Expect(goodbye, "A slow client must not delay the goodbye to the others.")
		ann.ExpectEnd("Each connection is closed as soon as its own goodbye is written.")
		s.Until("After SIGINT the server must close its listener, even while it waits for a slow client.",
			func() bool { return !s.Listening() })
		bob.Expect(owed+goodbye, "Within the grace, the server must not exit before every client has got what it is owed.")
		bob.ExpectEnd("The goodbye is the last line, and then the server closes the connection.")
		s.ExpectExit(exits)
	})
}

func TestChat_06_TheGraceHasAnEnd(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s := wire.Start(t, "-grace", "50ms")
		ann := join(s, "ann", "kitchen")
		join(s, "bob", "kitchen", ann)
		fallBehind(ann)
		s.Interrupt()
		s.ExpectExit("bob never reads, and -grace is 50ms. When the grace is over, the server exits with status 0.")
	})
}
