package future

import (
	"github.com/edo/edo/final/internal/observe"
	"github.com/edo/edo/final/internal/task"
	"github.com/edo/edo/final/internal/wake"
)

type (
	seal   = task.Seal
	public = task.Public
	sealed = task.Scope
)

// A Scope says where a call is made from: a *[Co] in an async body, a *[Context]
// in a Poll method, or a *final.Runtime anywhere else. A function that takes a
// Scope never suspends.
type Scope interface{ sealed }

// A Context is what a future is given for one poll. It must not be kept, or used
// from another goroutine: keep its [Waker] instead.
type Context public

// Waker returns the waker of the task that is being polled.
func (cx *Context) Waker() Waker {
	in := task.Of(cx)
	in.Waits |= observe.OnWaker
	return Waker{in.Waker}
}

// Wake wakes w from inside a task. Unlike w.Wake, it keeps the woken task on
// this worker, where it usually runs next.
func (cx *Context) Wake(w Waker) { w.wake(task.Of(cx).Base()) }

// Charge takes one unit of the task's budget, and reports whether there was one.
// If not, the task has been woken already, and the caller must return Pending
// without trying its operation.
//
// A future that might be ready again and again should call Charge first, so that
// a loop on it cannot starve other tasks. The runtime's own futures all do.
func (cx *Context) Charge() bool { return task.Of(cx).Charge() }

// Refund undoes a successful Charge. Call it before returning Pending: waiting
// is free.
func (cx *Context) Refund() { task.Of(cx).Refund() }

// A Waker asks for one task to be polled again. Wakers are equal if they wake
// the same task. The zero Waker wakes nothing.
type Waker struct{ waker *wake.Waker }

// Wake is safe from any goroutine at any time, and never blocks. Wakes that come
// before the next poll merge into one, and those after the last do nothing.
func (w Waker) Wake() { w.wake(nil) }

// WakeFrom is [Context.Wake] for a caller that has any kind of Scope. With a nil
// Scope it is [Waker.Wake].
func (w Waker) WakeFrom(s Scope) {
	if s == nil {
		w.Wake()
	} else {
		w.wake(task.Of(s).Base())
	}
}

func (w Waker) wake(from *wake.Context) {
	if w.waker != nil {
		w.waker.Wake(from)
	}
}
