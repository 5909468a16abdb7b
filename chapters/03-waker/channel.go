package waker

import (
	"slices"

	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
	"github.com/edo/edo/internal/kit/sync"
)

// A Channel carries values in order from any number of tasks to one. It holds
// a limited number, so a sender that runs ahead has to wait.
//
// A task looks at the buffer and leaves its waker without releasing mu, so no
// wake can come between the two. Wakers are called after mu is released.
type Channel[T any] struct {
	capacity int

	mu       sync.Mutex // guards the fields below
	buffer   executor.Queue[T]
	receiver future.Waker   // waiting for a value, or nil
	senders  []future.Waker // waiting for room
}

// NewChannel returns a channel that holds up to capacity values, at least one.
func NewChannel[T any](capacity int) *Channel[T] {
	if capacity < 1 {
		panic("waker.NewChannel: the capacity must be at least 1")
	}
	return &Channel[T]{capacity: capacity}
}

// Send returns a future that puts v in the channel as soon as there is room.
func (c *Channel[T]) Send(v T) future.Future[struct{}] {
	return future.Func[struct{}](func(cx *future.Context) future.Poll[struct{}] {
		return c.pollSend(cx, v)
	})
}

// Recv returns the future of the oldest value in the channel.
func (c *Channel[T]) Recv() future.Future[T] { return future.Func[T](c.pollRecv) }

// pollSend adds v to the buffer if there is room, takes the waiting receiver
// out, if there is one, wakes it with cx.Wake, and returns Ready. If the buffer
// is full it adds cx's waker to the senders, unless it is already among them,
// and returns Pending. It never wakes anybody while it holds the lock.
//
//edo:step 3.9
func (c *Channel[T]) pollSend(cx *future.Context, v T) future.Poll[struct{}] {
	c.mu.Lock()
	if c.buffer.Len() == c.capacity {
		if !slices.Contains(c.senders, cx.Waker()) {
			c.senders = append(c.senders, cx.Waker())
		}
		c.mu.Unlock()
		return future.Pending[struct{}]()
	}
	c.buffer.Push(v)
	receiver := c.receiver
	c.receiver = nil
	c.mu.Unlock()

	if receiver != nil {
		cx.Wake(receiver)
	}
	return future.Ready(struct{}{})
}

// pollRecv takes the oldest value, takes all the waiting senders out, wakes
// each with cx.Wake, and returns Ready. It wakes them all because any one of
// them might have given up, and then the room would go unused. If the buffer is
// empty it makes cx's waker the receiver, in place of any other, and returns
// Pending. It never wakes anybody while it holds the lock.
//
//edo:step 3.10
func (c *Channel[T]) pollRecv(cx *future.Context) future.Poll[T] {
	c.mu.Lock()
	v, ok := c.buffer.Pop()
	if !ok {
		c.receiver = cx.Waker()
		c.mu.Unlock()
		return future.Pending[T]()
	}
	senders := c.senders
	c.senders = nil
	c.mu.Unlock()

	for _, sender := range senders {
		cx.Wake(sender)
	}
	return future.Ready(v)
}
