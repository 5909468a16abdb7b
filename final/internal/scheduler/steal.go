package scheduler

import (
	"math/rand/v2"
	"time"

	"github.com/edo/edo/final/internal/sys"
	"github.com/edo/edo/final/internal/task"
)

// worthStealing is the least work that makes a steal worth its cost. One request on a socket
// should be enough: a server's tail latency suffers if its workers rest.
const worthStealing = 5 * time.Microsecond

// steal moves half of some other worker's ring to this one's, and returns a task.
func (w *worker) steal() *task.Task {
	s := w.shared
	if !w.searching && !s.sleepers.BeginSearch() {
		return nil
	}
	w.searching = true
	w.restIfThrashing()
	start := rand.N(len(s.workers))
	for i := range s.workers {
		victim := s.workers[(start+i)%len(s.workers)]
		if victim != w && victim.ring.StealHalf(w.ring.Room(), w.push) > 0 {
			w.stoleAt, w.cx.Collisions = time.Now(), 0
			return w.ring.Pop()
		}
	}
	return s.global.Pop()
}

// restIfThrashing sleeps briefly if the last steal brought almost no work, or
// only work that collided with another worker's. Such a thief only competes with
// its victim for the cache. It still counts as a searcher, so the victim does not
// spend time waking it either.
func (w *worker) restIfThrashing() {
	if time.Since(w.stoleAt)/time.Duration(1+w.cx.Collisions) < worthStealing {
		sys.Nap()
	}
}

func (w *worker) endSearch() {
	w.searching = false
	if wasLast := w.shared.sleepers.EndSearch(); wasLast {
		w.shared.notify()
	}
}
