package channel

import (
	"sync"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/task"
	"github.com/edo/edo/final/internal/wait"
)

// Oneshot returns the two ends of a channel for one value.
func Oneshot[T any]() (*OneshotSender[T], *OneshotReceiver[T]) {
	o := new(oneshot[T])
	return (*OneshotSender[T])(o), (*OneshotReceiver[T])(o)
}

// Both ends of a oneshot are the same memory, with different methods.
type oneshot[T any] struct {
	mu       sync.Mutex
	result   future.Result[T]
	waker    future.Waker
	settled  bool     // the sender has sent or closed
	receiver presence // gone once it was ready or dropped
}

// settle stores the result, unless either end is done already.
func (o *oneshot[T]) settle(s future.Scope, result future.Result[T]) (stored bool) {
	o.mu.Lock()
	if stored = !o.settled && !o.receiver.gone; stored {
		o.result, o.settled = result, true
	}
	waker := take(&o.waker)
	o.mu.Unlock()
	waker.WakeFrom(s)
	return stored
}

// A OneshotSender is the sending end of a [Oneshot].
type OneshotSender[T any] oneshot[T]

// Send sends v without waiting. If the receiver was dropped, or the sender has sent
// or closed already, it drops v and returns [ErrClosed]. The scope s may be nil.
func (tx *OneshotSender[T]) Send(s future.Scope, v T) error {
	if !(*oneshot[T])(tx).settle(s, future.Result[T]{Value: v}) {
		task.DropValue(v)
		return ErrClosed
	}
	return nil
}

// Close tells the receiver that no value will come. After Send it does nothing, so
// it may be deferred.
func (tx *OneshotSender[T]) Close() {
	(*oneshot[T])(tx).settle(nil, future.Result[T]{Err: ErrClosed})
}

// Drop closes a sender that nobody took.
func (tx *OneshotSender[T]) Drop() { tx.Close() }

// A OneshotReceiver is a future for the value of a [Oneshot]. It fails with
// [ErrClosed] if the sender closes without sending.
//
// Dropping it drops the value, whether that has been sent yet or not. To wait again
// after a timeout, lend it with [future.Borrow].
type OneshotReceiver[T any] oneshot[T]

// Poll implements [future.Future].
func (rx *OneshotReceiver[T]) Poll(cx *future.Context) future.Poll[future.Result[T]] {
	if !cx.Charge() {
		return future.Pending[future.Result[T]]()
	}
	var woken wait.Wakers
	rx.mu.Lock()
	defer woken.UnlockAndWake(&rx.mu, cx)
	if rx.receiver.gone {
		panic(finished)
	}
	if !rx.settled {
		rx.waker = cx.Waker()
		return wait.Pending[future.Result[T]](cx, wait.OnReceive)
	}
	rx.receiver.leave(&woken)
	return future.Ready(take(&rx.result))
}

// Drop gives up on the value.
func (rx *OneshotReceiver[T]) Drop() {
	var woken wait.Wakers
	rx.mu.Lock()
	untaken := rx.settled && !rx.receiver.gone
	result := take(&rx.result)
	rx.waker = future.Waker{}
	rx.receiver.leave(&woken)
	woken.UnlockAndWake(&rx.mu, nil)
	if untaken {
		result.Drop()
	}
}
