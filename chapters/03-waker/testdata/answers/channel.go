package waker

//edo:wrong 3.9 wakes-under-the-lock "called with the lock held"
func (c *Channel[T]) pollSend(cx *future.Context, v T) future.Poll[struct{}] {
	c.mu.Lock()
	if c.buffer.Len() >= c.capacity {
		if !slices.Contains(c.senders, cx.Waker()) {
			c.senders = append(c.senders, cx.Waker())
		}
		c.mu.Unlock()
		return future.Pending[struct{}]()
	}
	defer c.mu.Unlock()
	c.buffer.Push(v)
	if c.receiver != nil {
		cx.Wake(c.receiver)
		c.receiver = nil
	}
	return future.Ready(struct{}{})
}

//edo:wrong 3.9 wakes-a-nil-receiver "no receiver was waiting"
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
	cx.Wake(receiver)
	return future.Ready(struct{}{})
}

//edo:wrong 3.9 lists-every-poll "listed again"
func (c *Channel[T]) pollSend(cx *future.Context, v T) future.Poll[struct{}] {
	c.mu.Lock()
	if c.buffer.Len() >= c.capacity {
		c.senders = append(c.senders, cx.Waker())
		c.mu.Unlock()
		return future.Pending[struct{}]()
	}
	c.buffer.Push(v)
	w := c.receiver
	c.receiver = nil
	c.mu.Unlock()
	if w != nil {
		cx.Wake(w)
	}
	return future.Ready(struct{}{})
}

//edo:wrong 3.9 one-sender-only "nobody holds its waker"
func (c *Channel[T]) pollSend(cx *future.Context, v T) future.Poll[struct{}] {
	c.mu.Lock()
	if c.buffer.Len() >= c.capacity {
		c.senders = []future.Waker{cx.Waker()}
		c.mu.Unlock()
		return future.Pending[struct{}]()
	}
	c.buffer.Push(v)
	w := c.receiver
	c.receiver = nil
	c.mu.Unlock()
	if w != nil {
		cx.Wake(w)
	}
	return future.Ready(struct{}{})
}

//edo:wrong 3.9 unlocks-before-listing "The wake was lost"
func (c *Channel[T]) pollSend(cx *future.Context, v T) future.Poll[struct{}] {
	c.mu.Lock()
	if c.buffer.Len() >= c.capacity {
		c.mu.Unlock()
		c.mu.Lock()
		if !slices.Contains(c.senders, cx.Waker()) {
			c.senders = append(c.senders, cx.Waker())
		}
		c.mu.Unlock()
		return future.Pending[struct{}]()
	}
	c.buffer.Push(v)
	w := c.receiver
	c.receiver = nil
	c.mu.Unlock()
	if w != nil {
		cx.Wake(w)
	}
	return future.Ready(struct{}{})
}

//edo:right 3.9 deferred-wake
func (c *Channel[T]) pollSend(cx *future.Context, v T) future.Poll[struct{}] {
	var w future.Waker
	defer func() {
		if w != nil {
			cx.Wake(w)
		}
	}()
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.buffer.Len() < c.capacity {
		c.buffer.Push(v)
		w, c.receiver = c.receiver, nil
		return future.Ready(struct{}{})
	}
	if !slices.Contains(c.senders, cx.Waker()) {
		c.senders = append(c.senders, cx.Waker())
	}
	return future.Pending[struct{}]()
}

//edo:wrong 3.10 wakes-one-sender "Wake them all"
func (c *Channel[T]) pollRecv(cx *future.Context) future.Poll[T] {
	c.mu.Lock()
	v, ok := c.buffer.Pop()
	if !ok {
		c.receiver = cx.Waker()
		c.mu.Unlock()
		return future.Pending[T]()
	}
	n := min(1, len(c.senders))
	senders := c.senders[:n]
	c.senders = c.senders[n:]
	c.mu.Unlock()
	for _, w := range senders {
		cx.Wake(w)
	}
	return future.Ready(v)
}

//edo:wrong 3.10 reuses-the-array "share its array"
func (c *Channel[T]) pollRecv(cx *future.Context) future.Poll[T] {
	c.mu.Lock()
	v, ok := c.buffer.Pop()
	if !ok {
		c.receiver = cx.Waker()
		c.mu.Unlock()
		return future.Pending[T]()
	}
	senders := c.senders
	c.senders = c.senders[:0]
	c.mu.Unlock()
	for _, w := range senders {
		cx.Wake(w)
	}
	return future.Ready(v)
}

//edo:wrong 3.10 leaves-no-waker "nobody holds its waker"
func (c *Channel[T]) pollRecv(cx *future.Context) future.Poll[T] {
	c.mu.Lock()
	v, ok := c.buffer.Pop()
	if !ok {
		c.mu.Unlock()
		return future.Pending[T]()
	}
	senders := c.senders
	c.senders = nil
	c.mu.Unlock()
	for _, w := range senders {
		cx.Wake(w)
	}
	return future.Ready(v)
}

