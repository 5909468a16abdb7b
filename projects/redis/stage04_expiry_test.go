package main_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/wire"
)

// A slow machine can only make more time pass. So these tests check that a key is
// gone after a short life, and that it is there during a very long one.

// outlive returns when a life of 5 ms, which began before the last reply, is surely over.
func outlive() { time.Sleep(8 * time.Millisecond) }

// expectLife checks a key whose life of an hour began after the given moment.
func (c client) expectLife(key string, since time.Time, cause string) {
	c.Send(array("PTTL", key))
	left := c.readInteger(cause)
	const hour, rounding = 3_600_000, 2
	if least := hour - int(time.Since(since).Milliseconds()) - rounding; left < least || left > hour+rounding {
		c.server.Fail(fmt.Sprintf("%s\nPTTL must be between %d and %d.", cause, least, hour))
	}
}

func TestRedis_04_AKeyLivesAsLongAsItWasTold(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		ann := dial(wire.Start(t), "ann")
		start := time.Now()
		ann.set("a", "1", "PX", "3600000")
		ann.set("b", "1", "ex", "3600")
		ann.expectLife("a", start, "PX gives a life in milliseconds, and PTTL says how many are left.")
		ann.expectLife("b", start, "EX gives a life in seconds. An option may be in any case.")
		ann.do("INCR a", integer(2), "A key is there until its deadline.")
		ann.expectLife("a", start, "INCR keeps a key's deadline.")
		ann.set("a", "1")
		ann.do("PTTL a", integer(-1), "A plain SET removes the deadline, and PTTL is then -1.")
		ann.do("PTTL c", integer(-2), "PTTL of a missing key is -2.")
	})
}

func TestRedis_04_ABadLifeIsRefused(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		ann := dial(wire.Start(t), "ann")
		const invalid = "-ERR invalid expire time in 'set' command\r\n"
		ann.do("SET k v PX 0", invalid, "A life must be above zero.")
		ann.do("SET k v EX -1", invalid, "A life must be above zero.")
		ann.do("SET k v PX soon", notInteger, "A life must be an integer.")
		for _, words := range []string{"SET k v PX", "SET k v ZX 1", "SET k v EX 1 PX 1"} {
			ann.do(words, "-ERR syntax error\r\n", "SET takes at most one option, EX or PX, with its number.")
		}
		ann.expectWrongNumber("PTTL", "PTTL a b")
		ann.do("GET k", null, "A command that gets an error changes nothing.")
	})
}

func TestRedis_04_NoCommandSeesAnExpiredKey(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		ann := dial(wire.Start(t), "ann")
		const cause = "Once its deadline has passed a key is missing, for every command, even if nothing has removed it yet."
		for range 3 {
			for _, key := range []string{"a", "b", "c", "d"} {
				ann.set(key, "7", "PX", "5")
			}
			outlive()
			ann.do("GET a", null, cause)
			ann.do("DEL b", integer(0), cause)
			ann.do("PTTL c", integer(-2), cause)
			ann.do("INCR d", integer(1), cause)
			ann.do("PTTL d", integer(-1), "INCR of an expired key makes a new key, with no deadline.")
		}
	})
}

// expectSweep stores 16 MiB that soon expires, and waits until it is freed.
func expectSweep(s *wire.Server) {
	before := s.Heap()
	bob := dial(s, "bob")
	for i := range 64 {
		bob.set(fmt.Sprint("big", i), strings.Repeat("x", mib/4), "PX", "60")
	}
	bob.Close()
	time.Sleep(60 * time.Millisecond)
	s.Until("Keys of 16 MiB have expired, and the server still holds their memory. It must free a key that nobody asks for.",
		func() bool { return s.Heap() < before+4*mib })
}

func TestRedis_04_KeysThatNobodyReadsAreFreed(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s := wire.Start(t)
		dial(s, "ann").set("patient", "1", "EX", "3600") // it must not delay the keys that expire before it
		s.Settle()
		expectSweep(s)
	})
}

func TestRedis_04_AnOldDeadlineSparesANewValue(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s := wire.Start(t)
		ann := dial(s, "ann")
		ann.Send(request("SET a old PX 50") + request("SET a new") +
			request("SET b old PX 50") + request("SET b new EX 3600") +
			request("SET c old PX 50") + request("DEL c"))
		ann.Expect(strings.Repeat(ok, 5), "SET replies with the simple string OK.")
		ann.readInteger("DEL replies with a count.")
		ann.do("INCR c", integer(1), "INCR treats a missing key as 0.")
		expectSweep(s) // those keys have later deadlines, so the old ones have had their turn
		const cause = "The key was given a new value, and then the deadline of its old value removed it."
		ann.do("GET a", bulk("new"), cause)
		ann.do("GET b", bulk("new"), cause)
		ann.do("GET c", bulk("1"), cause)
	})
}
