package workstealing

import (
	waker "github.com/edo/edo/chapters/03-waker"
	"github.com/edo/edo/internal/kit/atomic"
	"github.com/edo/edo/internal/kit/sync"
)

// searchers is sleepers that wakes nobody while some worker is already awake and
// looking for work.
//
// A task that is queued without a wake is therefore the searchers' duty, and the
// last of them must not just stop. If it has found a task, it wakes another
// worker to continue the search. And any worker that goes to sleep with nobody
// left searching looks at every queue once more, when it is on the list and out
// of the count.
type searchers struct {
	workers   int32
	searching atomic.Int32 // counts a woken worker from before it is unparked

	mu     sync.Mutex
	asleep countedRoll // guarded by mu, except for empty
}

// notify does nothing, and takes no lock, if a worker is searching or none is
// asleep. Otherwise it takes the lock and asks both questions again. If it is
// still needed, it takes one worker off the list and counts it as searching. It
// unparks that worker after releasing the lock, and leaves the worker's own
// searching field alone.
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

// beginSearch returns true if w is searching already. If not, it refuses when
// half of the workers or more are searching; otherwise it counts w, sets
// w.searching, and returns true. Two workers may pass the limit together.
//
//edo:step 6.16
func (s *searchers) beginSearch(w *sleeper) bool {
	if !w.searching && 2*s.searching.Load() < s.workers {
		s.searching.Add(1)
		w.searching = true
	}
	return w.searching
}

// endSearch does nothing unless w is searching. It takes w out of the count,
// clears w.searching, and, if w was the last searcher, notifies.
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

// sleep puts w on the list, and takes it out of the count if it was searching.
// After that, if nobody is searching, and only then, it takes the second look: if
// hasWork says that there is a task, it notifies, which is likely to pick w itself.
// In every case it then parks once, with the timeout Forever. The lock is held
// for none of those calls.
//
// When sleep returns, w is off the list. If notify took it off, it has been
// counted, so w.searching is true; if something else woke it, that is false.
//
//edo:step 6.17
func (s *searchers) sleep(w *sleeper, hasWork func() bool) {
	s.mu.Lock()
	s.asleep.push(w)
	s.mu.Unlock()
	if w.searching {
		s.searching.Add(-1)
	}

	if s.searching.Load() == 0 && hasWork() {
		s.notify()
	}
	w.parker.Park(waker.Forever)

	s.mu.Lock()
	w.searching = !s.asleep.remove(w)
	s.mu.Unlock()
}
