// Package idle puts workers to sleep when there is no work, and wakes them when
// there is.
//
// Waking a worker costs time, so a new task wakes one only if none is searching
// already. Three rules make sure that no task is then left with every idle worker
// asleep:
//
//  1. A producer queues its task first, and then calls Wake.
//  2. A worker calls Sleep first, and then looks at every queue once more, and
//     calls Wake if it sees a task.
//  3. The last searcher to find work calls Wake, as there may be more.
//
// If the producer's Wake picks nobody, it saw a searcher or it saw no sleeper.
// In both cases some worker has not yet reached rule 2 or 3, and the task is queued by
// the time it does.
package idle

import (
	"slices"
	"sync"
	"sync/atomic"
)

// Sleepers knows which workers are asleep, and how many are searching for work.
// Workers are numbered from 0, and begin awake.
type Sleepers struct {
	workers   int
	searching atomic.Int32
	asleep    atomic.Int32 // len(list), for readers without the lock

	mu    sync.Mutex
	list  []int     // the workers that are asleep
	awoke sync.Cond // a worker woke
}

// NewSleepers returns the sleepers of a runtime with the given number of workers.
func NewSleepers(workers int) *Sleepers {
	s := &Sleepers{workers: workers, list: make([]int, 0, workers)}
	s.awoke.L = &s.mu
	return s
}

// BeginSearch reports whether the caller may search. About half of the workers
// may at once: more would only contend for the same victims.
func (s *Sleepers) BeginSearch() bool {
	if 2*int(s.searching.Load()) >= s.workers {
		return false
	}
	s.searching.Add(1)
	return true
}

// EndSearch is for a searcher that found work. See rule 3.
func (s *Sleepers) EndSearch() (wasLast bool) { return s.searching.Add(-1) == 0 }

// Sleep records that worker is about to park. See rule 2.
func (s *Sleepers) Sleep(worker int, wasSearching bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.list = append(s.list, worker)
	s.asleep.Add(1)
	if wasSearching {
		s.searching.Add(-1)
	}
}

// Wake picks a sleeper for the caller to unpark, if one is needed. It counts as
// searching from now on, so that a burst of tasks wakes one worker and not all.
func (s *Sleepers) Wake() (worker int, ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.NeedsSearcher() {
		return 0, false
	}
	s.searching.Add(1)
	last := len(s.list) - 1
	worker = s.list[last]
	s.remove(last)
	return worker, true
}

// NeedsSearcher reports whether Wake is worth calling. It takes no lock.
func (s *Sleepers) NeedsSearcher() bool { return s.searching.Load() == 0 && s.asleep.Load() > 0 }

// Resume records that worker is back from parking, for whatever reason, and
// reports whether Wake picked it.
func (s *Sleepers) Resume(worker int) (searching bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.Index(s.list, worker)
	if i >= 0 {
		s.remove(i)
	}
	return i < 0
}

func (s *Sleepers) remove(i int) {
	s.list = slices.Delete(s.list, i, i+1)
	s.asleep.Add(-1)
	s.awoke.Signal()
}

// WaitUntilBusy blocks for as long as every worker is asleep. It is for one
// goroutine.
func (s *Sleepers) WaitUntilBusy() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.list) == s.workers {
		s.awoke.Wait()
	}
}
