package stopping

//edo:wrong stopping.2 close-forgets-senders "a waiting sender still sleeps"
func (c *Channel[T]) Close() {
	c.mu.Lock()
	c.closed = true
	c.mu.Unlock()
	c.receiver.Wake(nil)
}

//edo:wrong stopping.2 waker-stays "keeps something of each"
func (f *sendFuture[T]) Drop() {
	if f.owned {
		f.owned = false
		DropValue(f.value)
	}
}

//edo:wrong stopping.2 wake-one-sender "A sender sleeps while there is room"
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
	var one []future.Waker
	for f, w := range c.senders {
		delete(c.senders, f)
		one = append(one, w)
		break
	}
	c.mu.Unlock()
	wakeAll(cx, one)
	return future.Ready(future.Result[T]{Value: v})
}

//edo:wrong stopping.2 empty-then-close "A value was lost"
func (c *Channel[T]) Drop() {
	c.mu.Lock()
	unread := c.buffer
	c.buffer = executor.Queue[T]{}
	c.mu.Unlock()
	c.Close()
	for v, ok := unread.Pop(); ok; v, ok = unread.Pop() {
		DropValue(v)
	}
}

// Senders wait in line, and only the first is woken. One that leaves passes its wake on.
//
//edo:right stopping.2 senders-in-line
type Channel[T any] struct {
	mu       sync.Mutex
	capacity int
	values   []T
	closed   bool
	receiver future.Waker
	line     []*sendFuture[T]
}

type sendFuture[T any] struct {
	c     *Channel[T]
	value T
	over  bool
	waker future.Waker
}

func NewChannel[T any](capacity int) *Channel[T] {
	if capacity < 1 {
		panic("no room")
	}
	return &Channel[T]{capacity: capacity}
}

func (c *Channel[T]) Send(v T) future.Future[error] { return &sendFuture[T]{c: c, value: v} }

// unlock releases the lock, and wakes whoever can go on.
func (c *Channel[T]) unlock() {
	var wakers []future.Waker
	if c.receiver != nil && (c.closed || len(c.values) > 0) {
		wakers, c.receiver = append(wakers, c.receiver), nil
	}
	for i, f := range c.line {
		if f.waker != nil && (c.closed || i == 0 && len(c.values) < c.capacity) {
			wakers, f.waker = append(wakers, f.waker), nil
		}
	}
	c.mu.Unlock()
	wakeAll(nil, wakers)
}

func (f *sendFuture[T]) leave() {
	f.over = true
	f.c.line = slices.DeleteFunc(f.c.line, func(other *sendFuture[T]) bool { return other == f })
}

func (f *sendFuture[T]) Poll(cx *future.Context) future.Poll[error] {
	c := f.c
	c.mu.Lock()
	if c.closed {
		c.unlock()
		f.Drop()
		return future.Ready(ErrClosed)
	}
	defer c.unlock()
	if !slices.Contains(c.line, f) {
		c.line = append(c.line, f)
	}
	if c.line[0] != f || len(c.values) == c.capacity {
		f.waker = cx.Waker()
		return future.Pending[error]()
	}
	c.values = append(c.values, f.value)
	f.leave()
	return future.Ready[error](nil)
}

func (f *sendFuture[T]) Drop() {
	if !f.over {
		f.c.mu.Lock()
		f.leave()
		f.c.unlock()
		DropValue(f.value)
	}
}

func (c *Channel[T]) pollRecv(cx *future.Context) future.Poll[future.Result[T]] {
	c.mu.Lock()
	defer c.unlock()
	if len(c.values) > 0 {
		v := c.values[0]
		c.values = c.values[1:]
		return future.Ready(future.Result[T]{Value: v})
	}
	if c.closed {
		return future.Ready(future.Result[T]{Err: ErrClosed})
	}
	c.receiver = cx.Waker()
	return future.Pending[future.Result[T]]()
}

func (c *Channel[T]) Close() {
	c.mu.Lock()
	c.closed = true
	c.unlock()
}

func (c *Channel[T]) Drop() {
	c.mu.Lock()
	unread := c.values
	c.closed, c.values = true, nil
	c.unlock()
	for _, v := range unread {
		DropValue(v)
	}
}
