package waker

//edo:wrong 3.1 every-wake-enqueues "queued twice"
func (t *Task) WakeFrom(from *future.Context) {
	t.state.Store(queued)
	t.scheduler.Schedule(t, from)
}

//edo:wrong 3.1 wake-during-poll-forgotten "A wake during a poll was forgotten"
func (t *Task) WakeFrom(from *future.Context) {
	if t.state.CompareAndSwap(idle, queued) {
		t.scheduler.Schedule(t, from)
	}
}

//edo:wrong 3.1 load-then-store "Only one of them may win"
func (t *Task) WakeFrom(from *future.Context) {
	switch t.state.Load() {
	case idle:
		t.state.Store(queued)
		t.scheduler.Schedule(t, from)
	case running:
		t.state.Store(notified)
	}
}

//edo:wrong 3.1 no-second-try "the poll ended just as it came"
func (t *Task) WakeFrom(from *future.Context) {
	if t.state.CompareAndSwap(idle, queued) {
		t.scheduler.Schedule(t, from)
		return
	}
	t.state.CompareAndSwap(running, notified)
}

//edo:wrong 3.1 one-look "look again"
func (t *Task) WakeFrom(from *future.Context) {
	switch t.state.Load() {
	case idle:
		if t.state.CompareAndSwap(idle, queued) {
			t.scheduler.Schedule(t, from)
		}
	case running:
		t.state.CompareAndSwap(running, notified)
	}
}

//edo:wrong 3.1 tries-for-ever "queued, notified or done needs nothing"
func (t *Task) WakeFrom(from *future.Context) {
	for {
		if t.state.CompareAndSwap(idle, queued) {
			t.scheduler.Schedule(t, from)
			return
		}
		if t.state.CompareAndSwap(running, notified) {
			return
		}
	}
}

//edo:wrong 3.1 schedules-first "before it was marked queued"
func (t *Task) WakeFrom(from *future.Context) {
	if t.state.Load() == idle {
		t.scheduler.Schedule(t, from)
		t.state.Store(queued)
	}
	t.state.CompareAndSwap(running, notified)
}

//edo:right 3.1 running-first
func (t *Task) WakeFrom(from *future.Context) {
	if t.state.CompareAndSwap(running, notified) {
		return
	}
	if t.state.CompareAndSwap(idle, queued) {
		t.scheduler.Schedule(t, from)
	}
}

//edo:right 3.1 one-swap
func (t *Task) WakeFrom(from *future.Context) {
	for {
		old := t.state.Load()
		next := afterWake(old)
		if t.state.CompareAndSwap(old, next) {
			if old == idle {
				t.scheduler.Schedule(t, from)
			}
			return
		}
	}
}

func afterWake(state uint32) uint32 {
	switch state {
	case idle:
		return queued
	case running:
		return notified
	}
	return state
}

//edo:wrong 3.2 always-idle "No second wake is coming"
func (t *Task) Run(cx *future.Context) (again bool) {
	t.state.Store(running)
	if t.poll(cx.WithWaker(t)) {
		t.state.Store(done)
		return false
	}
	t.state.Store(idle)
	return false
}

//edo:wrong 3.2 load-then-store "The wake was lost"
func (t *Task) Run(cx *future.Context) (again bool) {
	t.state.Store(running)
	if t.poll(cx.WithWaker(t)) {
		t.state.Store(done)
		return false
	}
	if t.state.Load() == notified {
		t.state.Store(queued)
		return true
	}
	t.state.Store(idle)
	return false
}

//edo:wrong 3.2 idle-for-a-moment "queued twice"
func (t *Task) Run(cx *future.Context) (again bool) {
	t.state.Store(running)
	if t.poll(cx.WithWaker(t)) {
		t.state.Store(done)
		return false
	}
	if t.state.Swap(idle) == notified {
		t.state.Store(queued)
		return true
	}
	return false
}

//edo:wrong 3.2 callers-waker "waker is not the task"
func (t *Task) Run(cx *future.Context) (again bool) {
	t.state.Store(running)
	if t.poll(cx) {
		t.state.Store(done)
		return false
	}
	if t.state.CompareAndSwap(running, idle) {
		return false
	}
	t.state.Store(queued)
	return true
}

//edo:wrong 3.2 fresh-context "has lost what"
func (t *Task) Run(cx *future.Context) (again bool) {
	t.state.Store(running)
	if t.poll(future.NewContext(t)) {
		t.state.Store(done)
		return false
	}
	if t.state.CompareAndSwap(running, idle) {
		return false
	}
	t.state.Store(queued)
	return true
}

//edo:right 3.2 swaps-only
func (t *Task) Run(cx *future.Context) (again bool) {
	t.state.CompareAndSwap(queued, running)
	if t.poll(cx.WithWaker(t)) {
		t.state.Swap(done)
		return false
	}
	for {
		if t.state.CompareAndSwap(notified, queued) {
			return true
		}
		if t.state.CompareAndSwap(running, idle) {
			return false
		}
	}
}

//edo:wrong 3.1 polls-it-itself "polled the task itself"
func (t *Task) WakeFrom(from *future.Context) {
	if t.state.CompareAndSwap(idle, running) {
		t.poll(future.NewContext(t))
	}
}

//edo:wrong 3.1 runs-it-itself "the task itself"
func (t *Task) WakeFrom(from *future.Context) {
	if t.state.CompareAndSwap(idle, queued) {
		t.Run(from)
	}
}

//edo:wrong 3.1 waits-for-the-poll-to-end "never returns for a task that is running"
func (t *Task) WakeFrom(from *future.Context) {
	for t.state.Load() == running {
	}
	if t.state.CompareAndSwap(idle, queued) {
		t.scheduler.Schedule(t, from)
	}
}

//edo:wrong 3.2 stays-notified "must be queued again"
func (t *Task) Run(cx *future.Context) (again bool) {
	t.state.Store(running)
	if t.poll(cx.WithWaker(t)) {
		t.state.Store(done)
		return false
	}
	return !t.state.CompareAndSwap(running, idle)
}

//edo:wrong 3.2 a-wake-beats-ready "even if it was woken during that last poll"
func (t *Task) Run(cx *future.Context) (again bool) {
	t.state.Store(running)
	next := idle
	if t.poll(cx.WithWaker(t)) {
		next = done
	}
	if t.state.CompareAndSwap(running, next) {
		return false
	}
	t.state.Store(queued)
	return true
}
