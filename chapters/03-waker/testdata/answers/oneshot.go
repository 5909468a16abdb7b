package waker

//edo:wrong 3.7 check-then-register "The wake was lost"
func (o *Oneshot[T]) Poll(cx *future.Context) future.Poll[T] {
	if v := o.value.Load(); v != nil {
		return future.Ready(*v)
	}
	o.receiver.Register(cx.Waker())
	return future.Pending[T]()
}

//edo:wrong 3.7 wakes-then-stores "The wake was lost"
func (o *Oneshot[T]) Send(from *future.Context, v T) {
	o.receiver.Wake(from)
	o.value.Store(&v)
}

//edo:wrong 3.7 wakes-itself "That is spinning"
func (o *Oneshot[T]) Poll(cx *future.Context) future.Poll[T] {
	if v := o.value.Load(); v != nil {
		return future.Ready(*v)
	}
	cx.Waker().Wake()
	return future.Pending[T]()
}

//edo:right 3.7 checks-twice
func (o *Oneshot[T]) Poll(cx *future.Context) future.Poll[T] {
	if v := o.value.Load(); v != nil {
		return future.Ready(*v)
	}
	o.receiver.Register(cx.Waker())
	if v := o.value.Load(); v != nil {
		return future.Ready(*v)
	}
	return future.Pending[T]()
}

//edo:wrong 3.7 registers-once "The latest poll returned Pending"
func (o *Oneshot[T]) Poll(cx *future.Context) future.Poll[T] {
	if o.receiver.Peek() == nil {
		o.receiver.Register(cx.Waker())
	}
	if v := o.value.Load(); v != nil {
		return future.Ready(*v)
	}
	return future.Pending[T]()
}

//edo:right 3.7 under-a-lock
type Oneshot[T any] struct {
	mu       sync.Mutex
	value    atomic.Pointer[T]
	receiver Slot
}

func (o *Oneshot[T]) Send(from *future.Context, v T) {
	o.mu.Lock()
	o.value.Store(&v)
	o.mu.Unlock()
	o.receiver.Wake(from)
}

func (o *Oneshot[T]) Poll(cx *future.Context) future.Poll[T] {
	o.mu.Lock()
	defer o.mu.Unlock()
	if v := o.value.Load(); v != nil {
		return future.Ready(*v)
	}
	o.receiver.Register(cx.Waker())
	return future.Pending[T]()
}
