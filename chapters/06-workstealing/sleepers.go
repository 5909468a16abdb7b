package workstealing

import (
	waker "github.com/edo/edo/chapters/03-waker"
	"github.com/edo/edo/internal/kit/sync"
)

// sleepers is the list of workers that have run out of work. Every worker needs
// mu, so nobody holds it during a call of Park, Unpark or hasWork.
type sleepers struct {
	mu     sync.Mutex
	asleep roll // guarded by mu
}

// notify is called after a task has been queued. It wakes one sleeper, if there is
// one. Two calls wake two different sleepers.
//
//edo:step 6.2
func (s *sleepers) notify() {
	s.mu.Lock()
	w := s.asleep.pop()
	s.mu.Unlock()
	if w != nil {
		w.parker.Unpark()
	}
}

// sleep is called by a worker that has found no task. It parks w once, with the
// timeout Forever, unless there is a task after all: hasWork tells whether one is
// queued right now. No task is stranded, even one that is queued just before this
// call or during it.
//
// The driver may end a park too. Whatever happened, w is not on the list when
// sleep returns.
//
//edo:step 6.2
func (s *sleepers) sleep(w *sleeper, hasWork func() bool) {
	s.mu.Lock()
	s.asleep.push(w)
	s.mu.Unlock()

	// A spawner queues and then reads the list; we join and then read the queue.
	// Whoever comes second sees what the first one did.
	if !hasWork() {
		w.parker.Park(waker.Forever)
	}

	s.mu.Lock()
	s.asleep.remove(w)
	s.mu.Unlock()
}
