// Package futuretest polls futures by hand, so that a test decides the order of
// every event. There is no runtime behind it: timers work, on a clock that only
// the test moves, but spawning and opening sockets do not.
package futuretest

import (
	"sync/atomic"
	"time"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/clock"
	"github.com/edo/edo/final/internal/task"
	"github.com/edo/edo/final/internal/thread"
)

// A Task holds one future, with a waker and a clock of its own.
type Task[T any] struct {
	future future.Future[T] // nil once ready or dropped
	cx     *task.Context
	woken  atomic.Bool
}

// New takes ownership of f, without polling it. Finish the task or drop it: an async
// body that is left waiting is never collected.
func New[T any](f future.Future[T]) *Task[T] {
	t := &Task[T]{future: f}
	t.cx = task.ByHand(task.Services{Clock: clock.New(1, true, func() {})}, func() { t.woken.Store(true) })
	return t
}

// Scope returns a scope for calls, such as Unlock, that a test makes outside any
// poll.
func Scope() future.Scope {
	return (*future.Context)(&task.NewOutside(task.Services{}).Public)
}

// Poll polls the future once, with no limit on its budget. A panic in the future
// reaches the caller.
func (t *Task[T]) Poll() (v T, ready bool) { return t.PollBudget(task.Unlimited) }

// PollBudget is Poll with a budget of the given number of operations.
func (t *Task[T]) PollBudget(budget int) (v T, ready bool) {
	if t.future == nil {
		panic("futuretest: Poll after the future was ready or dropped")
	}
	t.woken.Store(false)
	t.cx.Budget = budget
	thread.Unlocked(func() { v, ready = t.future.Poll((*future.Context)(&t.cx.Public)).Get() })
	if ready {
		t.future = nil
	}
	return v, ready
}

// Woken reports whether the task's waker was woken since the last poll began.
// It may be called from any goroutine.
func (t *Task[T]) Woken() bool {
	t.cx.Clock.Look()
	return t.woken.Load()
}

// Advance moves the task's clock forward by d, and fires the timers that are then
// due. Deadlines round up to a whole millisecond.
func (t *Task[T]) Advance(d time.Duration) {
	c := t.cx.Clock
	c.Advance(d)
	for due := c.Expire(nil); len(due) > 0; due = c.Expire(nil) {
		for _, waiting := range due {
			waiting.Wake(nil)
		}
	}
}

// Drop gives up on the future. It is idempotent, and harmless once the future is
// ready.
func (t *Task[T]) Drop() {
	f := t.future
	t.future = nil
	future.Drop(f)
}
