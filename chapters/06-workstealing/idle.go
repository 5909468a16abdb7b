package workstealing

import (
	"slices"

	waker "github.com/edo/edo/chapters/03-waker"
	"github.com/edo/edo/internal/kit/atomic"
)

// idlers decides which workers look for work, sleep and wake. The first two
// sittings use sleepers, and the third searchers.
//
// A worker may count as searching, and then the others rely on it to find new
// tasks. So there are two rules: a worker steals only with permission, and it
// never runs a task while it counts as searching.
type idlers interface {
	// notify is called after a task has been queued where others can take it.
	notify()
	// beginSearch asks for permission to steal. With it, w counts as searching.
	beginSearch(w *sleeper) bool
	// endSearch says that w has a task, so it does not count as searching. That
	// may wake another worker, so a worker with no task never calls it.
	endSearch(w *sleeper)
	// sleep parks w, searching or not, until it may be needed. It may wake up
	// counted as searching. hasWork must see every task that w could take.
	sleep(w *sleeper, hasWork func() bool)
}

// With plain sleepers, anybody may search and nobody keeps count.
func (*sleepers) beginSearch(*sleeper) bool { return true }
func (*sleepers) endSearch(*sleeper)        {}

// A sleeper is a worker, as idlers sees it.
type sleeper struct {
	parker    waker.Parker
	searching bool // third sitting: it is counted as a searcher; only its own thread uses this
}

// A roll is a list of sleeping workers.
type roll []*sleeper

func (r *roll) push(w *sleeper) { *r = append(*r, w) }

// pop takes off the worker that came last, or returns nil.
func (r *roll) pop() *sleeper {
	if len(*r) == 0 {
		return nil
	}
	w := (*r)[len(*r)-1]
	*r = (*r)[:len(*r)-1]
	return w
}

// remove takes w off, and reports whether it was on.
func (r *roll) remove(w *sleeper) bool {
	i := slices.Index(*r, w)
	if i >= 0 {
		*r = slices.Delete(*r, i, i+1)
	}
	return i >= 0
}

// A countedRoll is a roll with one more method, empty, which needs no lock.
type countedRoll struct {
	list roll
	size atomic.Int32 // len(list)
}

func (r *countedRoll) empty() bool { return r.size.Load() == 0 }

func (r *countedRoll) push(w *sleeper) {
	r.list.push(w)
	r.size.Add(1)
}

func (r *countedRoll) pop() *sleeper {
	w := r.list.pop()
	if w != nil {
		r.size.Add(-1)
	}
	return w
}

func (r *countedRoll) remove(w *sleeper) bool {
	was := r.list.remove(w)
	if was {
		r.size.Add(-1)
	}
	return was
}
