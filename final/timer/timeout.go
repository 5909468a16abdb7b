package timer

import (
	"cmp"
	"context"
	"time"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/clock"
	"github.com/edo/edo/final/internal/task"
)

// Timeout returns a future for f's value. If f is not ready within d of the first
// poll, it is dropped, and the result is context.DeadlineExceeded. Each poll tries
// f first, so a value beats a deadline that has just passed.
//
// Dropping it drops f and frees the timer.
//
// The result's Err is only ever the deadline. If f can itself fail, its error would
// be in the Value, where it is easy to miss: use [TryTimeout] or [Within].
func Timeout[T any](d time.Duration, f future.Future[T]) *Limit[T] {
	return &Limit[T]{inner: f, alarm: clock.After(d)}
}

// A Limit is the future that [Timeout] returns.
type Limit[T any] struct {
	inner future.Future[T] // nil once ready or dropped
	alarm clock.Alarm
}

// Poll implements [future.Future].
func (l *Limit[T]) Poll(cx *future.Context) future.Poll[future.Result[T]] {
	if l.inner == nil {
		panic("timer: Timeout " + task.PolledLate)
	}
	in := task.Of(cx)
	l.alarm.Start(in.Clock, in.Base())
	hadBudget := in.Budget > 0
	if v, ready := l.inner.Poll(cx).Get(); ready {
		l.inner = nil
		l.alarm.Stop()
		return future.Ready(future.Result[T]{Value: v})
	}
	if !hadBudget { // inner has not had its chance
		cx.Wake(cx.Waker())
		return future.Pending[future.Result[T]]()
	}
	// The alarm does not ask for budget. If it did, an inner future that spends it all
	// would never time out. Expiring still costs a unit, so that a loop of timeouts
	// yields.
	if !l.alarm.Poll(in.Clock, in.Base()) {
		return future.Pending[future.Result[T]]()
	}
	in.Budget = max(in.Budget-1, 0)
	l.drop(in)
	return future.Ready(future.Result[T]{Err: context.DeadlineExceeded})
}

// Drop drops the inner future and frees the timer.
func (l *Limit[T]) Drop() { l.drop(nil) }

func (l *Limit[T]) drop(in *task.Context) {
	l.alarm.Stop()
	inner := l.inner
	l.inner = nil
	task.DropIn(in, inner)
}

// TryTimeout is [Timeout] for a future that can fail. The result has one error:
// f's own, or context.DeadlineExceeded. Dropping it drops f and frees the timer.
func TryTimeout[T any](d time.Duration, f future.Future[future.Result[T]]) *TryLimit[T] {
	return &TryLimit[T]{Limit[future.Result[T]]{inner: f, alarm: clock.After(d)}}
}

// A TryLimit is the future that [TryTimeout] returns.
type TryLimit[T any] struct{ limit Limit[future.Result[T]] }

// Poll implements [future.Future].
func (l *TryLimit[T]) Poll(cx *future.Context) future.Poll[future.Result[T]] {
	switch outer, ready := l.limit.Poll(cx).Get(); {
	case !ready:
		return future.Pending[future.Result[T]]()
	case outer.Err != nil:
		return future.Ready(future.Result[T]{Err: outer.Err})
	default:
		return future.Ready(outer.Value)
	}
}

// Drop drops the inner future and frees the timer.
func (l *TryLimit[T]) Drop() { l.limit.Drop() }

// Within is [Timeout] for a future whose value is an error, such as file.WriteFile.
// Its value is that error, or context.DeadlineExceeded. Dropping it drops f and
// frees the timer.
func Within(d time.Duration, f future.Future[error]) future.Future[error] {
	return future.Map(Timeout(d, f), func(r future.Result[error]) error { return cmp.Or(r.Err, r.Value) })
}
