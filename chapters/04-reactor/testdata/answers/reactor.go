package reactor

//edo:wrong 4.8 sets-under-the-lock "holds r.mu during Set"
func (r *Reactor) Park(timeout time.Duration) {
	events, err := r.poller.wait(timeout)
	if err != nil {
		panic(err)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, event := range events {
		readiness := r.table.lookup(event.Token)
		if readiness != nil {
			readiness.Set(event.Ready)
		}
	}
}

//edo:wrong 4.8 no-lock "another thread held r.mu"
func (r *Reactor) Park(timeout time.Duration) {
	events, err := r.poller.wait(timeout)
	if err != nil {
		panic(err)
	}
	for _, event := range events {
		readiness := r.table.lookup(event.Token)
		if readiness != nil {
			readiness.Set(event.Ready)
		}
	}
}

//edo:wrong 4.8 trusts-every-token "a socket that has gone"
func (r *Reactor) Park(timeout time.Duration) {
	events, err := r.poller.wait(timeout)
	if err != nil {
		panic(err)
	}
	for _, event := range events {
		r.mu.Lock()
		readiness := r.table.lookup(event.Token)
		r.mu.Unlock()
		readiness.Set(event.Ready)
	}
}

//edo:wrong 4.8 hides-the-error "did not panic"
func (r *Reactor) Park(timeout time.Duration) {
	events, err := r.poller.wait(timeout)
	if err != nil {
		return
	}
	for _, event := range events {
		r.mu.Lock()
		readiness := r.table.lookup(event.Token)
		r.mu.Unlock()
		if readiness != nil {
			readiness.Set(event.Ready)
		}
	}
}

//edo:right 4.8 looks-up-all-at-once
func (r *Reactor) Park(timeout time.Duration) {
	events, err := r.poller.wait(timeout)
	if err != nil {
		panic("reactor: " + err.Error())
	}
	found := make([]*Readiness, len(events))
	r.mu.Lock()
	for i, event := range events {
		found[i] = r.table.lookup(event.Token)
	}
	r.mu.Unlock()
	for i, readiness := range found {
		if readiness != nil {
			readiness.Set(events[i].Ready)
		}
	}
}

//edo:wrong 4.9 only-when-empty "the sockets starve"
func RunUntil(e *waker.Executor, finished func() bool) {
	e.RunUntil(finished)
}

//edo:wrong 4.9 sleeps-on-work "it would sleep while there is work"
func RunUntil(e *waker.Executor, finished func() bool) {
	for tick := 1; !finished(); tick++ {
		if !e.RunNext() {
			e.Parker().Park(waker.Forever)
		} else if tick%EventInterval == 0 {
			e.Parker().Park(waker.Forever)
		}
	}
}

//edo:wrong 4.9 never-sleeps "did not park with Forever"
func RunUntil(e *waker.Executor, finished func() bool) {
	for tick := 1; !finished(); tick++ {
		if !e.RunNext() {
			e.Parker().Park(0)
		} else if tick%EventInterval == 0 {
			e.Parker().Park(0)
		}
	}
}

//edo:right 4.9 counts-since-the-last-park
func RunUntil(e *waker.Executor, finished func() bool) {
	ran := 0
	for !finished() {
		if !e.RunNext() {
			e.Parker().Park(waker.Forever)
			ran = 0
		} else if ran++; ran == EventInterval {
			e.Parker().Park(0)
			ran = 0
		}
	}
}

//edo:right 4.9 looks-before-each-batch
func RunUntil(e *waker.Executor, finished func() bool) {
	for i := 0; !finished(); i++ {
		if i%EventInterval == 0 {
			e.Parker().Park(0)
		}
		if !e.RunNext() {
			e.Parker().Park(waker.Forever)
		}
	}
}

//edo:right 4.9 looks-after-the-first-task
func RunUntil(e *waker.Executor, finished func() bool) {
	for n := 0; !finished(); n++ {
		if !e.RunNext() {
			e.Parker().Park(waker.Forever)
		} else if n%EventInterval == 0 {
			e.Parker().Park(0)
		}
	}
}

//edo:wrong 4.9 sleeps-after-a-look "uses up an Unpark"
func RunUntil(e *waker.Executor, finished func() bool) {
	for tick := 1; !finished(); tick++ {
		ran := e.RunNext()
		if tick%EventInterval == 0 {
			e.Parker().Park(0)
		}
		if !ran {
			e.Parker().Park(waker.Forever)
		}
	}
}

//edo:right 4.9 counts-every-pass
func RunUntil(e *waker.Executor, finished func() bool) {
	for tick := 1; !finished(); tick++ {
		if !e.RunNext() {
			e.Parker().Park(waker.Forever)
		} else if tick%EventInterval == 0 {
			e.Parker().Park(0)
		}
	}
}

//edo:wrong 4.9 asks-only-after-a-task "became true while RunUntil slept"
func RunUntil(e *waker.Executor, finished func() bool) {
	for n := 1; !finished(); n++ {
		for !e.RunNext() {
			e.Parker().Park(waker.Forever)
		}
		if n%EventInterval == 0 {
			e.Parker().Park(0)
		}
	}
}
