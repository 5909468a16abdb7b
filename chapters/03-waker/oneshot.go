package waker

import (
	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/atomic"
)

// A Oneshot carries one value, from any thread to one task. It is the future
// of that value. The zero Oneshot is ready to use.
type Oneshot[T any] struct {
	value    atomic.Pointer[T] // nil until Send
	receiver Slot
}

// Send makes v the value of o. A receiver that it wakes finds the value there, and
// from is passed on to its waker. Send is called once, and never waits.
//
//edo:step 3.7
func (o *Oneshot[T]) Send(from *future.Context, v T) {
	o.value.Store(&v)
	o.receiver.Wake(from)
}

// Poll returns Ready with the value if it has been sent. If it returns Pending,
// Send will wake the waker of this, the latest, poll, even if Send is running
// on another thread right now. Poll itself wakes nobody.
//
//edo:step 3.7
func (o *Oneshot[T]) Poll(cx *future.Context) future.Poll[T] {
	o.receiver.Register(cx.Waker()) // before the check: a Send that the check misses finds the waker
	if v := o.value.Load(); v != nil {
		return future.Ready(*v)
	}
	return future.Pending[T]()
}
