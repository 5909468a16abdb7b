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
// Its tasks may be on different threads, and a waker may run any code, even code
// that uses the channel. A waker that is left with it is woken once at most.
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

// pollSend is Ready if there was room for v, which is then in the buffer. The
// buffer never holds more than its capacity. No receiver is left waiting while
// there is a value, and its wake comes from cx.
//
// If pollSend is Pending, whoever next makes room finds cx's waker among the
// senders. Polling again with that waker takes no more memory.
//
//edo:step 3.9
func (c *Channel[T]) pollSend(cx *future.Context, v T) future.Poll[struct{}] {
	// The lock is held from the look until the waker is left, so no wake comes between.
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

// pollRecv is Ready with the oldest value, which leaves the channel. If there is
// none it is Pending, and the next send wakes the waker of the latest poll.
//
// Room never stays unused while a sender waits for it, although any sender may
// have given up, and may never poll again. A sender's wake comes from cx.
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

	for _, sender := range senders { // all, since any one of them may have given up
		cx.Wake(sender)
	}
	return future.Ready(v)
}
