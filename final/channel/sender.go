package channel

import (
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/batch"
	"github.com/edo/edo/final/internal/task"
	"github.com/edo/edo/final/internal/wait"
)

// A Sender is the sending end of a queue. Tasks may share one, or each have a
// [Sender.Clone] to close when it is done.
type Sender[T any] struct {
	queue  *queue[T]
	closed bool // guarded by queue.mu
}

// Send returns a future that waits for room, and then sends v. If the sender or the
// receiver is closed, it drops v and fails with [ErrClosed].
//
// Dropping it drops v, unsent. To keep v in that case, use [Sender.Reserve].
func (tx *Sender[T]) Send(v T) *Send[T] {
	f := tx.batch().New()
	f.sender, f.value = tx, v
	return f
}

// batch allows for a branch that is left out: Case(tx.Send(v)).If(tx != nil).
func (tx *Sender[T]) batch() *batch.Of[Send[T]] {
	if tx == nil {
		return new(batch.Of[Send[T]])
	}
	return &tx.queue.sends
}

// TrySend sends v if there is room and no other sender is waiting. Otherwise it
// returns [ErrFull] or [ErrClosed], and v is still the caller's. The scope s may be
// nil.
func (tx *Sender[T]) TrySend(s future.Scope, v T) error {
	q := tx.queue
	q.mu.Lock()
	if outcome := tx.tryRoom(); outcome != wait.Acquired {
		q.mu.Unlock()
		return errorOf(outcome, ErrFull)
	}
	q.values.Push(v)
	q.sent(s)
	return nil
}

// Clone returns another sender on the same queue. A closed sender's clone is closed.
func (tx *Sender[T]) Clone() *Sender[T] {
	q := tx.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	if !tx.closed {
		q.senders++
	}
	return &Sender[T]{queue: q, closed: tx.closed}
}

// Close says that this sender is done: each of its sends fails when it
// is next polled. Closing again does nothing. When the last clone is closed, sends
// that are waiting are woken, and the receiver gets [ErrClosed] after the values
// that are in the queue or have a reservation.
func (tx *Sender[T]) Close() {
	var woken wait.Wakers
	q := tx.queue
	q.mu.Lock()
	if !tx.closed {
		tx.closed = true
		if q.senders--; q.senders == 0 {
			q.close(&woken)
		}
	}
	woken.UnlockAndWake(&q.mu, nil)
}

// Drop closes a sender that nobody took.
func (tx *Sender[T]) Drop() { tx.Close() }

func (tx *Sender[T]) tryRoom() wait.Outcome {
	if tx.closed {
		return wait.Closed
	}
	return tx.queue.room.Try(1)
}

// A Send is the future that [Sender.Send] returns.
type Send[T any] struct {
	sender *Sender[T] // nil once ready or dropped
	value  T
	claim  wait.Claim
}

// Poll implements [future.Future].
func (f *Send[T]) Poll(cx *future.Context) future.Poll[future.Result[struct{}]] {
	if f.sender == nil {
		panic(finished)
	}
	q := f.sender.queue
	switch q.begin(cx, &q.room, &f.claim, &f.sender.closed) {
	case wait.Unavailable:
		return future.Pending[future.Result[struct{}]]()
	case wait.Closed:
		f.sender = nil
		task.DropValue(take(&f.value))
		return ready(struct{}{}, ErrClosed)
	}
	q.values.Push(take(&f.value))
	q.sent(cx)
	f.sender = nil
	return ready(struct{}{}, nil)
}

// Drop gives up the future's place in the queue, and drops the unsent value.
func (f *Send[T]) Drop() {
	if tx := take(&f.sender); tx != nil {
		tx.queue.cancel(&tx.queue.room, &f.claim)
		task.DropValue(take(&f.value))
	}
}
