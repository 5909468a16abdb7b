package executor

//edo:wrong 2.2 spins-to-the-end "exactly once"
func NewTask[T any](f future.Future[T], finish func(T)) *Task {
	return &Task{poll: func(cx *future.Context) bool {
		future.Spin(f)
		return true
	}}
}

//edo:wrong 2.2 finishes-every-time "finish was called while the future was Pending"
func NewTask[T any](f future.Future[T], finish func(T)) *Task {
	return &Task{poll: func(cx *future.Context) bool {
		v, ready := f.Poll(cx).Get()
		finish(v)
		return ready
	}}
}

//edo:wrong 2.3 pending-to-the-front "or they starve"
func (e *Executor) RunNext() bool {
	task, ok := e.queue.Pop()
	if ok && !task.poll(future.NewContext(future.NoWaker{})) {
		e.queue.items = slices.Insert(e.queue.items, 0, task)
	}
	return ok
}

//edo:wrong 2.3 never-requeues "is never polled again"
func (e *Executor) RunNext() bool {
	task, ok := e.queue.Pop()
	if ok {
		task.poll(future.NewContext(future.NoWaker{}))
	}
	return ok
}

//edo:wrong 2.3 always-requeues "polled again after it returned Ready"
func (e *Executor) RunNext() bool {
	task, ok := e.queue.Pop()
	if ok {
		task.poll(future.NewContext(future.NoWaker{}))
		e.queue.Push(task)
	}
	return ok
}

//edo:wrong 2.4 no-wake "did not wake its waker"
func (h *JoinHandle[T]) Poll(cx *future.Context) future.Poll[T] {
	if h.finished {
		return future.Ready(h.value)
	}
	return future.Pending[T]()
}

//edo:wrong 2.4 always-wakes "also woke the waker"
func (h *JoinHandle[T]) Poll(cx *future.Context) future.Poll[T] {
	cx.Waker().Wake()
	if h.finished {
		return future.Ready(h.value)
	}
	return future.Pending[T]()
}

//edo:wrong 2.5 never-marks-finished "its handle is still Pending"
func Spawn[T any](e *Executor, f future.Future[T]) *JoinHandle[T] {
	handle := new(JoinHandle[T])
	e.queue.Push(NewTask(f, func(v T) { handle.value = v }))
	return handle
}

//edo:wrong 2.5 runs-at-once "Spawn polled the future"
func Spawn[T any](e *Executor, f future.Future[T]) *JoinHandle[T] {
	return &JoinHandle[T]{value: future.Spin(f), finished: true}
}

//edo:right 2.5 with-a-method
func Spawn[T any](e *Executor, f future.Future[T]) *JoinHandle[T] {
	var handle JoinHandle[T]
	e.queue.Push(NewTask(f, handle.fill))
	return &handle
}

func (h *JoinHandle[T]) fill(v T) { *h = JoinHandle[T]{v, true} }

//edo:wrong 2.6 only-spins "must take its turn in the queue"
func BlockOn[T any](e *Executor, f future.Future[T]) T { return future.Spin(f) }

//edo:wrong 2.6 drains-the-queue "went on polling"
func BlockOn[T any](e *Executor, f future.Future[T]) T {
	handle := Spawn(e, f)
	for e.RunNext() {
	}
	return handle.value
}

//edo:right 2.6 polls-the-handle
func BlockOn[T any](e *Executor, f future.Future[T]) T {
	handle := Spawn(e, f)
	return future.Spin(future.Func[T](func(cx *future.Context) future.Poll[T] {
		e.RunNext()
		return handle.Poll(cx)
	}))
}

//edo:wrong 2.6 polls-between-turns "one turn in each lap"
func BlockOn[T any](e *Executor, f future.Future[T]) T {
	for {
		e.RunNext()
		if v, ready := f.Poll(future.NewContext(future.NoWaker{})).Get(); ready {
			return v
		}
	}
}

//edo:right 2.6 polls-after-each-lap
func BlockOn[T any](e *Executor, f future.Future[T]) T {
	return future.Spin(future.Func[T](func(cx *future.Context) future.Poll[T] {
		for range e.queue.Len() {
			e.RunNext()
		}
		return f.Poll(cx)
	}))
}

//edo:right 2.6 with-a-task-of-its-own
func BlockOn[T any](e *Executor, f future.Future[T]) T {
	var value *T
	e.queue.Push(NewTask(f, func(v T) { value = &v }))
	for value == nil {
		e.RunNext()
	}
	return *value
}

//edo:wrong 2.2 a-context-of-its-own "Pass on cx itself"
func NewTask[T any](f future.Future[T], finish func(T)) *Task {
	return &Task{poll: func(cx *future.Context) bool {
		v, ready := f.Poll(future.NewContext(cx.Waker())).Get()
		if ready {
			finish(v)
		}
		return ready
	}}
}

//edo:right 2.3 pops-afterwards-and-queues-a-copy
func (e *Executor) RunNext() bool {
	if e.queue.Len() == 0 {
		return false
	}
	task := e.queue.items[0]
	finished := task.poll(future.NewContext(future.NoWaker{}))
	e.queue.Pop()
	if !finished {
		e.queue.Push(&Task{poll: task.poll})
	}
	return true
}
