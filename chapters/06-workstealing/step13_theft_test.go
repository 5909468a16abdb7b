package workstealing

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/harness"
)

func TestStep6_13_TakesTheTasksAndGivesBackTheSlots(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		harness.IfStuck("stealHalf never returned, though no other thread was touching the ring.")
		for _, start := range starts {
			for _, c := range halves {
				r := ringAt(start, 8, "", c.queue)
				require.Equal(t, c.loot, spell(r.stealHalf()...), "From the ring %q a thief takes the older half, oldest first. (A dot is nil. %s)", c.queue, began(start))
				requireRing(t, r, start, "[]"+c.left, "When the thief has gone, claimed must have caught up with head.")
				for i := range uint32(len(c.loot)) {
					require.Equal(t, ".", spell(r.slot(start+i).Load()), "A slot still points at a stolen task, so the collector cannot free it.")
				}
			}
			r := ringAt(start, 4, "A", "BCD")
			require.Empty(t, spell(r.stealHalf()...), "Another thief is at work, so this one gets nothing.")
			requireRing(t, r, start, "[A]BCD", "A thief that claimed nothing gave back another thief's slots, while that one is still copying.")
		}
	})
}

func TestStep6_13_TheOwnerRefillsTheRing(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		explore.Explorable(t, "6.13")
		exploreRing(t, 2, "AB", func(r *race) {
			r.Go("thief", r.steal)
			r.Go("owner", func() { r.tryPush('C') })
			r.audit()
		})
	})
}

func TestStep6_13_TheOwnerPopsDuringATheft(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		exploreRing(t, 4, "ABCD", func(r *race) {
			r.Go("thief", r.steal)
			r.Go("owner", func() { r.pop(); r.tryPush('E'); r.pop() })
			r.audit()
		})
	})
}

func TestStep6_13_TwoThieves(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		exploreRing(t, 2, "AB", func(r *race) {
			r.Go("thief 1", r.steal)
			r.Go("thief 2", r.steal)
			r.Go("owner", func() { r.tryPush('C') })
			r.audit()
		})
	})
}

func TestStep6_13_YourStealCanUseARing(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		harness.IfStuck("Your steal (step 6.5) asked an empty ring for tasks, and did not see that it got none.\nAn empty slice need not be nil. Does steal compare the result with nil, and not its length with zero?")
		s := assemble(Config{Workers: 2, Driver: new(fakeParker)}, new(fakeIdlers), func(s *Stealing) localQueue { return newRing(2, &s.global) })
		require.Equal(t, ".", spell(s.workers[0].steal()), "No worker had a task.")
	})
}
