package timer

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/kit/harness"
)

// whichList describes the list that nextSlot returned in place of one in wantLevel.
func whichList(w *Wheel, got *list, wantLevel int) string {
	switch {
	case got == nil && wantLevel == beyond:
		return "It returned nil. Level 6 is beyond, and must be searched too: w.levels has levels+1 elements."
	case got == nil:
		return "It returned nil, which is only for an empty wheel."
	}
	for l := range w.levels {
		for s := range slots {
			if got == &w.levels[l].slots[s] {
				return fmt.Sprintf("It returned the list in level %d, slot %d.", l, s)
			}
		}
	}
	return "It returned a list that is not in the wheel. The pointer must point into w.levels, and not at a copy."
}

// checkNextSlot expects the slot that holds the first of ticks.
func checkNextSlot(t *testing.T, now Tick, ticks []Tick, want Tick, why string) {
	t.Helper()
	w, entries := wheelOf(now, ticks...)
	e := entries[0]
	timers, begins := w.nextSlot()
	if timers != &w.levels[e.level].slots[e.slot] {
		t.Fatalf("With w.now at %d and timers due at %v, nextSlot must return the list in level %d, slot %d:\nthe lowest occupied slot of the lowest occupied level.\n%s", now, ticks, e.level, e.slot, whichList(w, timers, e.level))
	}
	if begins != want {
		t.Fatalf("nextSlot says that level %d, slot %d begins at %d. It begins at %d.\n  w.now     %22s\n  yours     %22s\n  should be %22s\n%s",
			e.level, e.slot, begins, want, digits(now), digits(begins), digits(want), why)
	}
	failOn(t, wheelFlaw(w, entries), "nextSlot must only look, and it has changed the wheel.")
}

func TestStep5_13_AnEmptyWheelHasNoNextSlot(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		timers, _ := (&Wheel{now: 100}).nextSlot()
		require.True(t, timers == nil, "In an empty wheel the list must be nil.")
	})
}

func TestStep5_13_TheLowestSlotOfTheLowestLevel(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		const why = "A slot begins at the first tick that it covers."
		checkNextSlot(t, 0, []Tick{5}, 5, why)
		checkNextSlot(t, 0, []Tick{5, 9, 63}, 5, why)
		checkNextSlot(t, 0, []Tick{63, 64, 5000}, 63, why)
		checkNextSlot(t, 0, []Tick{130, 300, 5000, 1 << 40}, 128, why)
	})
}

func TestStep5_13_WhereASlotBegins(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		const higher, lower = "The digits above the slot's level are those of w.now.", "The digits below the slot's level are zero."
		checkNextSlot(t, 100, []Tick{120}, 120, higher)
		checkNextSlot(t, 100, []Tick{300}, 256, lower)
		checkNextSlot(t, 100, []Tick{5000}, 4096, lower)
		checkNextSlot(t, 4100, []Tick{5000}, 4992, higher)
		for level := range levels {
			width := Tick(1) << (level * slotBits)
			turn := 3 * slots * width
			checkNextSlot(t, turn+2*width-1, []Tick{turn + slots*width - 1}, turn+(slots-1)*width, higher+"\n"+lower)
		}
	})
}

func TestStep5_13_BeyondBeginsWhereTheTurnEnds(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		const turn = Tick(1) << (levels * slotBits)
		const why = "Slot 0 of beyond begins where the top level's current turn ends, which is always after w.now."
		checkNextSlot(t, 0, []Tick{turn + 5}, turn, why)
		checkNextSlot(t, 100, []Tick{9 * turn}, turn, why)
		checkNextSlot(t, 3*turn, []Tick{9 * turn}, 4*turn, why)
		checkNextSlot(t, 65*turn-1, []Tick{99 * turn}, 65*turn, why)
	})
}
