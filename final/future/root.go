package future

import "github.com/edo/edo/final/internal/task"

// A root is the task.Body of a task whose whole future is one Async. It is a
// short cut: the way through the join handle and the Async has four more calls,
// and after a switch of stack the processor predicts every return wrongly.
type root Co

// Root implements task.Rooter.
func (a *async[T]) Root(handle task.Body) task.Body {
	if a.co.handle != nil { // spawned twice: the usual way reports that
		return handle
	}
	a.co.handle = handle
	return (*root)(&a.co)
}

// Poll leaves the start of the body, and its value, to the usual way.
func (r *root) Poll(in *task.Context) (ready bool) {
	if co := (*Co)(r); co.live {
		defer co.leave(in, co.enter(in))
		if !co.coroutine.Resume() {
			return false
		}
		co.retire(in)
	}
	return r.handle.Poll(in)
}

func (r *root) Drop(in *task.Context) { r.handle.Drop(in) }
func (r *root) Discard()              { r.handle.Discard() }
