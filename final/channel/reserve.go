package channel

import (
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/task"
	"github.com/edo/edo/final/internal/wait"
)

// Reserve returns a future for room for one value. It fails with [ErrClosed].
//
// Dropping it gives up its place, and loses nothing else: it holds no value.
func (tx *Sender[T]) Reserve() *Reserve[T] { return &Reserve[T]{sender: tx} }

// TryReserve is Reserve that fails with [ErrFull] where that would wait.
func (tx *Sender[T]) TryReserve() (Reservation[T], error) {
	q := tx.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	outcome := tx.tryRoom()
	return q.reservation(outcome), errorOf(outcome, ErrFull)
}

// reservation wraps the permit from room, if the caller got one.
func (q *queue[T]) reservation(outcome wait.Outcome) Reservation[T] {
	if outcome != wait.Acquired {
		return Reservation[T]{}
	}
	q.reserved++
	return Reservation[T]{q, q.tickets.Issue(1)}
}

// A Reservation is room for one value. Use it or drop it: until then the receiver
// waits for it, even if the queue is closed. Its copies stand for the same room.
type Reservation[T any] struct {
	queue  *queue[T]
	ticket wait.Ticket
}

// Send sends v without waiting, or drops it if the receiver has been dropped. It
// panics if the reservation has been used or dropped. The scope s may be nil.
func (r Reservation[T]) Send(s future.Scope, v T) {
	const spent = "channel: Send on a Reservation that was used, dropped or never made"
	q := r.queue
	if q == nil {
		panic(spent)
	}
	q.mu.Lock()
	if _, valid := q.tickets.Redeem(r.ticket); !valid {
		q.mu.Unlock()
		panic(spent)
	}
	q.reserved--
	if q.abandoned {
		q.mu.Unlock()
		task.DropValue(v)
		return
	}
	q.values.Push(v)
	q.sent(s)
}

// Drop gives the room back. After Send or another Drop it does nothing, so it may
// be deferred.
func (r Reservation[T]) Drop() {
	q := r.queue
	if q == nil {
		return
	}
	var woken wait.Wakers
	q.mu.Lock()
	if _, valid := q.tickets.Redeem(r.ticket); valid {
		q.reserved--
		q.room.Release(1, &woken)
		q.endIfDrained(&woken) // the receiver may be waiting only for this reservation
	}
	woken.UnlockAndWake(&q.mu, nil)
}

// A Reserve is the future that [Sender.Reserve] returns.
type Reserve[T any] struct {
	sender *Sender[T] // nil once ready or dropped
	claim  wait.Claim
}

// Poll implements [future.Future].
func (f *Reserve[T]) Poll(cx *future.Context) future.Poll[future.Result[Reservation[T]]] {
	if f.sender == nil {
		panic(finished)
	}
	q := f.sender.queue
	switch q.begin(cx, &q.room, &f.claim, &f.sender.closed) {
	case wait.Unavailable:
		return future.Pending[future.Result[Reservation[T]]]()
	case wait.Closed:
		f.sender = nil
		return ready(Reservation[T]{}, ErrClosed)
	}
	defer q.mu.Unlock()
	f.sender = nil
	return ready(q.reservation(wait.Acquired), nil)
}

// Drop gives up the future's place in the queue.
func (f *Reserve[T]) Drop() {
	if tx := take(&f.sender); tx != nil {
		tx.queue.cancel(&tx.queue.room, &f.claim)
	}
}
