package executor

import future "github.com/edo/edo/chapters/01-future"

// An Executor gives its tasks turns, on the one goroutine that calls it. The
// zero Executor is ready to use.
type Executor struct {
	queue Queue[*Task]
}

// RunNext gives one poll to the task that has waited longest, and reports whether
// there was one. An unfinished task always gets another turn, so its waker is a
// future.NoWaker. That turn comes after every other task's, even its new children's.
//
//edo:step 2.3
func (e *Executor) RunNext() bool {
	task, ok := e.queue.Pop()
	if !ok {
		return false
	}
	if finished := task.poll(future.NewContext(future.NoWaker{})); !finished {
		e.queue.Push(task)
	}
	return true
}

// A JoinHandle is the future of a spawned task's value. The task runs whether
// or not anybody polls its handle.
type JoinHandle[T any] struct {
	value    T
	finished bool
}

// Poll is Ready with the task's value once there is one, and then wakes nobody.
// Until then it keeps the promise of Pending, with no help from the task.
//
//edo:step 2.4
func (h *JoinHandle[T]) Poll(cx *future.Context) future.Poll[T] {
	if h.finished {
		return future.Ready(h.value)
	}
	cx.Waker().Wake()
	return future.Pending[T]()
}

// Spawn makes f a task of e, and returns the future of its value. f's first poll
// comes in its turn, after those of the tasks that are already waiting. A running
// task may call Spawn.
//
//edo:step 2.5
func Spawn[T any](e *Executor, f future.Future[T]) *JoinHandle[T] {
	handle := new(JoinHandle[T])
	e.queue.Push(NewTask(f, func(v T) {
		handle.value, handle.finished = v, true
	}))
	return handle
}

// BlockOn returns f's value as soon as there is one. Until then f takes turns with
// e's other tasks, as the newest. Those that have not finished stay in the queue.
//
//edo:step 2.6
func BlockOn[T any](e *Executor, f future.Future[T]) T {
	handle := Spawn(e, f)
	for !handle.finished {
		e.RunNext()
	}
	return handle.value
}
