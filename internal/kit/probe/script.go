package probe

import (
	"slices"
	"sync"
	"testing"

	future "github.com/edo/edo/chapters/01-future"
)

// Never, as the number of Pending answers, makes a Script that does not finish
// until Finish is called.
const Never = -1

// A Script is a future that is Pending a set number of times and then Ready.
// It records its polls and drops, and fails the test if it is polled after it
// returned Ready or was dropped. Any goroutine may call its methods.
type Script[T any] struct {
	// Silent stops the Script from waking its waker before each Pending.
	Silent bool
	// OnPoll, if set, runs inside each poll, before the answer is chosen.
	OnPoll func(cx *future.Context)

	t     testing.TB
	name  string
	value T

	mu       sync.Mutex // guards the rest
	pendings int
	contexts []*future.Context
	waker    future.Waker
	finished bool
	drops    int
}

// NewScript returns a Script that is Pending, with a wake, pendings times and
// then Ready with value. Failure messages use name for it, as in "task 2".
func NewScript[T any](t testing.TB, name string, pendings int, value T) *Script[T] {
	return &Script[T]{t: t, name: name, pendings: pendings, value: value}
}

// Poll gives the next answer.
func (s *Script[T]) Poll(cx *future.Context) future.Poll[T] {
	s.t.Helper()
	s.record(cx)
	if s.OnPoll != nil {
		s.OnPoll(cx)
	}
	if s.advance() {
		return future.Ready(s.value)
	}
	if !s.Silent {
		cx.Waker().Wake()
	}
	return future.Pending[T]()
}

func (s *Script[T]) record(cx *future.Context) {
	s.t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.finished:
		s.t.Fatalf("%s was polled again after it returned Ready. A finished future has given its value away, and must be left alone.", s.name)
	case s.drops > 0:
		s.t.Fatalf("%s was polled after it was dropped. A dropped future has released what it needs to continue.", s.name)
	case cx == nil || cx.Waker() == nil:
		s.t.Fatalf("%s was polled with no waker, so it has no way to ask for another poll.", s.name)
	}
	s.contexts = append(s.contexts, cx)
	s.waker = cx.Waker()
}

func (s *Script[T]) advance() (finished bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.finished = s.pendings == 0
	if s.pendings > 0 {
		s.pendings--
	}
	return s.finished
}

// Finish makes the next poll Ready, and wakes the latest poll's waker, if any.
func (s *Script[T]) Finish() {
	s.mu.Lock()
	s.pendings = 0
	waker := s.waker
	s.mu.Unlock()
	if waker != nil {
		waker.Wake()
	}
}

// Drop counts a drop.
func (s *Script[T]) Drop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.drops++
}

// Drops returns how often s has been dropped.
func (s *Script[T]) Drops() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.drops
}

// Polls returns how often s has been polled.
func (s *Script[T]) Polls() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.contexts)
}

// Contexts returns the Context of each poll, oldest first.
func (s *Script[T]) Contexts() []*future.Context {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.contexts)
}

// Waker returns the latest poll's waker, or nil before the first poll.
func (s *Script[T]) Waker() future.Waker {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.waker
}
