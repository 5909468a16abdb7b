// The bug of the book's page on debugging, without and with prints.
package waker

//edo:wrong 3.10 unlocks-early "a wake was lost"
func (c *Channel[T]) pollRecv(cx *future.Context) future.Poll[T] {
	c.mu.Lock()
	v, ok := c.buffer.Pop()
	if !ok {
		c.mu.Unlock()
		c.receiver = cx.Waker()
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

//edo:wrong 3.10 unlocks-early-and-prints ">> waits, with 1 in the buffer"
func (c *Channel[T]) pollRecv(cx *future.Context) future.Poll[T] {
	c.mu.Lock()
	v, ok := c.buffer.Pop()
	if !ok {
		c.mu.Unlock()
		c.receiver = cx.Waker()
		fmt.Println("waits, with", c.buffer.Len(), "in the buffer")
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
