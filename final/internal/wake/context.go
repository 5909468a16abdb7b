package wake

import "github.com/edo/edo/final/internal/observe"

// A Context says whom a leaf must wake, how much it may still do, and where it is
// running. It is the first part of a task.Context.
type Context struct {
	Waker  *Waker        // of the task that is being polled
	Budget int           // how many more operations this poll may complete
	Waits  observe.Waits // what the leaves have found that they must wait on

	Collisions int // how often a leaf has found its channel locked by another worker

	Running *Waker // the running task's own waker; under tracing, Waker only leads to it
	Yielded bool   // the running task has woken itself

	Worker   int             // the worker's index; 0 if there is none
	Runtime  *Context        // names the runtime: the same in all its contexts; nil if there is none
	Observer *observe.Thread // nil unless this is a traced worker or blocking thread
}

// Thread returns cx.Observer. The context may be nil.
func (cx *Context) Thread() *observe.Thread {
	if cx == nil {
		return nil
	}
	return cx.Observer
}

// Charge takes one unit of the budget. If there is none it wakes the task, which
// must return Pending, and so goes to the back of the queue.
func (cx *Context) Charge() bool {
	if cx.Budget <= 0 {
		cx.Waker.Wake(cx)
		return false
	}
	cx.Budget--
	return true
}

// Refund returns the unit taken for an operation that has to wait after all.
func (cx *Context) Refund() { cx.Budget++ }

// Wait is Refund for a leaf that can say what it waits on.
func (cx *Context) Wait(on observe.Waits) {
	cx.Refund()
	cx.Waits |= on
}
