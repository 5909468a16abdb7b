package channel

import (
	"sync"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/batch"
	"github.com/edo/edo/final/internal/fifo"
	"github.com/edo/edo/final/internal/wait"
)

// A Broadcast gives each value to all of its subscribers. Sending never waits: a
// subscriber that falls too far behind misses values, and is told so. Make one with
// [NewBroadcast].
type Broadcast[T any] struct {
	mu          sync.Mutex
	capacity    int
	kept        fifo.Queue[posting[T]] // the latest values that somebody has not read yet
	first       uint64                 // the position of kept's front among all values ever kept
	subscribers int
	audience    presence // gone while subscribers is 0
	closed      bool
	waiting     wait.List[struct{}]
}

type posting[T any] struct {
	value  T
	unread int // how many subscribers have not read it
}

// NewBroadcast returns a broadcast whose subscribers may fall capacity values
// behind. It panics if capacity is less than 1.
func NewBroadcast[T any](capacity int) *Broadcast[T] {
	mustHaveRoom(capacity)
	return &Broadcast[T]{capacity: capacity, audience: presence{gone: true}}
}

// Send offers v to the present subscribers, and returns how many there are. It
// fails only with [ErrClosed]. The scope s may be nil.
func (b *Broadcast[T]) Send(s future.Scope, v T) (subscribers int, err error) {
	var woken wait.Wakers
	b.mu.Lock()
	defer woken.UnlockAndWake(&b.mu, s)
	if b.closed {
		return 0, ErrClosed
	}
	if b.subscribers > 0 {
		if b.kept.Len() == b.capacity {
			b.forgetOldest()
		}
		b.kept.Push(posting[T]{v, b.subscribers})
		b.waiting.WakeAll(&woken)
	}
	return b.subscribers, nil
}

// Subscribe returns a subscription to the values that are sent from now on.
func (b *Broadcast[T]) Subscribe() *Subscription[T] {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.subscribers++
	b.audience.gone = false
	return &Subscription[T]{broadcast: b, next: b.end()}
}

// Subscribers returns how many subscriptions are not closed.
func (b *Broadcast[T]) Subscribers() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.subscribers
}

// Close ends the broadcast. Subscribers get [ErrClosed] after the values that they
// have not read yet. Closing again does nothing.
func (b *Broadcast[T]) Close() {
	var woken wait.Wakers
	b.mu.Lock()
	b.closed = true
	b.waiting.WakeAll(&woken)
	woken.UnlockAndWake(&b.mu, nil)
}

func (b *Broadcast[T]) end() uint64 { return b.first + uint64(b.kept.Len()) }

func (b *Broadcast[T]) forgetOldest() {
	b.kept.Pop()
	b.first++
}

// read returns the value at a position, for one subscriber. Each reads in order, so
// a value that all have read is the oldest.
func (b *Broadcast[T]) read(position uint64) T {
	p := b.kept.At(int(position - b.first))
	v := p.value
	if p.unread--; p.unread == 0 {
		b.forgetOldest()
	}
	return v
}

// A Subscription is one reader's position in a [Broadcast].
type Subscription[T any] struct {
	broadcast *Broadcast[T] // its mutex guards the other fields
	next      uint64
	closed    bool
	waiting   int // futures that have been polled, and are not ready or dropped

	recvs batch.Of[BroadcastRecv[T]] // needs no lock
}

// Recv returns a future for the next value. It fails with a *[LagError] if that
// value is gone, and with [ErrClosed] at the end.
//
// Dropping it loses no value.
func (sub *Subscription[T]) Recv() *BroadcastRecv[T] {
	f := sub.batch().New()
	f.sub = sub
	return f
}

// batch allows for a nil Subscription in a branch that is left out.
func (sub *Subscription[T]) batch() *batch.Of[BroadcastRecv[T]] {
	if sub == nil {
		return new(batch.Of[BroadcastRecv[T]])
	}
	return &sub.recvs
}

// TryRecv is Recv that fails with [ErrEmpty] where that would wait.
func (sub *Subscription[T]) TryRecv() (T, error) {
	sub.broadcast.mu.Lock()
	defer sub.broadcast.mu.Unlock()
	result, ok := sub.advance()
	if !ok {
		result.Err = ErrEmpty
	}
	return result.Value, result.Err
}

// Close unsubscribes, and gives up the values not yet read. Closing again does
// nothing.
func (sub *Subscription[T]) Close() {
	var woken wait.Wakers
	b := sub.broadcast
	b.mu.Lock()
	defer woken.UnlockAndWake(&b.mu, nil)
	if sub.closed {
		return
	}
	sub.closed = true
	if b.subscribers--; b.subscribers == 0 {
		b.audience.leave(&woken)
	}
	for position := max(sub.next, b.first); position < b.end(); position++ {
		b.read(position)
	}
	if sub.waiting > 0 { // rare, so waking the other subscribers too costs little
		b.waiting.WakeAll(&woken)
	}
}

// Drop closes a subscription that nobody took.
func (sub *Subscription[T]) Drop() { sub.Close() }

// advance returns what the subscriber is to be told next, if there is anything.
func (sub *Subscription[T]) advance() (result future.Result[T], ok bool) {
	switch b := sub.broadcast; {
	case sub.closed:
		result.Err = ErrClosed
	case sub.next < b.first:
		result.Err = &LagError{Missed: b.first - sub.next}
		sub.next = b.first
	case sub.next < b.end():
		result.Value = b.read(sub.next)
		sub.next++
	case b.closed:
		result.Err = ErrClosed
	default:
		return result, false
	}
	return result, true
}

// A BroadcastRecv is the future that [Subscription.Recv] returns.
type BroadcastRecv[T any] struct {
	sub     *Subscription[T] // nil once ready or dropped
	counted bool             // in sub.waiting
	waiter  wait.Waiter[struct{}]
}

// Poll implements [future.Future].
func (f *BroadcastRecv[T]) Poll(cx *future.Context) future.Poll[future.Result[T]] {
	if f.sub == nil {
		panic(finished)
	}
	if !cx.Charge() {
		return future.Pending[future.Result[T]]()
	}
	b := f.sub.broadcast
	b.mu.Lock()
	defer b.mu.Unlock()
	if result, ok := f.sub.advance(); ok {
		f.finish()
		return future.Ready(result)
	}
	if !f.counted {
		f.counted = true
		f.sub.waiting++
	}
	b.waiting.Wait(cx, &f.waiter)
	return wait.Pending[future.Result[T]](cx, wait.OnReceive)
}

// Drop stops waiting.
func (f *BroadcastRecv[T]) Drop() {
	if f.sub != nil {
		b := f.sub.broadcast
		b.mu.Lock()
		defer b.mu.Unlock()
		f.finish()
	}
}

func (f *BroadcastRecv[T]) finish() {
	sub := take(&f.sub)
	sub.broadcast.waiting.Remove(&f.waiter)
	if f.counted {
		sub.waiting--
	}
}
