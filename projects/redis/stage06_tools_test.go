package main_test

import (
	"strings"
	"testing"

	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/wire"
)

func TestRedis_06_ACommandMayBeInline(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		ann := dial(wire.Start(t), "ann")
		ann.Send("PING\r\n")
		ann.Expect(pong, "A request that does not start with * is one line of words.")
		ann.Send("SET  city Edo\n\r\n" + request("GET city") + " \r\n")
		ann.Expect(ok+bulk("Edo"), "Inline commands and arrays may be mixed. A line may end in \\n alone, and one with no words gets no reply.")
		ann.Trickle("GET city\r\n")
		ann.Expect(bulk("Edo"), "An inline command may come in pieces too. A line with no words gets no reply.")
	})
}

func TestRedis_06_TheRealRedisCliWorks(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		wire.NeedProgram(t, "redis-cli")
		s := wire.Start(t)
		s.ExpectTool("redis-cli --no-raw SET city Edo EX 3600", "", "OK\n")
		s.ExpectTool("redis-cli --no-raw", "GET city\nGET village\nINCR city\nDEL city\n",
			"\"Edo\"\n(nil)\n(error) ERR value is not an integer or out of range\n(integer) 1\n")
		s.ExpectTool("redis-cli --pipe", strings.Repeat("INCR n\r\n", 1000), "errors: 0, replies: 1000")
	})
}

func TestRedis_06_TheRealRedisBenchmarkWorks(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		wire.NeedProgram(t, "redis-benchmark")
		s := wire.Start(t)
		s.ExpectTool("redis-benchmark --csv -n 500 -c 50 -t ping,set,get,incr", "", `"INCR"`)
		s.ExpectTool("redis-benchmark --csv -n 3200 -c 20 -P 16 -t incr", "", `"INCR"`)
		// It may send some more than it was asked to, but never fewer.
		ann := dial(s, "ann")
		ann.Send(request("INCR counter:__rand_int__"))
		if ann.readInteger("INCR replies with the new number.") <= 3700 {
			s.Fail("redis-benchmark sent INCR for this key 3,700 times, and some of those are lost.")
		}
	})
}
