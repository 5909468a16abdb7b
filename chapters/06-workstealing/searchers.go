package workstealing

import (
	waker "github.com/edo/edo/chapters/03-waker"
	"github.com/edo/edo/internal/kit/atomic"
	"github.com/edo/edo/internal/kit/sync"
)

// searchers is sleepers that wakes nobody while some worker is already awake and
// looking for work. A task that is queued without a wake is the searchers' duty.
//
// A worker's own searching field says whether it is in the count, whenever it is
// outside sleep. Nobody holds mu during a call of Park, Unpark or hasWork.
type searchers struct {
	workers   int32
	searching atomic.Int32 // how many are searching, or have been woken to search

	mu     sync.Mutex
	asleep countedRoll // guarded by mu, except for empty
}

// notify is called after a task has been queued. If nobody is searching and
// somebody is asleep, one sleeper becomes a searcher: only one, however many
// threads call at once, and however long it takes to wake. The count never makes
// anybody rely on a searcher that will not come.
//
// Nearly always there is nothing to do, and then notify takes no lock.
//
//edo:step 6.15
func (s *searchers) notify() {
	if s.searching.Load() > 0 || s.asleep.empty() {
		return
	}
	s.mu.Lock()
	if s.searching.Load() > 0 || s.asleep.empty() {
		s.mu.Unlock()
		return
	}
	w := s.asleep.pop()
	s.searching.Add(1)
	s.mu.Unlock()
	w.parker.Unpark()
}

// beginSearch reports whether w may steal, and if so w is a searcher. A searcher
// may always go on. Any other worker is refused if half of the workers or more are
// searching, though two that ask at once may both pass.
//
//edo:step 6.16
func (s *searchers) beginSearch(w *sleeper) bool {
	if !w.searching && 2*s.searching.Load() < s.workers {
		s.searching.Add(1)
		w.searching = true
	}
	return w.searching
}

// endSearch is called by a worker that is about to run a task. Afterwards w is not
// a searcher. No task that was left for it to find is stranded, even if other
// searchers stop at the same moment. Nobody is woken while another worker
// searches, or if w was not searching.
//
//edo:step 6.16
func (s *searchers) endSearch(w *sleeper) {
	if !w.searching {
		return
	}
	w.searching = false
	if last := s.searching.Add(-1) == 0; last {
		s.notify()
	}
}

// sleep is called by a worker that has found no task, whether it was searching or
// was refused. It parks w at most once, with the timeout Forever, and must do so
// if there is no work.
//
// A task that is queued before this call or during it is never left with a worker
// asleep and nobody searching. hasWork visits every queue, so w does not call it
// while another worker is searching.
//
// The driver may end a park too, and that makes nobody a searcher. Whatever
// happened, w is not on the list when sleep returns.
//
//edo:step 6.17
func (s *searchers) sleep(w *sleeper, hasWork func() bool) {
	s.mu.Lock()
	s.asleep.push(w)
	s.mu.Unlock()
	if w.searching {
		s.searching.Add(-1)
	}

	// A spawner queues and then reads the count and the list; we write those and
	// then read the queues. Whoever comes second sees what the first one did.
	if s.searching.Load() == 0 && hasWork() {
		s.notify()
	}
	w.parker.Park(waker.Forever)

	s.mu.Lock()
	w.searching = !s.asleep.remove(w)
	s.mu.Unlock()
}
