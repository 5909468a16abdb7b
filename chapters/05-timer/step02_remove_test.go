package timer

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/kit/harness"
)

func TestStep5_02_DownSinksAsFarAsItShould(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		harness.IfStuck("down must follow the entry to its child's place, and look only at children that exist.")
		for _, c := range []struct {
			before []Tick
			i      int
			after  []int64
			why    string
		}{
			{[]Tick{10}, 0, []int64{10}, "An entry with no children stays where it is."},
			{[]Tick{10, 20, 30}, 0, []int64{10, 20, 30}, "An entry that is due before both children stays where it is."},
			{[]Tick{20, 10}, 0, []int64{10, 20}, "An entry may have a left child and no right one."},
			{[]Tick{30, 10, 20}, 0, []int64{10, 30, 20}, "It must change places with the earlier child, which becomes the other's parent."},
			{[]Tick{30, 20, 10}, 0, []int64{10, 20, 30}, "It must change places with the earlier child, which becomes the other's parent."},
			{[]Tick{90, 20, 10, 30, 40, 60, 50}, 0, []int64{10, 20, 50, 30, 40, 60, 90}, "One swap is not enough: it sinks for as long as a child is due before it."},
			{[]Tick{10, 90, 20, 40, 30}, 1, []int64{10, 30, 20, 40, 90}, "The children of i are at 2i+1 and 2i+2."},
		} {
			h := heapOf(c.before...)
			all := slices.Clone(h.entries)
			h.down(c.i)
			require.Equal(t, c.after, ticksOf(h.entries), "down(%d) on %v. %s", c.i, c.before, c.why)
			failOn(t, heapFlaw(h, all), "After down(%d) on %v:", c.i, c.before)
		}

		h := heapOf(10, 10, 10)
		front := h.entries[0]
		h.down(0)
		require.True(t, h.entries[0] == front, "down moved an entry past a child that is due at the same tick. It moves only if the child is due before.")
	})
}

func TestStep5_02_RemoveWorksAtEveryPlace(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		harness.IfStuck("Remove did not return. When the entry to remove is the last in the slice, it leaves no hole to fill.\nAnd h.swap changes e.index, so note where the hole is before you swap.")
		for _, ticks := range [][]Tick{{10}, {10, 20}, {10, 50, 20, 60, 70, 40, 30}} {
			for i, tick := range ticks {
				h := heapOf(ticks...)
				e := h.entries[i]
				rest := slices.Concat(h.entries[:i], h.entries[i+1:])
				h.Remove(e)

				fault := heapFlaw(h, rest)
				if strings.Contains(fault, "out of order") {
					fault += "\nThe entry that fills the hole may have to go down, or up. And h.swap changes e.index,\nso note where the hole is before you swap."
				}
				failOn(t, fault, "%d was removed from %v.", tick, ticks)
				require.False(t, slices.Contains(h.entries[:cap(h.entries)], e),
					"The removed entry is still in the slice's spare capacity. The collector sees it there,\nand keeps it, its waker and that waker's whole task.")
			}
		}
	})
}

func TestStep5_02_InsertsAndRemovesKeepTheOrder(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		heapTrial("Insert", "Insert", "Remove").run(t)
	})
}

func TestStep5_02_RemoveMendsOnlyOnePath(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		h := largeHeap()
		harness.IfStuck("Remove is too slow for a heap of half a million timers. It must not go through the slice:\ne.index says where the hole is, and only the entry that fills it can be out of order.")
		for range manyCalls {
			h.Remove(h.entries[len(h.entries)/2])
		}
		require.Equal(t, manyTimers-manyCalls, len(h.entries), "Each Remove must take out one entry.")
	})
}
