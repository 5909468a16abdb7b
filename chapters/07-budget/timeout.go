package budget

import (
	"context"
	"time"

	future "github.com/edo/edo/chapters/01-future"
	timer "github.com/edo/edo/chapters/05-timer"
)

// Sleep is d.Sleep, charged to the budget: a loop of sleeps that are already
// over never waits either.
func Sleep(d *timer.Driver, delay time.Duration) future.Future[struct{}] {
	return Charge(d.Sleep(delay))
}

// A TimeoutFuture is chapter 5's, for a sleep that is charged.
type TimeoutFuture[T any] struct {
	inner future.Future[T]
	limit future.Future[struct{}] // charged
}

// Timeout returns a future of inner's value, or of context.DeadlineExceeded if
// inner has not finished within limit of the first poll.
func Timeout[T any](d *timer.Driver, limit time.Duration, inner future.Future[T]) *TimeoutFuture[T] {
	return &TimeoutFuture[T]{inner: inner, limit: Sleep(d, limit)}
}

// Poll is chapter 5's: a value that is there wins even if the time is up, an
// expired limit gives context.DeadlineExceeded, and the loser is dropped. The
// budget adds three rules.
//
//   - The limit fires on time, even if the inner future spends the whole budget in
//     every poll.
//   - An inner future never times out in a poll in which it had no unit to spend.
//   - The limit pays from the task's budget whenever a unit is left there, and the
//     task never gains a unit.
//
//edo:step 7.6
func (f *TimeoutFuture[T]) Poll(cx *future.Context) future.Poll[future.Result[T]] {
	hadBudget := !exhausted(cx)
	if v, ready := f.inner.Poll(cx).Get(); ready {
		future.Drop(f.limit)
		return future.Ready(future.Result[T]{Value: v})
	}
	if hadBudget && exhausted(cx) {
		spare := 1
		cx = remaining.With(cx, &spare)
	}
	if _, expired := f.limit.Poll(cx).Get(); expired {
		future.Drop(f.inner)
		return future.Ready(future.Result[T]{Err: context.DeadlineExceeded})
	}
	return future.Pending[future.Result[T]]()
}

// Drop gives up on both the inner future and the limit.
func (f *TimeoutFuture[T]) Drop() {
	future.Drop(f.inner)
	future.Drop(f.limit)
}

// exhausted reports whether cx has a budget, and nothing is left of it.
func exhausted(cx *future.Context) bool {
	left, limited := remaining.From(cx)
	return limited && *left == 0
}
