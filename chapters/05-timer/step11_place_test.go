package timer

import (
	"fmt"
	"math"
	"testing"

	"github.com/edo/edo/internal/kit/harness"
)

// digits writes a tick in base 64, as the lesson does: 5000 is 1:14:08.
func digits(tick Tick) string {
	if tick < slots {
		return fmt.Sprint(tick)
	}
	return fmt.Sprintf("%s:%02d", digits(tick/slots), tick%slots)
}

func checkPlace(t *testing.T, now, when Tick, wantLevel, wantSlot int, why string) {
	t.Helper()
	if level, slot := place(now, when); level != wantLevel || slot != wantSlot {
		t.Fatalf("place(%d, %d) is level %d, slot %d, and should be level %d, slot %d.\n  now  %22s\n  when %22s\n%s",
			now, when, level, slot, wantLevel, wantSlot, digits(now), digits(when), why)
	}
}

func TestStep5_11_TheHighestDigitThatDiffers(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		checkPlace(t, 0, 1, 0, 1, "They differ only in the last digit, which is level 0.")
		checkPlace(t, 0, 63, 0, 63, "They differ only in the last digit, which is level 0.")
		checkPlace(t, 100, 120, 0, 56, "The slot is that digit of when, and not how far away when is.")
		checkPlace(t, 0, 64, 1, 1, "The level is the highest digit that differs, counting the last as 0.")
		checkPlace(t, 100, 300, 1, 4, "The slot is that digit of when, and not how far away when is.")
		checkPlace(t, 100, 5000, 2, 1, "The level is the highest digit that differs, counting the last as 0.")
		checkPlace(t, 4096, 5000, 1, 14, "The slot is that one digit of when, without the digits above it.")
	})
}

func TestStep5_11_NearIsNotAlwaysLow(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		const why = "The level is chosen by the digits that differ, and not by how far away the timer is."
		checkPlace(t, 120, 130, 1, 2, why)
		for level := 1; level < levels; level++ {
			edge := Tick(1) << (level * slotBits)
			checkPlace(t, edge-1, edge, level, 1, why)
		}
	})
}

func TestStep5_11_EverySlotOfEveryLevel(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		const higher = 5 << (levels * slotBits) // digits above the wheel, in which both agree
		for level := range levels {
			width := Tick(1) << (level * slotBits)
			for slot := 1; slot < slots; slot++ {
				begins := higher + Tick(slot)*width
				checkPlace(t, higher, begins, level, slot, "This is the first tick of that slot.")
				checkPlace(t, begins-1, begins+width-1, level, slot, "This is the last tick of that slot.")
			}
		}
	})
}

func TestStep5_11_BeyondTheTopLevel(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		const turn = Tick(1) << (levels * slotBits)
		why := "They differ above the top level, which is level 5, so the place is slot 0 of beyond, which is level 6.\n"
		if level, _ := place(0, turn); level < beyond {
			why += "A deadline that wraps around into the wheel fires a whole turn early."
		} else {
			why += "Every digit from 6 upwards leads to that one slot."
		}
		checkPlace(t, 0, turn, beyond, 0, why)
		checkPlace(t, 0, turn+5, beyond, 0, why)
		checkPlace(t, turn-1, turn+1, beyond, 0, why)
		checkPlace(t, 7, 100*turn, beyond, 0, why)
		checkPlace(t, 7, math.MaxUint64, beyond, 0, why)
	})
}
