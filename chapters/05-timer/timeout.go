package timer

import (
	"context"
	"time"

	future "github.com/edo/edo/chapters/01-future"
)

// A TimeoutFuture races a future against a sleep.
type TimeoutFuture[T any] struct {
	inner future.Future[T]
	limit *SleepFuture
}

// Timeout returns a future of inner's value, or of context.DeadlineExceeded if
// inner has not finished within limit. The limit starts during the first poll.
func Timeout[T any](d *Driver, limit time.Duration, inner future.Future[T]) *TimeoutFuture[T] {
	return &TimeoutFuture[T]{inner: inner, limit: d.Sleep(limit)}
}

// Poll is Ready with the inner future's value whenever that can be had, however
// late it is. Otherwise it is Ready with context.DeadlineExceeded once the limit
// has passed. A timeout that is Ready leaves nothing behind, even if nobody
// drops it.
//
//edo:step 5.9
func (f *TimeoutFuture[T]) Poll(cx *future.Context) future.Poll[future.Result[T]] {
	if v, ready := f.inner.Poll(cx).Get(); ready {
		f.limit.Drop()
		return future.Ready(future.Result[T]{Value: v})
	}
	if _, expired := f.limit.Poll(cx).Get(); expired {
		future.Drop(f.inner)
		return future.Ready(future.Result[T]{Err: context.DeadlineExceeded})
	}
	return future.Pending[future.Result[T]]()
}

// Drop gives up on the race. Afterwards no future under f holds anything.
//
//edo:step 5.9
func (f *TimeoutFuture[T]) Drop() {
	future.Drop(f.inner)
	f.limit.Drop()
}
