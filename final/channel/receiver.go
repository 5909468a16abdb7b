package channel

import (
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/batch"
	"github.com/edo/edo/final/internal/task"
	"github.com/edo/edo/final/internal/wait"
)

// A Receiver is the receiving end of a queue. Tasks may share it, as goroutines
// share a Go channel: each value goes to one of them.
type Receiver[T any] struct{ queue *queue[T] }

// Recv returns a future for the oldest value. It fails with [ErrClosed] once the
// queue is closed, from either end, and no value or reservation is left.
//
// Dropping it loses no value.
func (rx *Receiver[T]) Recv() *Recv[T] {
	f := rx.batch().New()
	f.queue = rx.queue
	return f
}

// batch allows for a zero Receiver in a branch that is left out.
func (rx *Receiver[T]) batch() *batch.Of[Recv[T]] {
	if rx.queue == nil {
		return new(batch.Of[Recv[T]])
	}
	return &rx.queue.recvs
}

// TryRecv is Recv that fails with [ErrEmpty] where that would wait. The scope s may
// be nil.
func (rx *Receiver[T]) TryRecv(s future.Scope) (v T, err error) {
	q := rx.queue
	q.mu.Lock()
	if outcome := q.filled.Try(1); outcome != wait.Acquired {
		q.mu.Unlock()
		return v, errorOf(outcome, ErrEmpty)
	}
	v = q.values.Pop()
	q.received(s)
	return v, nil
}

// Len returns how many values are in the queue.
func (rx *Receiver[T]) Len() int {
	rx.queue.mu.Lock()
	defer rx.queue.mu.Unlock()
	return rx.queue.values.Len()
}

// Close fails the sends that are waiting, and all later ones. Values that were
// sent, or that have a reservation, can still be received. Closing again does
// nothing.
func (rx *Receiver[T]) Close() {
	var woken wait.Wakers
	rx.queue.mu.Lock()
	rx.queue.close(&woken)
	rx.queue.receiver.leave(&woken)
	woken.UnlockAndWake(&rx.queue.mu, nil)
}

// Drop is Close for a receiver that will not receive again: it also drops the
// values in the queue. A task that owns a receiver should defer it.
func (rx *Receiver[T]) Drop() {
	var woken wait.Wakers
	q := rx.queue
	q.mu.Lock()
	q.abandoned, q.stored = true, 0
	unwanted := q.values.Drain()
	q.room.Close(&woken)
	q.filled.Close(&woken)
	q.receiver.leave(&woken)
	woken.UnlockAndWake(&q.mu, nil)
	task.DropEach(unwanted, task.DropValue[T])
}

// A Recv is the future that [Receiver.Recv] returns.
type Recv[T any] struct {
	queue *queue[T] // nil once ready or dropped
	claim wait.Claim
}

// Poll implements [future.Future].
func (f *Recv[T]) Poll(cx *future.Context) future.Poll[future.Result[T]] {
	q := f.queue
	if q == nil {
		panic(finished)
	}
	var v T
	switch q.begin(cx, &q.filled, &f.claim, nil) {
	case wait.Unavailable:
		return future.Pending[future.Result[T]]()
	case wait.Closed:
		f.queue = nil
		return ready(v, ErrClosed)
	}
	v = q.values.Pop()
	q.received(cx)
	f.queue = nil
	return ready(v, nil)
}

// Drop gives up the future's place. A value that was set aside for it goes to the
// next waiter.
func (f *Recv[T]) Drop() {
	if q := take(&f.queue); q != nil {
		q.cancel(&q.filled, &f.claim)
	}
}
