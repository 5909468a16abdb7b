package stopping

//edo:wrong stopping.6 close-in-a-defer "aborted before its first poll"
func acceptUntilStopped[C Conn](co *executor.Co, s Server[C], tasks *group) error {
	for {
		next := executor.Await(co, Select(s.Stop.Canceled(), budget.Charge(s.Listener.Accept())))
		if next.IsLeft || next.Right.Err != nil {
			return next.Right.Err
		}
		tasks.spawn(co.Context(), executor.Async(func(co *executor.Co) struct{} {
			defer next.Right.Value.Close()
			return executor.Await(co, s.Handle(next.Right.Value))
		}))
	}
}

//edo:wrong stopping.6 accept-is-free "connections in a row"
func acceptUntilStopped[C Conn](co *executor.Co, s Server[C], tasks *group) error {
	for {
		next := executor.Await(co, Select(s.Stop.Canceled(), s.Listener.Accept()))
		if next.IsLeft || next.Right.Err != nil {
			return next.Right.Err
		}
		tasks.spawn(co.Context(), finally(s.Handle(next.Right.Value), next.Right.Value.Close))
	}
}

//edo:wrong stopping.6 abort-and-leave "Abort only asks a task to end"
func Serve[C Conn](s Server[C]) future.Future[future.Result[int]] {
	tasks := newGroup(s.Scheduler)
	return executor.Async(func(co *executor.Co) future.Result[int] {
		err := acceptUntilStopped(co, s, tasks)
		s.Listener.Close()
		executor.Await(co, Select(tasks.empty(), s.Timers.Sleep(s.Grace)))
		return future.Result[int]{Value: tasks.abortAll(), Err: err}
	})
}

//edo:wrong stopping.6 spawn-then-list "before Spawn had returned"
func (g *group) spawn(from *future.Context, f future.Future[struct{}]) {
	m := new(member)
	m.handle = Spawn(g.scheduler, from, finally(f, func() { g.remove(m) }))
	g.mu.Lock()
	g.members[m] = struct{}{}
	g.mu.Unlock()
}

// The task cannot leave the group until it has been listed.
//
//edo:right stopping.6 spawn-under-the-lock
func (g *group) spawn(from *future.Context, f future.Future[struct{}]) {
	m := new(member)
	g.mu.Lock()
	defer g.mu.Unlock()
	m.handle = Spawn(g.scheduler, from, finally(f, func() { g.remove(m) }))
	g.members[m] = struct{}{}
}

// No handle is kept. Each task races its work against a token, and is counted.
//
//edo:right stopping.6 a-token-and-a-count
func Serve[C Conn](s Server[C]) future.Future[future.Result[int]] {
	kill, idle := NewToken(), NewToken()
	var alive, late atomic.Int32
	leave := func() {
		if alive.Add(-1) == 0 {
			idle.Cancel()
		}
	}
	alive.Add(1)
	serve := executor.Async(func(co *executor.Co) future.Result[int] {
		var err error
		for {
			next := executor.Await(co, Select(s.Stop.Canceled(), s.Listener.Accept()))
			if err = next.Right.Err; next.IsLeft || err != nil {
				break
			}
			alive.Add(1)
			Spawn(s.Scheduler, co.Context(), executor.Async(func(co *executor.Co) struct{} {
				if executor.Await(co, Select(kill.Canceled(), s.Handle(next.Right.Value))).IsLeft {
					late.Add(1)
				}
				next.Right.Value.Close()
				leave()
				return struct{}{}
			})).Drop()
			executor.Await(co, budget.Yield())
		}
		s.Listener.Close()
		leave()
		executor.Await(co, timer.Timeout(s.Timers, s.Grace, idle.Canceled()))
		kill.Cancel()
		executor.Await(co, idle.Canceled())
		return future.Result[int]{Value: int(late.Load()), Err: err}
	})
	return finally(serve, func() {
		s.Listener.Close()
		kill.Cancel()
	})
}