//edo:wrong 3.10 keeps-the-first-waker "nobody holds its waker"
func (c *Channel[T]) pollRecv(cx *future.Context) future.Poll[T] {
	c.mu.Lock()
	v, ok := c.buffer.Pop()
	if !ok {
		if c.receiver == nil {
			c.receiver = cx.Waker()
		}
		c.mu.Unlock()
		return future.Pending[T]()
	}
	senders := c.senders
	c.senders = nil
	c.mu.Unlock()
	for _, w := range senders {
		cx.Wake(w)
	}
	return future.Ready(v)
}

//edo:wrong 3.10 unlocks-before-registering "a wake was lost"
func (c *Channel[T]) pollRecv(cx *future.Context) future.Poll[T] {
	c.mu.Lock()
	v, ok := c.buffer.Pop()
	if !ok {
		c.mu.Unlock()
		c.mu.Lock()
		c.receiver = cx.Waker()
		c.mu.Unlock()
		return future.Pending[T]()
	}
	senders := c.senders
	c.senders = nil
	c.mu.Unlock()
	for _, w := range senders {
		cx.Wake(w)
	}
	return future.Ready(v)
}

//edo:wrong 3.10 wakes-under-the-lock "called with the lock held"
func (c *Channel[T]) pollRecv(cx *future.Context) future.Poll[T] {
	c.mu.Lock()
	v, ok := c.buffer.Pop()
	if !ok {
		c.receiver = cx.Waker()
		c.mu.Unlock()
		return future.Pending[T]()
	}
	defer c.mu.Unlock()
	for _, w := range c.senders {
		cx.Wake(w)
	}
	c.senders = nil
	return future.Ready(v)
}

//edo:right 3.10 copies-the-list
func (c *Channel[T]) pollRecv(cx *future.Context) future.Poll[T] {
	c.mu.Lock()
	v, ok := c.buffer.Pop()
	if !ok {
		c.receiver = cx.Waker()
		c.mu.Unlock()
		return future.Pending[T]()
	}
	senders := slices.Clone(c.senders)
	clear(c.senders)
	c.senders = c.senders[:0]
	c.mu.Unlock()
	for _, w := range senders {
		cx.Wake(w)
	}
	return future.Ready(v)
}

//edo:right 3.10 wakes-only-if-it-was-full
func (c *Channel[T]) pollRecv(cx *future.Context) future.Poll[T] {
	var senders []future.Waker
	c.mu.Lock()
	switch c.buffer.Len() {
	case 0:
		c.receiver = cx.Waker()
	case c.capacity:
		senders, c.senders = c.senders, nil
	}
	v, ok := c.buffer.Pop()
	c.mu.Unlock()
	if !ok {
		return future.Pending[T]()
	}
	for _, w := range senders {
		cx.Wake(w)
	}
	return future.Ready(v)
}

//edo:wrong 3.10 wakes-only-when-empty "a waiting sender was not woken"
func (c *Channel[T]) pollRecv(cx *future.Context) future.Poll[T] {
	c.mu.Lock()
	v, ok := c.buffer.Pop()
	if !ok {
		c.receiver = cx.Waker()
		c.mu.Unlock()
		return future.Pending[T]()
	}
	var senders []future.Waker
	if c.buffer.Len() == 0 {
		senders, c.senders = c.senders, nil
	}
	c.mu.Unlock()
	for _, w := range senders {
		cx.Wake(w)
	}
	return future.Ready(v)
}

//edo:wrong 3.10 reuses-the-array-newest-first "share its array"
func (c *Channel[T]) pollRecv(cx *future.Context) future.Poll[T] {
	c.mu.Lock()
	v, ok := c.buffer.Pop()
	if !ok {
		c.receiver = cx.Waker()
		c.mu.Unlock()
		return future.Pending[T]()
	}
	senders := c.senders
	c.senders = c.senders[:0]
	c.mu.Unlock()
	for _, w := range slices.Backward(senders) {
		cx.Wake(w)
	}
	return future.Ready(v)
}

//edo:right 3.10 newest-first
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
	for _, w := range slices.Backward(senders) {
		cx.Wake(w)
	}
	return future.Ready(v)
}

//edo:wrong 3.9 takes-the-receiver-after-unlocking "while another thread held mu"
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
	c.mu.Unlock()
	if receiver := c.receiver; receiver != nil {
		c.receiver = nil
		cx.Wake(receiver)
	}
	return future.Ready(struct{}{})
}

//edo:wrong 3.9 forgets-the-receiver-after-the-wake "before the wake, not after"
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
	c.mu.Unlock()
	if receiver != nil {
		cx.Wake(receiver)
		c.mu.Lock()
		c.receiver = nil
		c.mu.Unlock()
	}
	return future.Ready(struct{}{})
}

//edo:wrong 3.10 takes-the-senders-after-unlocking "while another thread held mu"
func (c *Channel[T]) pollRecv(cx *future.Context) future.Poll[T] {
	c.mu.Lock()
	v, ok := c.buffer.Pop()
	if !ok {
		c.receiver = cx.Waker()
		c.mu.Unlock()
		return future.Pending[T]()
	}
	c.mu.Unlock()
	senders := c.senders
	c.senders = nil
	for _, sender := range senders {
		cx.Wake(sender)
	}
	return future.Ready(v)
}
