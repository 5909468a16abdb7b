package executor

// This file lets the demo's replay look inside. No step uses it.

// All returns the items, oldest first. It sends them once around the queue, so
// that it works however the queue is written.
func (q *Queue[T]) All() []T {
	all := make([]T, q.Len())
	for i := range all {
		all[i], _ = q.Pop()
		q.Push(all[i])
	}
	return all
}

// Queued returns the tasks in the run queue, from front to back.
func (e *Executor) Queued() []*Task { return e.queue.All() }
