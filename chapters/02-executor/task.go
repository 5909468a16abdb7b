package executor

import future "github.com/edo/edo/chapters/01-future"

// A Task is the root of a tree of futures, with the type of its value hidden,
// so that tasks of every kind fit in one queue.
type Task struct {
	poll func(cx *future.Context) (finished bool)
}

// NewTask returns a task for f, without polling it. One poll of the task is one
// poll of f, with the same cx. finish gets f's value once, in the poll in which
// the task finishes.
//
//edo:step 2.2
func NewTask[T any](f future.Future[T], finish func(T)) *Task {
	return &Task{poll: func(cx *future.Context) bool {
		v, ready := f.Poll(cx).Get()
		if ready {
			finish(v)
		}
		return ready
	}}
}
