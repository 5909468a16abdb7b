package main_test

import (
	"strings"
	"testing"

	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/wine"
	"github.com/edo/edo/internal/kit/wire"
)

func TestChat_04_ASlowClientDelaysNobodyAndLosesNothing(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s := wire.Start(t)
		ann := join(s, "ann", "kitchen")
		bob := join(s, "bob", "kitchen", ann)
		for range 2 {
			bob.Expect(fallBehind(ann), "A client that is less than 8 MiB behind gets every line, in order, when it reads again.")
		}
	})
}

func TestChat_04_ASlowClientMayHalfClose(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		if wine.Running() {
			t.Skip("when a peer closes its sending side, Wine loses bytes that a send has already taken")
		}
		s := wire.Start(t)
		ann := join(s, "ann", "kitchen")
		bob := join(s, "bob", "kitchen", ann)
		owed := fallBehind(ann)
		bob.CloseWrite()
		ann.Expect("* bob left\n", "The room hears of a leave at once, even while a write to that client is waiting.")
		bob.Expect(owed, "A client that has closed its sending side must still get every line that it is owed.")
		bob.ExpectEnd("After the lines that it is owed, the server closes the connection.")
	})
}

func TestChat_04_AClientTooFarBehindIsDisconnected(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s := wire.Start(t)
		ann := join(s, "ann", "kitchen")
		bob := join(s, "bob", "kitchen", ann)
		left := false
		// The server may hold 16 MiB, and the kernel holds some more.
		for i := 0; i < 40*8 && !left; i++ {
			sent, heard := burst(ann, i)
			ann.Send(sent)
			for want := range strings.Lines(heard) {
				got := ann.Line("its own next line", heldUp)
				if got == "* bob left\n" && !left {
					left = true
					ann.Expect(want, heldUp)
				} else if got != want {
					s.Fail("While one client is disconnected, the others must get every line, in order, and one announcement.")
				}
			}
		}
		if !left {
			s.Fail("bob has read nothing of 40 MiB, and the room has not heard \"* bob left\". A client that is too far behind\n" +
				"must be disconnected, even while its writer waits in Write. Otherwise it loses lines, or fills the server's memory.")
		}
		bob.Drain("The room heard that bob left, but his connection is still open.")
		ann.Send("better\n")
		ann.Expect("ann: better\n", "A client that is disconnected leaves once, and the room goes on.")
	})
}
