package stopping

import (
	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
	waker "github.com/edo/edo/chapters/03-waker"
	"github.com/edo/edo/internal/kit/sync"
)

// A Channel carries values in order, from any number of tasks to one receiver at
// a time. Any thread may call its methods.
//
// Every value that is given to Send is received or is dropped, with DropValue:
// exactly one of the two, exactly once. A value in the channel stays there until
// a Recv gives it or the channel is dropped.
//
//edo:step stopping.2
type Channel[T any] struct {
	capacity int
	receiver waker.Slot // filled before the look at buffer, and woken after a change

	mu      sync.Mutex // guards the fields below
	buffer  executor.Queue[T]
	closed  bool
	senders waitList[*sendFuture[T]] // all woken together, since any may give up
}

// NewChannel returns a channel that holds up to capacity values. It panics if
// capacity is less than 1.
//
//edo:step stopping.2
func NewChannel[T any](capacity int) *Channel[T] {
	if capacity < 1 {
		panic("stopping.NewChannel: the capacity must be at least 1")
	}
	return &Channel[T]{capacity: capacity, senders: waitList[*sendFuture[T]]{}}
}

// Send returns a future that waits for room, puts v in the channel, and gives nil.
// If the channel is closed first, v is dropped, and it gives ErrClosed. If the
// future is dropped first, v is dropped too.
//
// A dropped Send leaves nothing behind in the channel, and never leaves another
// sender asleep while there is room.
//
//edo:step stopping.2
func (c *Channel[T]) Send(v T) future.Future[error] {
	return &sendFuture[T]{channel: c, value: v, owned: true}
}

type sendFuture[T any] struct {
	channel *Channel[T]
	value   T
	owned   bool // value is neither in the channel nor dropped
}

func (f *sendFuture[T]) Poll(cx *future.Context) future.Poll[error] {
	c := f.channel
	c.mu.Lock()
	switch {
	case c.closed:
		c.mu.Unlock()
		f.Drop()
		return future.Ready(ErrClosed)
	case c.buffer.Len() == c.capacity:
		c.senders[f] = cx.Waker()
		c.mu.Unlock()
		return future.Pending[error]()
	}
	c.buffer.Push(f.value)
	c.mu.Unlock()

	f.owned = false
	c.receiver.Wake(cx)
	return future.Ready[error](nil)
}

func (f *sendFuture[T]) Drop() {
	if !f.owned {
		return
	}
	f.owned = false
	f.channel.mu.Lock()
	delete(f.channel.senders, f)
	f.channel.mu.Unlock()
	DropValue(f.value)
}

// Recv returns the future of the oldest value. It gives ErrClosed when the channel
// is both closed and empty. Dropping it loses no value.
//
//edo:step stopping.2
func (c *Channel[T]) Recv() future.Future[future.Result[T]] {
	return future.Func[future.Result[T]](c.pollRecv)
}

func (c *Channel[T]) pollRecv(cx *future.Context) future.Poll[future.Result[T]] {
	c.receiver.Register(cx.Waker())
	c.mu.Lock()
	v, ok := c.buffer.Pop()
	if !ok {
		defer c.mu.Unlock()
		if c.closed {
			return future.Ready(future.Result[T]{Err: ErrClosed})
		}
		return future.Pending[future.Result[T]]()
	}
	senders := c.senders.take()
	c.mu.Unlock()

	wakeAll(cx, senders)
	return future.Ready(future.Result[T]{Value: v})
}

// Close says that no more values will be sent. Every Send that has not put its
// value in the channel fails, whether it is waiting or comes later. The values in
// the channel can still be received. Closing twice is harmless.
//
//edo:step stopping.2
func (c *Channel[T]) Close() {
	c.mu.Lock()
	c.closed = true
	senders := c.senders.take()
	c.mu.Unlock()

	wakeAll(nil, senders)
	c.receiver.Wake(nil)
}

// Drop says that no more values will be received. It closes the channel, and
// drops the values in it. Dropping twice is harmless.
//
//edo:step stopping.2
func (c *Channel[T]) Drop() {
	c.Close() // first, so that no value comes in after the buffer is emptied
	c.mu.Lock()
	unread := c.buffer
	c.buffer = executor.Queue[T]{}
	c.mu.Unlock()

	for v, ok := unread.Pop(); ok; v, ok = unread.Pop() {
		DropValue(v)
	}
}
