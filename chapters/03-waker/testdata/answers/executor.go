package waker

//edo:wrong 3.4 unparks-first "looked at the queue too soon"
func (e *Executor) Schedule(t *Task, from *future.Context) {
	e.parker.Unpark()
	e.mu.Lock()
	e.queue.Push(t)
	e.mu.Unlock()
}

//edo:wrong 3.4 never-unparks "did not unpark"
func (e *Executor) Schedule(t *Task, from *future.Context) {
	e.mu.Lock()
	e.queue.Push(t)
	e.mu.Unlock()
}

//edo:wrong 3.4 no-lock "another thread held mu"
func (e *Executor) Schedule(t *Task, from *future.Context) {
	e.queue.Push(t)
	e.parker.Unpark()
}

//edo:right 3.4 unparks-under-the-lock
func (e *Executor) Schedule(t *Task, from *future.Context) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.queue.Push(t)
	e.parker.Unpark()
}

//edo:wrong 3.5 polls-under-the-lock "holds the lock during a poll"
func (e *Executor) RunNext() bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	t, ok := e.queue.Pop()
	if ok && t.Run(future.NewContext(future.NoWaker{})) {
		e.queue.Push(t)
	}
	return ok
}

//edo:wrong 3.5 ignores-again "put back in the queue"
func (e *Executor) RunNext() bool {
	e.mu.Lock()
	t, ok := e.queue.Pop()
	e.mu.Unlock()
	if !ok {
		return false
	}
	t.Run(future.NewContext(future.NoWaker{}))
	return true
}

//edo:wrong 3.5 wakes-instead-of-queueing "put back in the queue"
func (e *Executor) RunNext() bool {
	e.mu.Lock()
	t, ok := e.queue.Pop()
	e.mu.Unlock()
	if !ok {
		return false
	}
	if t.Run(future.NewContext(future.NoWaker{})) {
		t.Wake()
	}
	return true
}

//edo:wrong 3.5 requeues-without-the-lock "The push after Run needs the lock too"
func (e *Executor) RunNext() bool {
	e.mu.Lock()
	t, ok := e.queue.Pop()
	e.mu.Unlock()
	if !ok {
		return false
	}
	if t.Run(future.NewContext(future.NoWaker{})) {
		e.queue.Push(t)
	}
	return true
}

//edo:wrong 3.5 never-parks "keeps a core busy"
func (e *Executor) RunUntil(finished func() bool) {
	for !finished() {
		e.RunNext()
	}
}

//edo:wrong 3.5 drains-then-parks "finished already true"
func (e *Executor) RunUntil(finished func() bool) {
	for !finished() {
		for e.RunNext() {
		}
		e.parker.Park(Forever)
	}
}

//edo:wrong 3.5 runs-a-nil-task "called with an empty queue"
func (e *Executor) RunNext() bool {
	e.mu.Lock()
	t, ok := e.queue.Pop()
	e.mu.Unlock()
	if t.Run(future.NewContext(future.NoWaker{})) {
		e.Schedule(t, nil)
	}
	return ok
}

//edo:wrong 3.5 looks-without-the-lock "Even Len needs the lock"
func (e *Executor) RunUntil(finished func() bool) {
	for !finished() {
		if e.queue.Len() == 0 {
			e.parker.Park(Forever)
		} else {
			e.RunNext()
		}
	}
}

//edo:wrong 3.5 looks-afterwards-without-the-lock "Even Len needs the lock"
func (e *Executor) RunUntil(finished func() bool) {
	for !finished() {
		e.RunNext()
		if e.queue.Len() == 0 && !finished() {
			e.parker.Park(Forever)
		}
	}
}

//edo:right 3.5 looks-under-the-lock
func (e *Executor) RunUntil(finished func() bool) {
	for !finished() {
		e.mu.Lock()
		empty := e.queue.Len() == 0
		e.mu.Unlock()
		if empty {
			e.parker.Park(Forever)
		} else {
			e.RunNext()
		}
	}
}

//edo:right 3.5 requeues-with-schedule
func (e *Executor) RunNext() bool {
	e.mu.Lock()
	t, ok := e.queue.Pop()
	e.mu.Unlock()
	if !ok {
		return false
	}
	if t.Run(future.NewContext(future.NoWaker{})) {
		e.Schedule(t, nil)
	}
	return true
}

//edo:right 3.5 nested-loops
func (e *Executor) RunUntil(finished func() bool) {
	for {
		for !finished() && e.RunNext() {
		}
		if finished() {
			return
		}
		e.parker.Park(Forever)
	}
}

//edo:right 3.4 unparks-for-the-first-task
func (e *Executor) Schedule(t *Task, from *future.Context) {
	e.mu.Lock()
	e.queue.Push(t)
	first := e.queue.Len() == 1
	e.mu.Unlock()
	if first {
		e.parker.Unpark()
	}
}

//edo:wrong 3.4 trusts-an-old-length "ran out of tasks"
func (e *Executor) Schedule(t *Task, from *future.Context) {
	e.mu.Lock()
	first := e.queue.Len() == 0
	e.mu.Unlock()
	e.mu.Lock()
	e.queue.Push(t)
	e.mu.Unlock()
	if first {
		e.parker.Unpark()
	}
}

//edo:wrong 3.4 a-poll-means-awake "another executor's thread"
func (e *Executor) Schedule(t *Task, from *future.Context) {
	e.mu.Lock()
	e.queue.Push(t)
	e.mu.Unlock()
	if from == nil {
		e.parker.Unpark()
	}
}

//edo:wrong 3.5 nil-context "a Context that is not nil"
func (e *Executor) RunNext() bool {
	e.mu.Lock()
	t, ok := e.queue.Pop()
	e.mu.Unlock()
	if ok && t.Run(nil) {
		e.Schedule(t, nil)
	}
	return ok
}

//edo:wrong 3.5 polls-without-run "Only the task's Run"
func (e *Executor) RunNext() bool {
	e.mu.Lock()
	t, ok := e.queue.Pop()
	e.mu.Unlock()
	if ok {
		t.poll(future.NewContext(t))
	}
	return ok
}

//edo:wrong 3.5 asks-only-after-a-task "became true while RunUntil slept"
func (e *Executor) RunUntil(finished func() bool) {
	for !finished() {
		for !e.RunNext() {
			e.parker.Park(Forever)
		}
	}
}

//edo:wrong 3.5 parks-before-each-task "parked with a task in the queue"
func (e *Executor) RunUntil(finished func() bool) {
	for !finished() {
		e.parker.Park(Forever)
		e.RunNext()
	}
}
