package workstealing

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/harness"
)

func TestStep6_11_PopsOldestFirst(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		harness.IfStuck("pop never returned, though no other thread was touching the ring.")
		for _, start := range starts {
			r := ringAt(start, 4, "", "ABCD")
			for i, letter := range "ABCD" {
				got := spell(r.pop())
				require.False(t, i == 0 && got == "." && picture(r) == "[]ABCD", "The ring was full, and pop took it for empty. In a full ring head and tail name the same slot, but they are not equal.\nAnd tail may have wrapped around, and be the smaller number. %s", began(start))
				require.Equal(t, string(letter), got, "pop must return the task at head. (A dot is nil. %s)", began(start))
				requireRing(t, r, start, "[]"+"ABCD"[i+1:], "With no thief at work, claimed moves on with head. Otherwise the slot is never free again.")
				require.Equal(t, ".", spell(r.slot(start+uint32(i)).Load()), "The slot still points at the popped task, so the collector cannot free it.")
			}
			require.Equal(t, ".", spell(r.pop()), "The ring is empty, so pop must return nil.")
			requireRing(t, r, start, "[]", "A pop of an empty ring must change nothing.")
		}
	})
}

func TestStep6_11_PopsPastAThief(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		harness.IfStuck("A thief is at work, and pop waits for it. The owner must never wait.")
		for _, start := range starts {
			r := ringAt(start, 4, "AB", "C")
			require.Equal(t, "C.", spell(r.pop(), r.pop()), "A and B belong to a thief, so two pops give C and then nil (a dot).")
			requireRing(t, r, start, "[AB.]", "While a thief is at work, claimed must stay where it is: it guards the slots being copied.")
		}
	})
}

func TestStep6_11_RacesAThiefForATask(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		explore.Explorable(t, "6.11")
		exploreRing(t, 2, "AB", func(r *race) {
			before := r.ring.heads.Load()
			_, head := unpack(before)
			var stolen, popped string
			r.Go("owner", func() { popped = spell(r.ring.pop()) })
			r.Go("thief", func() {
				if r.ring.heads.CompareAndSwap(before, pack(head, head+1)) {
					stolen = "A" // claimed, and never copied
				}
			})
			r.Wait()
			switch {
			case popped == stolen:
				r.Failf("The owner and the thief both got task A. Whoever moves head past a task owns it, and only one of them can have moved it.")
			case popped == ".":
				r.Failf("The owner lost the race for A and returned nil, though B was queued. It would go to sleep while it still has a task.")
			case stolen != "" && picture(r.ring) != "[A.]":
				r.Failf("The thief claimed A and the owner popped B, so the ring should be %q, but it is %q.", "[A.]", picture(r.ring))
			}
		})
	})
}

func TestStep6_11_RacesAThiefThatIsFinishing(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		exploreRing(t, 4, "ABC", func(r *race) {
			_, head := unpack(r.ring.heads.Load())
			r.ring.heads.Store(pack(head, head+1))
			r.ring.slot(head).Store(nil) // the thief has copied A
			var popped string
			r.Go("owner", func() { popped = spell(r.ring.pop()) })
			r.Go("thief", func() {
				for released := false; !released; {
					heads := r.ring.heads.Load()
					_, head := unpack(heads)
					released = r.ring.heads.CompareAndSwap(heads, pack(head, head))
				}
			})
			if r.Wait(); popped != "B" || picture(r.ring) != "[]C" {
				r.Failf("The thief finished during a pop. The owner should get B and leave %q, but it got %s and left %q.\nA thief changes heads when it goes, too. So pop needs a CompareAndSwap, and a new look if that fails.", "[]C", popped, picture(r.ring))
			}
		})
	})
}
