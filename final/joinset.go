package final

import (
	"maps"
	"slices"
	"sync"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/observe"
	"github.com/edo/edo/final/internal/task"
	"github.com/edo/edo/final/internal/wake"
)

// A JoinSet is a group of tasks whose results are taken in the order in which they
// finish, at a cost that does not grow with their number. With
//
//	var set final.JoinSet[int]
//	defer set.Drop()
//
// none of them outlives the function by more than a poll.
//
// The zero JoinSet is empty. It belongs to one task at a time, and must not be
// copied after use.
type JoinSet[T any] struct {
	members map[*JoinHandle[T]]struct{} // those whose result has not been taken

	mu       sync.Mutex // guards the fields below, which the members' workers use too
	finished []*JoinHandle[T]
	waker    *wake.Waker
}

// Spawn starts f as a task in the set.
func (s *JoinSet[T]) Spawn(scope future.Scope, f future.Future[T]) { s.Add(Spawn(scope, f)) }

// Add hands h over to the set. The caller may still abort it, but not await it.
func (s *JoinSet[T]) Add(h *JoinHandle[T]) {
	if _, member := s.members[h]; member || h.task.Detached() {
		panic("edo: JoinSet.Add of a handle that was already added, awaited or dropped")
	}
	if s.members == nil {
		s.members = map[*JoinHandle[T]]struct{}{}
	}
	s.members[h] = struct{}{}

	var once sync.Once // a task that ends during Join may be reported by the relay and by done
	relay := wake.NewRelay(func(from *wake.Context) { once.Do(func() { s.finish(h, from) }) })
	if done := h.task.Join(relay); done {
		relay.Wake(nil)
	}
}

func (s *JoinSet[T]) finish(h *JoinHandle[T], from *wake.Context) {
	s.mu.Lock()
	s.finished = append(s.finished, h)
	waker := s.waker
	s.waker = nil
	s.mu.Unlock()
	if waker != nil {
		waker.Wake(from)
	}
}

// forgot reports whether h, which has finished, did so just as the set was dropped.
func (s *JoinSet[T]) forgot(h *JoinHandle[T]) bool {
	_, member := s.members[h]
	return !member
}

// Len returns the number of tasks whose result has not been taken.
func (s *JoinSet[T]) Len() int { return len(s.members) }

// Next returns a future for the result of the next task to finish, or for
// [ErrEmptySet] if there is none left. Dropping it loses no result.
func (s *JoinSet[T]) Next() future.Future[future.Result[T]] { return (*next[T])(s) }

type next[T any] JoinSet[T]

func (n *next[T]) Poll(cx *future.Context) future.Poll[future.Result[T]] {
	if len(n.members) == 0 && cx.Charge() {
		return future.Ready(future.Fail[T](ErrEmptySet))
	}
	return (*reap[T])(n).Poll(cx)
}

// Reap is [JoinSet.Next] for a future.Choose in a loop that adds tasks: while the
// set is empty, it waits.
func (s *JoinSet[T]) Reap() future.Future[future.Result[T]] { return (*reap[T])(s) }

type reap[T any] JoinSet[T]

func (n *reap[T]) Poll(cx *future.Context) future.Poll[future.Result[T]] {
	if !cx.Charge() {
		return future.Pending[future.Result[T]]()
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	for len(n.finished) > 0 {
		h := n.finished[0]
		n.finished[0], n.finished = nil, n.finished[1:]
		if !(*JoinSet[T])(n).forgot(h) {
			delete(n.members, h)
			return future.Ready(h.take())
		}
	}
	n.waker = task.Of(cx).Waker
	task.Of(cx).Wait(observe.OnTask)
	return future.Pending[future.Result[T]]()
}

// AbortAll aborts every task. They stay in the set, so that Next can wait for them.
func (s *JoinSet[T]) AbortAll() {
	for h := range s.members {
		h.Abort()
	}
}

// Drop aborts every task and drops its handle, which leaves the set empty.
func (s *JoinSet[T]) Drop() {
	s.AbortAll()
	members := slices.Collect(maps.Keys(s.members))
	s.members = nil
	s.mu.Lock()
	s.finished, s.waker = nil, nil
	s.mu.Unlock()
	task.DropEach(members, (*JoinHandle[T]).Drop)
}
