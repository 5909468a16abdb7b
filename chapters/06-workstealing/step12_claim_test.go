package workstealing

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/harness"
)

func TestStep6_12_ClaimsTheOlderHalf(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		harness.IfStuck("claimHalf never returned, though no other thread was touching the ring.")
		for _, start := range starts {
			for _, c := range halves {
				r := ringAt(start, 8, "", c.queue)
				first, count := r.claimHalf()
				require.Equal(t, len(c.loot), int(count), "The count must be half of the ring %q, rounded up. %s", c.queue, began(start))
				requireRing(t, r, start, "["+c.loot+"]"+c.left, "head moves past the claimed tasks, and claimed stays behind to guard their slots.")
				if count > 0 {
					require.Equal(t, int(start), int(first), "first is the position of the oldest claimed task: the old head.")
				}
			}
		}
	})
}

func TestStep6_12_OneThiefAtATime(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		harness.IfStuck("Another thief is at work, and claimHalf waits for it. It should give up, and try another victim.")
		for _, start := range starts {
			r := ringAt(start, 4, "A", "BCD")
			_, count := r.claimHalf()
			require.Zero(t, int(count), "Another thief is at work. There is only one claimed counter, so it cannot guard two thieves' slots. %s", began(start))
			requireRing(t, r, start, "[A]BCD", "A thief that gets nothing must change nothing.")
		}
	})
}

func TestStep6_12_RacesTheOwner(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		explore.Explorable(t, "6.12")
		for _, queued := range []string{"ABCD", "A"} {
			exploreRing(t, 4, queued, func(r *race) {
				var first, count uint32
				r.Go("thief", func() { first, count = r.ring.claimHalf() })
				r.Go("owner", func() { r.pop(); r.tryPush('E'); r.pop(); r.tryPush('F'); r.pop() })
				r.Wait()
				if count > 2 {
					r.Failf("The thief claimed %d tasks from a ring of 4. It worked from a head and a tail that were never true at the same time.", count)
				}
				if count == 0 && len(queued) == 4 {
					r.Failf("The ring was never empty, yet the thief got nothing. Losing one race to the owner is a reason to try again.")
				}
				for i := range count {
					r.taken += spell(r.ring.slot(first + i).Swap(nil))
				}
				_, head := unpack(r.ring.heads.Load())
				r.ring.heads.Store(pack(head, head))
				r.audit()
			})
		}
	})
}

func TestStep6_12_RacesAnotherThief(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		exploreRing(t, 4, "ABCD", func(r *race) {
			var one, other uint32
			r.Go("thief 1", func() { _, one = r.ring.claimHalf() })
			r.Go("thief 2", func() { _, other = r.ring.claimHalf() })
			if r.Wait(); min(one, other) != 0 || picture(r.ring) != "[AB]CD" {
				r.Failf("Two thieves raced for ABCD. They claimed %d and %d tasks, and left %q. One must get AB, and the other nothing.\nA thief that loses a race may have lost it to another thief.", one, other, picture(r.ring))
			}
		})
	})
}
