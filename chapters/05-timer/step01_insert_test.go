package timer

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/kit/harness"
)

// heapOf returns a heap whose slice is exactly ticks, in order or not.
func heapOf(ticks ...Tick) *Heap {
	h := &Heap{entries: entriesAt(ticks...)}
	for i, e := range h.entries {
		e.index = i
	}
	return h
}

// Going through a heap of manyTimers for each of manyCalls takes tens of
// billions of steps, which the harness ends as a hang. One path for each takes
// a few million.
const manyTimers, manyCalls = 1 << 19, 1 << 17

// largeHeap returns a heap with a timer at each tick from 1 to manyTimers.
func largeHeap() *Heap {
	h, all := &Heap{entries: make([]*Entry, manyTimers)}, make([]Entry, manyTimers)
	for i := range all {
		all[i].when, all[i].index = Tick(i+1), i
		h.entries[i] = &all[i]
	}
	return h
}

// heapFlaw says what is wrong with h, which should hold exactly want, or "".
func heapFlaw(h *Heap, want []*Entry) string {
	if !sameEntries(h.entries, want) {
		return fmt.Sprintf("The heap holds %v, and should hold %v, in some order.", ticksOf(h.entries), ticksOf(want))
	}
	for i, e := range h.entries {
		if e.index != i {
			return fmt.Sprintf("The timer due at %d is at %d in the slice, but its index field says %d.\nRemove would take out the wrong one. h.swap keeps the field correct, if it starts correct.", e.when, i, e.index)
		}
		if parent := h.entries[max(i-1, 0)/2]; e.when < parent.when {
			return fmt.Sprintf("The heap %v is out of order: %d is due before its parent, %d.\nHidden behind a later timer, it would fire late.", ticksOf(h.entries), e.when, parent.when)
		}
	}
	return ""
}

func heapTrial(methods ...string) trial[*Heap] {
	return trial[*Heap]{fresh: func() *Heap { return new(Heap) }, methods: methods, maxBits: 7, flaw: heapFlaw}
}

func TestStep5_01_UpClimbsAsFarAsItShould(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		harness.IfStuck("up must follow the entry to its parent's place, and stop at the front, which has no parent.")
		for _, c := range []struct {
			before []Tick
			i      int
			after  []int64
			why    string
		}{
			{[]Tick{10}, 0, []int64{10}, "The front entry has nowhere to go."},
			{[]Tick{10, 30}, 1, []int64{10, 30}, "An entry that is due after its parent stays where it is."},
			{[]Tick{30, 10}, 1, []int64{10, 30}, "An entry that is due before its parent changes places with it."},
			{[]Tick{20, 30, 10}, 2, []int64{10, 30, 20}, "The parent of 2 is 0: the parent of i is (i-1)/2."},
			{[]Tick{10, 40, 20, 50, 30}, 4, []int64{10, 30, 20, 50, 40}, "It stops under the first parent that is due no later."},
			{[]Tick{10, 40, 20, 50, 60, 30, 5}, 6, []int64{5, 40, 10, 50, 60, 30, 20}, "One swap is not enough: it climbs for as long as it is due before its parent."},
		} {
			h := heapOf(c.before...)
			all := slices.Clone(h.entries)
			h.up(c.i)
			require.Equal(t, c.after, ticksOf(h.entries), "up(%d) on %v. %s", c.i, c.before, c.why)
			failOn(t, heapFlaw(h, all), "After up(%d) on %v:", c.i, c.before)
		}

		h := heapOf(10, 10)
		front := h.entries[0]
		h.up(1)
		require.True(t, h.entries[0] == front, "up moved an entry past a parent that is due at the same tick. It moves only if it is due before.")
	})
}

func TestStep5_01_InsertKeepsTheOrder(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		heapTrial("Insert").run(t)
	})
}

func TestStep5_01_InsertMendsOnlyOnePath(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		h := largeHeap()
		harness.IfStuck("Insert is too slow for a heap of half a million timers. Only the new entry can be out of order,\nso there is no need to sort the slice, or to go through it.")
		for range manyCalls {
			h.Insert(&Entry{when: manyTimers})
		}
		require.Equal(t, manyTimers+manyCalls, len(h.entries), "Each Insert must add one entry.")
	})
}
