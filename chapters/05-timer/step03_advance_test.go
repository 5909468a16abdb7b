package timer

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/kit/harness"
)

func TestStep5_03_NextIsTheNearestTimer(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		var h Heap
		harness.IfStuck("An empty heap has no front entry to look at.")
		_, ok := h.Next()
		require.False(t, ok, "Next must return false for an empty heap.")

		for _, e := range entriesAt(30, 10, 20) {
			h.Insert(e)
		}
		for range 2 {
			next, ok := h.Next()
			require.True(t, ok, "Next returned false, with timers in the heap.")
			require.Equal(t, int64(10), int64(next), "Next must return the nearest timer's tick, and leave that timer in the heap.")
		}
	})
}

func TestStep5_03_AdvanceTakesAllThatAreDue(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		harness.IfStuck("Advance must take out each timer that it returns, and stop when the heap is empty.")
		h := heapOf(10, 20, 40, 30, 20)
		require.Empty(t, ticksOf(h.Advance(9)), "Nothing is due at tick 9. A timer must never fire early.")
		require.Equal(t, []int64{10}, ticksOf(h.Advance(10)), "A timer that is due exactly now is due. If it were left, the driver would park for no time, over and over.")
		require.Equal(t, []int64{20, 20, 30}, ticksOf(h.Advance(35)), "Advance(35) must return every timer that has come due since, earliest first.\nThe front is the nearest timer only if Heap's rules hold again after each one leaves.")
		require.Equal(t, []int64{40}, ticksOf(h.Advance(99)), "Advance(99) must return the one timer that is left.")
		require.Empty(t, ticksOf(h.Advance(99)), "Nothing is due in an empty heap.")
	})
}

func TestStep5_03_TheHeapDoesAsTheModelDoes(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		heapTrial("Insert", "Insert", "Insert", "Insert", "Remove", "Advance").run(t)
	})
}

func TestStep5_03_NeitherMethodSearches(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		h := largeHeap()
		harness.IfStuck("Next or Advance is too slow for a heap of half a million timers.\nNeither needs to search: the nearest timer is always at the front.")
		for now := Tick(1); now <= manyCalls; now++ {
			if next, _ := h.Next(); next != now || len(h.Advance(now)) != 1 {
				t.Fatalf("The heap has one timer at each tick from %d on. Next must name that tick, and Advance to it must return one timer.", now)
			}
		}
	})
}
