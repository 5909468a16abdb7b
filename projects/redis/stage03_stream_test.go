package main_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/wire"
)

func TestRedis_03_RequestsMayBePipelined(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		ann := dial(wire.Start(t), "ann")
		const cause = "One read may hold several requests. Each gets its reply, in order."
		ann.Send(request("PING") + request("GET") + "*0\r\n" + request("ECHO a") + "*2\r\n$4\r\nEC")
		ann.Expect(pong+wrongNumber("get")+bulk("a"), cause+"\nThe replies must not wait for a request that is incomplete, and an empty array gets none.")
		ann.Send("HO\r\n$1\r\nb\r\n")
		ann.Expect(bulk("b"), "A read may end in the middle of a request. That piece must be kept for the next read.")

		var replies strings.Builder
		for i := range 2000 {
			replies.WriteString(integer(i + 1))
		}
		ann.Send(strings.Repeat(request("INCR n"), 2000))
		ann.CloseWrite()
		ann.Expect(replies.String(), cause+"\nThat holds even if the client has closed its sending side.")
		ann.ExpectEnd("After the last reply, the server closes the connection.")
	})
}

func TestRedis_03_PipelinesRunSideBySide(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s := wire.Start(t)
		const cause = "Four clients sent 25,000 INCRs each, at once, and all must count.\n" +
			"Reading the value and storing the next must be one step."
		clients := []client{dial(s, "ann"), dial(s, "bob"), dial(s, "cat"), dial(s, "dan")}
		pipeline := strings.Repeat(request("INCR n"), 2500)
		for range 10 {
			for _, c := range clients {
				c.Send(pipeline)
			}
			for _, c := range clients {
				for range 2500 {
					c.readInteger(cause)
				}
			}
		}
		clients[0].do("GET n", bulk("100000"), cause)
	})
}

func TestRedis_03_ARequestMayComeInPieces(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s := wire.Start(t)
		ann, bob := dial(s, "ann"), dial(s, "bob")
		ann.Trickle(request("SET k 0123456789"))
		ann.Expect(ok, "A read may end anywhere: inside a number, or between \\r and \\n.")
		ann.Send("*3\r\n$3\r\nSET\r\n$1\r\nk\r\n$5\r\nab")
		s.Settle()
		bob.do("GET k", bulk("0123456789"), "An incomplete request does nothing yet, and nobody waits for it.")
		ann.CloseWrite()
		ann.ExpectEnd("A request that is never completed gets no reply.")
		bob.do("GET k", bulk("0123456789"), "A request that is never completed does nothing.")
	})
}

func TestRedis_03_AValueIsAnyBytes(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		ann := dial(wire.Start(t), "ann")
		const key = "\x00\r\n\xff"
		for _, value := range []string{"a\r\nb", request("PING"), strings.Repeat("\xfe\x00\n$\r", mib/5)} {
			const cause = "A key or a value may hold any bytes, even \\r\\n. Only its length says where it ends."
			ann.Send(array("SET", key, value))
			ann.Expect(ok, cause)
			ann.Send(array("GET", key))
			ann.Expect(bulk(value), cause)
		}
		const cause = "An error is one line, even if the unknown command's name holds \\r\\n."
		ann.Send(array("FLY\r\n+OK"))
		ann.expectError("-ERR unknown command", cause)
		ann.do("PING", pong, cause)
	})
}

func TestRedis_03_BrokenRequestsEndTheConnection(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s := wire.Start(t)
		const cause = "A broken request gets a protocol error, after the earlier replies. Then the server closes the connection."
		for _, broken := range []string{
			"*x\r\n", "*2147483648\r\n", "*1\r\n:1\r\n", "*1\r\n$x\r\n", "*1\r\n$-1\r\n",
			"*1\r\n$536870913\r\n", "*1\r\n$9223372036854775807\r\n",
		} {
			ann := dial(s, "ann")
			ann.Send(request("PING") + broken)
			ann.Expect(pong, cause)
			ann.expectError("-ERR Protocol error", cause)
			ann.ExpectEnd(cause)
		}
		bob := dial(s, "bob")
		bob.Send("*" + strings.Repeat("1", 100<<10))
		bob.Drain("A header of more than 64 KiB is a broken request, even before it ends.")
	})
}

func TestRedis_03_ALengthIsOnlyAPromise(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s := wire.Start(t)
		before := s.Allocated() // a parser may let go of its memory after each read
		dial(s, "ann").Send("*2\r\n$4\r\nECHO\r\n$200000000\r\nab")
		dial(s, "bob").Send("*4000000\r\n$3\r\nDEL\r\n")
		dial(s, "cat").do("PING", pong, "Nobody waits for another client's incomplete request.")
		s.Settle()
		if grown := s.Allocated() - before; grown > 16*mib {
			s.Fail(fmt.Sprintf("A few bytes made the server allocate %d MiB. Use memory for the bytes that have\n"+
				"arrived, not for a length or a count that is only announced.", grown/mib))
		}
	})
}

func TestRedis_03_AClientThatDoesNotReadIsHeldBack(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s := wire.Start(t)
		ann, bob := dial(s, "ann"), dial(s, "bob")
		value := strings.Repeat("x", mib)
		ann.set("big", value)
		before := s.Heap()
		const gets = 48
		ann.Send(strings.Repeat(request("GET big"), gets))
		ann.Expect("$", "Each request of a pipeline gets its reply.")
		s.Settle()
		bob.do("INCR n", integer(1), "ann does not read her replies, and that must not delay bob. Is a lock held during a write?")
		if grown := s.Heap() - before; grown > 24*mib {
			s.Fail(fmt.Sprintf("ann does not read her replies, and the server holds %d MiB of them.\n"+
				"It must stop running her requests until she reads.", grown/mib))
		}
		const cause = "When a slow client reads again, it gets every reply."
		reply := bulk(value)
		ann.Expect(reply[1:], cause)
		for range gets - 1 {
			ann.Expect(reply, cause)
		}
	})
}

// Stage 2 promised this, but only pipelining keeps every worker busy enough to test it.
func TestRedis_03_DelIsOneStep(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s := wire.Start(t)
		clients := []client{dial(s, "ann"), dial(s, "bob"), dial(s, "cat"), dial(s, "dan")}
		const pairs = 25
		pipeline := strings.Repeat(request("DEL"+strings.Repeat(" k", 1000))+request("SET k v"), pairs)
		for range 15 {
			for _, c := range clients {
				c.Send(pipeline)
			}
			for _, c := range clients {
				for range pairs {
					if c.readInteger("DEL replies with an integer.") > 1 {
						s.Fail("A DEL named one key many times, and removed it more than once: another client's SET came in between.\n" +
							"A DEL must be one step for all of its keys.")
					}
					c.Expect(ok, "SET replies with the simple string OK.")
				}
			}
		}
	})
}
