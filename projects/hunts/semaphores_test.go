package hunts_test

// These are the semaphores of stage 8. Reading them spoils it.

import (
	"slices"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/sync"
	"github.com/edo/edo/projects/hunts/semtest"
)

// A fault is planted in a semaphore. Its text is what the reader is told.
type fault string

const (
	noFault         fault = ""
	overbooks       fault = "one that can have more holders than permits (promise 1)"
	leaksOnDrop     fault = "one that can lose a permit when a task gives up (promise 2)"
	miscounts       fault = "one that can lose a permit though nobody ever waits (promise 2)"
	losesAWake      fault = "one that can wake nobody, if the timing is bad (promise 3)"
	keepsAnOldWaker fault = "one that can wake the wrong task (promise 3)"
)

// A queued semaphore hands each permit to the oldest waiter.
type queued struct {
	fault fault
	mu    sync.Mutex
	free  int
	line  []*ticket
}

type ticket struct {
	sem     *queued
	waker   future.Waker // nil until it joins the line
	granted bool
}

func newQueued(f fault) func(permits int) semtest.Semaphore {
	return func(permits int) semtest.Semaphore { return &queued{fault: f, free: permits} }
}

// gap lets other threads in, if q has the fault f. It yields, so that a scenario
// keeps its one preemption for its own use.
func (q *queued) gap(f fault) {
	if q.fault == f {
		q.mu.Unlock()
		sync.Gosched()
		q.mu.Lock()
	}
}

func (q *queued) Acquire() future.Future[struct{}] { return &ticket{sem: q} }

func (t *ticket) Poll(cx *future.Context) future.Poll[struct{}] {
	q := t.sem
	q.mu.Lock()
	defer q.mu.Unlock()
	switch {
	case t.granted:
		t.granted = false
		return future.Ready(struct{}{})
	case t.waker == nil && q.free > 0:
		q.gap(overbooks)
		q.free = max(q.free-1, 0)
		return future.Ready(struct{}{})
	case t.waker == nil:
		q.gap(losesAWake)
		t.waker, q.line = cx.Waker(), append(q.line, t)
	case q.fault != keepsAnOldWaker:
		t.waker = cx.Waker()
	}
	return future.Pending[struct{}]()
}

func (t *ticket) Drop() {
	q := t.sem
	q.mu.Lock()
	q.line = slices.DeleteFunc(q.line, func(other *ticket) bool { return other == t })
	unused := t.granted
	t.granted = false
	q.mu.Unlock()
	if unused && q.fault != leaksOnDrop {
		q.Release()
	}
}

func (q *queued) Release() {
	q.mu.Lock()
	if len(q.line) == 0 {
		free := q.free
		q.gap(miscounts)
		q.free = free + 1
		q.mu.Unlock()
		return
	}
	next := q.line[0]
	q.line, next.granted = q.line[1:], true
	w := next.waker
	q.mu.Unlock()
	w.Wake()
}

// A scramble wakes every waiter, and lets them race for the permit.
type scramble struct {
	mu     sync.Mutex
	free   int
	wakers []future.Waker
}

func newScramble(permits int) semtest.Semaphore { return &scramble{free: permits} }

func (s *scramble) Acquire() future.Future[struct{}] {
	return future.Func[struct{}](func(cx *future.Context) future.Poll[struct{}] {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.free == 0 {
			s.wakers = append(s.wakers, cx.Waker())
			return future.Pending[struct{}]()
		}
		s.free--
		return future.Ready(struct{}{})
	})
}

func (s *scramble) Release() {
	s.mu.Lock()
	wakers := s.wakers
	s.free, s.wakers = s.free+1, nil
	s.mu.Unlock()
	for _, w := range wakers {
		w.Wake()
	}
}

// disguise gives every semaphore, and every future, the same type and fields, so that
// only what they do tells them apart.
func disguise(sem semtest.Semaphore) semtest.Semaphore { return disguised{sem.Acquire, sem.Release} }

type disguised struct {
	acquire func() future.Future[struct{}]
	release func()
}

type disguisedFuture struct {
	future.Func[struct{}]
	drop func()
}

func (d disguised) Acquire() future.Future[struct{}] {
	f := d.acquire()
	return &disguisedFuture{f.Poll, func() { future.Drop(f) }}
}

func (d disguised) Release() { d.release() }

func (f *disguisedFuture) Drop() { f.drop() }
