package main_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/wire"
)

func TestChat_03_TheRoomHearsWhoLeft(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s := wire.Start(t)
		ann := join(s, "ann", "kitchen")
		join(s, "bob", "kitchen", ann).Close()
		ann.Expect("* bob left\n", "When Read gives io.EOF the client has left, and its room is told.")
		join(s, "cat", "kitchen", ann).Reset()
		ann.Expect("* cat left\n", "A client has left after any error from Read, not only after io.EOF.")
		connect(s, "dan").Close()
		s.Settle()
		ann.Send("alone\n")
		ann.Expect("ann: alone\n", "Each leave is announced once, and only for a client that had joined.")
	})
}

func TestChat_03_NamesakesAreDifferentClients(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s := wire.Start(t)
		ann := join(s, "ann", "kitchen")
		join(s, "ann", "kitchen", ann).Close()
		const cause = "Two clients may have the same name. When one leaves, the other stays."
		ann.Expect("* ann left\n", cause)
		ann.Send("not me\n")
		ann.Expect("ann: not me\n", cause)
	})
}

func TestChat_03_AHalfClosedClientGetsWhatItIsOwed(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s := wire.Start(t)
		ann := join(s, "ann", "kitchen")
		said := strings.Repeat("bob: bye\n", 50)
		for range 20 { // a server that closes too early is sometimes lucky
			bob := join(s, "bob", "kitchen", ann)
			bob.Send(strings.Repeat("bye\n", 50) + "unfinish")
			bob.CloseWrite()
			bob.Expect(said, "io.EOF means that the client will send no more. It still reads, and must get every line that it is owed.")
			bob.ExpectEnd("After the lines that it is owed, the server closes the connection.\n" +
				"The client does not hear itself leave, and a line with no ending is discarded.")
			ann.Expect(said+"* bob left\n", "The room hears a client's complete lines, and then that it left.")
		}
	})
}

func TestChat_03_NoTaskStaysBehind(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s := wire.Start(t)
		ann := join(s, "ann", "kitchen")
		before := s.Bodies()
		const guests = 30
		for i := range guests {
			connect(s, "stranger").Close()
			guest := join(s, fmt.Sprint("guest", i), "kitchen", ann)
			guest.Close()
			ann.Expect("* "+guest.Name+" left\n", "Each leave is announced once.")
		}
		s.Until("Many clients came and left, and their tasks are still there. A task that waits for ever is never collected.",
			func() bool { return s.Bodies() < before+guests/2 })
	})
}

func TestChat_03_ALeaverIsForgotten(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s := wire.Start(t)
		ann := join(s, "ann", "kitchen")
		const guests, nameLength = 300, 1000 // so that each guest who is kept weighs enough to be seen
		name := strings.Repeat("g", nameLength)
		before := s.Heap()
		for range guests {
			guest := connect(s, "a guest")
			guest.Send(name + " kitchen\n")
			hear("* "+name+" joined\n", "A join is announced to everyone in the room.", guest, ann)
			guest.Close()
			ann.Expect("* "+name+" left\n", "Each leave is announced once.")
		}
		s.Until("Many clients came and left, and the server still holds their memory. Is a client taken out of its room, and out of every other list?",
			func() bool { return s.Heap()-before < guests*nameLength/2 })
	})
}
