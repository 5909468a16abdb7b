package workstealing

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/harness"
)

func TestStep6_10_FillsEverySlotAndNoMore(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for _, start := range starts {
			r := ringAt(start, 4, "", "")
			for i, letter := range "ABCD" {
				require.True(t, r.tryPush(task(letter)), "tryPush refused a task with only %d of 4 slots in use. %s", i, began(start))
				requireRing(t, r, start, "[]"+"ABCD"[:i+1], "The task goes in the slot that tail names, and tail moves on by one.")
			}
			require.False(t, r.tryPush(task('E')), "All 4 slots are in use, so a fifth task would overwrite the oldest. %s", began(start))
			requireRing(t, r, start, "[]ABCD", "A tryPush that fails must change nothing.")
		}
	})
}

func TestStep6_10_LeavesAThiefsSlotsAlone(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for _, start := range starts {
			r := ringAt(start, 4, "AB", "C")
			require.True(t, r.tryPush(task('D')), "One slot is free, even with a thief at work. %s", began(start))
			require.False(t, r.tryPush(task('E')), "Only two tasks are queued, but a thief is still copying the other two slots. tryPush overwrote one of them.")
			requireRing(t, r, start, "[AB]CD", "tryPush must leave claimed and head alone.")

			r.slot(start).Store(nil)
			require.False(t, r.tryPush(task('E')), "The ring was [.B]CD: a thief has emptied a slot, but not yet given it back, and tryPush filled it.\nA nil does not make a slot free. Measure the room from claimed.")
		}
	})
}

func TestStep6_10_FillsTheSlotBeforeMovingTail(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		explore.Explorable(t, "6.10")
		exploreRing(t, 2, "", func(r *race) {
			start := r.ring.tail.Load()
			r.Go("owner", func() { r.tryPush('A') })
			r.Go("thief", func() {
				if r.ring.tail.Load() != start && r.ring.slot(start).Load() == nil {
					r.Failf("A thief saw the new tail while the slot was still empty. It would steal nil, and the task would be lost.")
				}
			})
		})
	})
}
