package workstealing

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	waker "github.com/edo/edo/chapters/03-waker"
	"github.com/edo/edo/internal/kit/explore"
)

// Every ring test runs from each of these positions: the last three are about
// to wrap around to zero.
var starts = []uint32{0, 5, math.MaxUint32 - 3, math.MaxUint32 - 1, math.MaxUint32}

// ringAt returns a ring whose claimed counter is start. A thief is copying the
// tasks in copying, and those in queued come after.
func ringAt(start uint32, size int, copying, queued string) *ring {
	r := newRing(size, new(lockedQueue))
	for i, letter := range copying + queued {
		r.slot(start + uint32(i)).Store(task(letter))
	}
	head := start + uint32(len(copying))
	r.heads.Store(pack(start, head))
	r.tail.Store(head + uint32(len(queued)))
	return r
}

// picture draws a ring as "[AB]CD": claimed..head in brackets, then head..tail.
func picture(r *ring) string {
	claimed, head := unpack(r.heads.Load())
	tail := r.tail.Load()
	if head-claimed > r.size() || tail-head > r.size() {
		return fmt.Sprintf("counters out of order: claimed %d, head %d, tail %d", claimed, head, tail)
	}
	between := func(from, to uint32) (letters string) {
		for ; from != to; from++ {
			letters += spell(r.slot(from).Load())
		}
		return letters
	}
	return "[" + between(claimed, head) + "]" + between(head, tail)
}

func requireRing(t *testing.T, r *ring, start uint32, want, why string) {
	t.Helper()
	require.Equal(t, want, picture(r), "%s\n(claimed..head is in brackets, then head..tail; a dot is nil. %s)", why, began(start))
}

func began(start uint32) string {
	if start > math.MaxInt32 {
		return fmt.Sprintf("The counters began at %d, and wrap around to 0.", start)
	}
	return fmt.Sprintf("The counters began at %d.", start)
}

// A race is threads at work on one ring.
type race struct {
	*explore.Scenario
	ring  *ring
	given string // every task that has been put in
	taken string // every task that a thread has got out
}

// exploreRing explores a small ring, with counters at zero and about to wrap.
func exploreRing(t *testing.T, size int, queued string, threads func(*race)) {
	for _, start := range []uint32{0, math.MaxUint32} {
		explore.Check(t, explore.Options{Preemptions: 2, MaxSteps: 500}, func(x *explore.Scenario) {
			x.OnLivelock("a thread loops without end. After a failed CompareAndSwap, does it load the counters again?")
			r := &race{Scenario: x, ring: ringAt(start, size, "", queued), given: queued}
			explore.Show(x, &r.ring.heads, func(heads uint64) string {
				claimed, head := unpack(heads)
				return fmt.Sprintf("(%d,%d)", claimed, head)
			})
			for i := range r.ring.slots {
				explore.Show(x, &r.ring.slots[i], func(t *waker.Task) string { return spell(t) })
			}
			threads(r)
		})
	}
}

// audit waits for the threads. Then every task must be in exactly one place, and
// no claim may be left.
func (r *race) audit() {
	r.Wait()
	left, global := picture(r.ring), ""
	for tasks := &r.ring.global.tasks; tasks.Len() > 0; { // with no lock, to keep it out of the story
		t, _ := tasks.Pop()
		global += spell(t)
	}
	_, queued, _ := strings.Cut(left, "]")
	if found := queued + global + r.taken; sorted(found) != sorted(r.given) {
		fault := "A task was lost, or the wrong one was taken."
		if len(found) > len(r.given) {
			fault = "More tasks are counted than went in. Was a counter moved back, over tasks already taken?"
		}
		r.Failf("%s\n%s went in, and %q came out. The ring holds %q, and the global queue %q.\nA dot is nil, and heads is shown as (claimed,head).",
			fault, r.given, r.taken, left, global)
	}
	if !strings.HasPrefix(left, "[]") {
		r.Failf("Every thief has gone, but claimed is still behind head. The ring can never be stolen from again, and will fill up.")
	}
}

func (r *race) pop() {
	if t := r.ring.pop(); t != nil {
		r.taken += spell(t)
	}
}

func (r *race) tryPush(letter rune) {
	if r.ring.tryPush(task(letter)) {
		r.given += string(letter)
	}
}

func (r *race) push(letter rune) {
	r.given += string(letter)
	r.ring.push(task(letter))
}

func (r *race) steal() {
	loot := spell(r.ring.stealHalf()...)
	r.taken += loot
}
