package timer

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/kit/harness"
)

const advanceIsStuck = `Advance did not return. There are three usual reasons.
- It must take each timer out with w.Remove, which clears the slot's occupied bit. The list's own remove does not.
- It must move w.now before it inserts a timer again, or the timer lands in the slot that it came from.
- It must jump from one occupied slot to the next, never tick by tick.`

// checkAdvance advances w, which holds entries, and returns those that remain.
func checkAdvance(t *testing.T, w *Wheel, entries []*Entry, now Tick) []*Entry {
	t.Helper()
	before := fmt.Sprintf("The wheel was at %d, with timers due at %v.", w.now, ticksOf(entries))
	want := &model{slices.SortedFunc(slices.Values(entries), byTick)}
	fault := dueFault(w.Advance(now), want.Advance(now), now)
	if strings.HasSuffix(fault, "not earliest first.") {
		fault += "\nA slot above level 0 holds timers of many ticks, in no order. Were they all taken at once, without cascading?"
	}
	failOn(t, fault, "%s", before)
	require.Equal(t, int64(now), int64(w.now), "%s\nAt the end of Advance(%d), w.now must be now, whether or not a slot begins there.", before, now)
	failOn(t, wheelFlaw(w, want.entries), "%s After Advance(%d):", before, now)
	return want.entries
}

func TestStep5_14_TimersInTheLowestLevelFire(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		harness.IfStuck(advanceIsStuck)
		w, left := wheelOf(0, 20, 10, 20, 30)
		for _, now := range []Tick{0, 9, 10, 25, 25, 99, 500} {
			left = checkAdvance(t, w, left, now)
		}
	})
}

func TestStep5_14_ATimerCascadesLevelByLevel(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		harness.IfStuck(advanceIsStuck)
		w, left := wheelOf(100, 5000)
		for _, now := range []Tick{4095, 4096, 4991, 4992, 4999, 5000} {
			left = checkAdvance(t, w, left, now)
		}
	})
}

func TestStep5_14_ATimerDueAsItsSlotBeginsFiresThen(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		harness.IfStuck("A timer that is due at the very tick at which its slot begins must be taken. It has no place to be inserted at.")
		w, left := wheelOf(100, 4096, 4097)
		checkAdvance(t, w, left, 4096)
	})
}

func TestStep5_14_OneLongJumpKeepsTheOrder(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		harness.IfStuck(advanceIsStuck)
		w, left := wheelOf(100, 5000, 5001, 4999, 120, 1<<35, 300, 130, 1<<35+1)
		checkAdvance(t, w, left, 1<<35)
	})
}

func TestStep5_14_ATimerBeyondTheWheelWaitsItsTurn(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		harness.IfStuck(advanceIsStuck + "\nA timer in beyond may correctly go back there, so work from the list's entries(), which stay as they are.")
		const turn = Tick(1) << (levels * slotBits)
		w, left := wheelOf(0, 5, turn+5, 3*turn+5, 3*turn+6)
		for _, now := range []Tick{5, turn - 1, turn, turn + 5, 2*turn + 5, 3*turn + 4, 4 * turn} {
			left = checkAdvance(t, w, left, now)
		}
	})
}

func TestStep5_14_TheWheelDoesAsTheModelDoes(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		harness.IfStuck(advanceIsStuck)
		wheelTrial("Insert", "Insert", "Insert", "Insert", "Remove", "Advance").run(t)
	})
}

func TestStep5_14_TheDriverRunsOnTheWheel(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		parker := &fakeParker{t: t}
		r := &rig{Driver: NewDriver(parker, new(Wheel)), t: t, parker: parker}
		for _, delay := range []time.Duration{100 * ms, 4900 * ms, time.Hour, 3 * 365 * 24 * time.Hour} {
			began := time.Now()
			got := finish(r, "The sleep", Timeout(r.Driver, 2*delay, r.Sleep(delay)))
			require.NoError(t, got.Err, "A sleep of %v lost to a limit of twice that.", delay)
			require.Equal(t, delay, time.Since(began), "A sleep took the wrong time, on a driver with your wheel.")
		}
	})
}
