package main_test

import (
	"fmt"
	"testing"

	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/wire"
)

func TestChat_05_AThousandClientsTalkAtOnce(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		wire.NeedDescriptors(t, 1100)
		s := wire.Start(t)
		const rooms, members = 100, 10
		var clients [members][rooms]*wire.Client
		for m := range members {
			// Some systems let no more than 128 connections wait for Accept.
			for r := range rooms {
				clients[m][r] = s.Dial(fmt.Sprintf("guest%d-%d", r, m))
			}
			for r, c := range clients[m] {
				c.Expect(greeting, "The server must hold 1,000 clients at once.")
				c.Send(fmt.Sprintf("%s room%d\n", c.Name, r))
			}
			for r, c := range clients[m] {
				for _, earlier := range clients[:m+1] {
					earlier[r].Expect("* "+c.Name+" joined\n", "Many clients join at once, on different workers. Each room must hear its own.")
				}
			}
		}

		for _, row := range clients {
			for _, c := range row {
				c.Send("1\n2\n")
			}
		}
		const cause = "When many speak at once, each client gets each line of its room whole, once, and in its speaker's order."
		for _, row := range clients {
			for r, c := range row {
				next := map[string]string{} // the lines that may come, and what may follow each
				for _, speakers := range clients {
					next[speakers[r].Name+": 1\n"] = speakers[r].Name + ": 2\n"
				}
				for len(next) > 0 {
					line := c.Line("a line from its room", cause)
					then, ok := next[line]
					if !ok {
						s.Fail(cause)
					}
					if delete(next, line); then != "" {
						next[then] = ""
					}
				}
			}
		}
	})
}

func TestChat_05_AQuietServerRests(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s := wire.Start(t)
		join(s, "bob", "kitchen", join(s, "ann", "kitchen"))
		s.ExpectRest("Nobody is talking, but the server is busy. A task with nothing to do must wait for a wake, not look again and again.")
	})
}

func TestChat_05_RunningOutOfDescriptorsIsSurvived(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s := wire.Start(t)
		ann := join(s, "ann", "kitchen")
		s.LimitDescriptors()
		var crowd []*wire.Client
		for i := range wire.FewDescriptors + 10 {
			crowd = append(crowd, s.Dial(fmt.Sprint("guest", i)))
		}
		talk := func() {
			ann.Send("crowded\n")
			ann.Expect("ann: crowded\n", "When Accept fails for lack of descriptors, the clients that are connected must still be served.")
		}
		talk() // a server that has not yet noticed the crowd would seem to rest
		s.ExpectRest("Accept fails for lack of descriptors, and will fail until a client leaves. The server must pause between tries.")
		talk()
		const cause = "Accept failed for lack of descriptors, and then the crowd left. The server must accept again.\n" +
			"Did the accepting task end at that error? Is every connection closed when its client leaves?"
		for _, c := range crowd {
			c.CloseWrite()
		}
		// bob waits for the crowd to be gone: macOS drops a connection that Accept has failed to take.
		for _, c := range crowd {
			c.Drain(cause)
		}
		s.Dial("bob").Expect(greeting, cause)
	})
}
