package main_test

import (
	"fmt"
	"testing"

	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/wine"
	"github.com/edo/edo/internal/kit/wire"
)

func TestRedis_02_AllClientsShareTheKeys(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s := wire.Start(t)
		ann, bob := dial(s, "ann"), dial(s, "bob")
		ann.do("GET city", null, "A missing key gets the null bulk string.")
		ann.set("city", "Edo")
		ann.set("CITY", "Kyoto")
		bob.do("GET city", bulk("Edo"), "All clients share one store, whose keys are case-sensitive.\n"+
			"A stored value must also not share memory with a buffer that is read into again.")
		bob.set("city", "")
		ann.do("GET city", bulk(""), "SET replaces a value. An empty value is not a missing key.")
		ann.do("DEL city village CITY city", integer(2), "DEL counts the keys that it really removed.")
		bob.do("GET CITY", null, "DEL removes every key that it names.")
	})
}

func TestRedis_02_IncrCounts(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		ann := dial(wire.Start(t), "ann")
		ann.do("INCR n", integer(1), "INCR treats a missing key as 0, and replies with the new number.")
		ann.do("GET n", bulk("1"), "A counter is stored as text, like any other value.")
		ann.set("n", "-10")
		ann.do("INCR n", integer(-9), "INCR adds one to a value that SET stored.")
		ann.set("n", "9223372036854775806")
		ann.do("INCR n", ":9223372036854775807\r\n", "A counter is an int64.")
		ann.do("INCR n", "-ERR increment or decrement would overflow\r\n", "INCR must not pass the largest int64.")
		ann.do("GET n", bulk("9223372036854775807"), "An INCR that fails changes nothing.")
	})
}

func TestRedis_02_BadCommandsChangeNothing(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		ann := dial(wire.Start(t), "ann")
		for _, value := range []string{"ten", "", "1.5", " 1", "+1", "01", "9223372036854775808"} {
			ann.set("n", value)
			ann.do("INCR n", notInteger, "INCR takes only an int64 that is written as strconv.FormatInt writes it.")
			ann.do("GET n", bulk(value), "An INCR that fails changes nothing, and leaves no lock held.")
		}
		ann.expectWrongNumber("GET", "GET a b", "SET a", "DEL", "INCR", "INCR a b")
		ann.do("SET a b c", "-ERR syntax error\r\n", "SET with an option that it does not know is a syntax error.")
		ann.do("GET a", null, "A command that gets an error changes nothing.")
	})
}

func TestRedis_02_IncrIsAtomic(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s := wire.Start(t)
		var clients []client
		for i := range 100 {
			clients = append(clients, dial(s, fmt.Sprint("guest", i)))
		}
		const cause = "Many clients sent INCR at once, and each must get a number of its own.\n" +
			"Reading the value and storing the next must be one step."
		seen := map[int]bool{}
		rounds := 200 // the gap is short, and it takes many tries to hit it
		if wine.Running() {
			rounds = 10 // each system call takes many times as long
		}
		for range rounds {
			for _, c := range clients {
				c.Send(request("INCR n"))
			}
			for _, c := range clients {
				n := c.readInteger(cause)
				if seen[n] {
					s.Fail(fmt.Sprintf("%s Two clients got %d.", cause, n))
				}
				seen[n] = true
			}
		}
		clients[0].do("GET n", bulk(fmt.Sprint(rounds*len(clients))), cause)
	})
}
