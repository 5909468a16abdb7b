package main_test

import (
	"testing"

	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/wire"
)

func TestChat_01_ALineReachesEveryoneInTheRoom(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s := wire.Start(t)
		ann := join(s, "ann", "kitchen")
		bob := join(s, "bob", "kitchen", ann)
		const cause = "A line goes to everyone in the speaker's room, and to the speaker too, as NAME: TEXT."
		ann.Send("hello\n")
		hear("ann: hello\n", cause, ann, bob)
		bob.Send("two words\n")
		hear("bob: two words\n", cause, ann, bob)
	})
}

func TestChat_01_NobodyElseHearsIt(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s := wire.Start(t)
		const cause = "A client hears only its own room, and only from the moment that it joins."
		ann, bob, cat := join(s, "ann", "kitchen"), connect(s, "bob"), connect(s, "cat")
		bob.Send("bob garden\n")
		bob.Expect("* bob joined\n", cause)
		ann.Send("a secret\n")
		ann.Expect("ann: a secret\n", cause)
		bob.Send("so quiet\n")
		bob.Expect("bob: so quiet\n", cause)
		cat.Send("cat kitchen\n")
		hear("* cat joined\n", cause, cat, ann)
	})
}

func TestChat_01_ABadJoinMayBeTriedAgain(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		ann := connect(wire.Start(t), "ann")
		for _, line := range []string{"ann\n", "\n", "ann the kitchen\n"} {
			ann.Send(line)
			ann.Expect("! say NAME ROOM\n", "A join must be exactly two words. Anything else gets an error, and another try.")
		}
		ann.Send(" ann  kitchen \n")
		ann.Expect("* ann joined\n", "A client may try again after a bad join. Extra spaces do not count.")
	})
}

func TestChat_01_ClientsAreServedByTasks(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s := wire.Start(t)
		s.ExpectNoGoroutineEach(func(name string) { join(s, name, "room-of-"+name) })
	})
}
