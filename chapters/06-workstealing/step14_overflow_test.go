package workstealing

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/harness"
)

func TestStep6_14_OverflowsHalfInOneBatch(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		harness.IfStuck("push never returned. It must not wait for room: only the owner is sure to make any.")
		const size, tasks = 8, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
		for _, start := range starts {
			r := ringAt(start, size, "", "")
			for _, letter := range tasks {
				before, locks := strings.TrimPrefix(picture(r), "[]"), r.global.used()
				r.push(task(letter))
				locks = r.global.used() - locks
				kept, sent := strings.TrimPrefix(picture(r), "[]"), drain(r.global)
				what := fmt.Sprintf("%c was pushed on %q, in a ring of %d. The ring now holds %q, and the global queue %q.\n", letter, before, size, kept, sent)

				require.True(t, sorted(kept+sent) == before+string(letter), "%sEach task must be in exactly one of them. %s", what, began(start))
				require.True(t, kept == sorted(kept) && sent == sorted(sent), "%sIn each, the oldest must be first.", what)
				if len(before) < size {
					require.Zero(t, locks, "%sThere was room, so the global queue must be left alone.", what)
					continue
				}
				require.True(t, len(sent) >= size/2, "%sThat would leave it full, or nearly, and the next pushes would need the shared lock again.", what)
				require.True(t, len(kept) >= size/2, "%sHalf a ring must stay, or the owner will soon have to fetch its tasks back, a lock for each.", what)
				require.Equal(t, 1, locks, "%sThe overflow must take the global queue's lock once, with one pushAll.", what)
			}
		}
	})
}

func TestStep6_14_AThiefIsInTheWay(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		harness.IfStuck("The ring is full, a thief is at work, and push waits for it. The kernel may have stopped that thief for a long time.")
		for _, start := range starts {
			r := ringAt(start, 4, "AB", "CD")
			r.push(task('E'))
			guarded, kept, _ := strings.Cut(picture(r), "]")
			require.Equal(t, "[AB", strings.TrimRight(guarded, "."), "A thief is copying A and B, and push must leave its slots guarded.")
			require.Equal(t, "CDE", sorted(kept+drain(r.global)), "E was pushed on the full ring [AB]CD. C, D and E must each be in the ring or the global queue, once.\nWhile a thief is at work, nothing that the owner does can free a slot.")
		}
	})
}

func TestStep6_14_OverflowRacesAThief(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		explore.Explorable(t, "6.14")
		exploreRing(t, 2, "AB", func(r *race) {
			r.Go("thief", r.steal)
			r.Go("owner", func() { r.push('C'); r.push('D'); r.pop() })
			r.audit()
		})
	})
}
