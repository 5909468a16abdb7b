package workstealing

//edo:wrong 6.3 notifies-first "woken before the task was queued"
func (s *Shared) Schedule(t *waker.Task, from *future.Context) {
	s.idle.notify()
	s.queue.push(t)
}

//edo:wrong 6.3 spins "never sleeps"
func (s *Shared) work(w *sleeper, cx *future.Context) {
	for tick := 1; !s.closed.Load(); tick++ {
		if tick%reactor.EventInterval == 0 {
			s.pollDriver()
		}
		if t := s.queue.pop(); t == nil {
			continue
		} else if again := t.Run(cx); again {
			s.Schedule(t, nil)
		}
	}
}

//edo:wrong 6.3 no-second-look "Work is stranded"
func (s *Shared) work(w *sleeper, cx *future.Context) {
	hasWork := func() bool { return false }
	for tick := 1; !s.closed.Load(); tick++ {
		if tick%reactor.EventInterval == 0 {
			s.pollDriver()
		}
		if t := s.queue.pop(); t == nil {
			s.idle.sleep(w, hasWork)
		} else if again := t.Run(cx); again {
			s.Schedule(t, nil)
		}
	}
}

//edo:wrong 6.3 the-second-look-pops "Does hasWork pop?"
func (s *Shared) work(w *sleeper, cx *future.Context) {
	hasWork := func() bool { return s.queue.pop() != nil }
	for tick := 1; !s.closed.Load(); tick++ {
		if tick%reactor.EventInterval == 0 {
			s.pollDriver()
		}
		if t := s.queue.pop(); t == nil {
			s.idle.sleep(w, hasWork)
		} else if again := t.Run(cx); again {
			s.Schedule(t, nil)
		}
	}
}

//edo:wrong 6.3 never-polls-the-driver "starve sockets"
func (s *Shared) work(w *sleeper, cx *future.Context) {
	hasWork := func() bool { return s.queue.len() > 0 }
	for !s.closed.Load() {
		if t := s.queue.pop(); t == nil {
			s.idle.sleep(w, hasWork)
		} else if again := t.Run(cx); again {
			s.Schedule(t, nil)
		}
	}
}

//edo:right 6.3 counts-tasks-not-turns
func (s *Shared) work(w *sleeper, cx *future.Context) {
	ran := 0
	for !s.closed.Load() {
		t := s.queue.pop()
		if t == nil {
			s.idle.sleep(w, func() bool { return s.queue.len() != 0 })
			continue
		}
		if t.Run(cx) {
			s.Schedule(t, cx)
		}
		if ran++; ran == reactor.EventInterval {
			ran = 0
			s.pollDriver()
		}
	}
}

//edo:right 6.3 requeues-with-no-notify
func (s *Shared) work(w *sleeper, cx *future.Context) {
	ran := 0
	for !s.closed.Load() {
		t := s.queue.pop()
		if t == nil {
			s.idle.sleep(w, func() bool { return s.queue.len() != 0 })
			continue
		}
		if t.Run(cx) {
			s.queue.push(t)
		}
		if ran++; ran == reactor.EventInterval {
			ran = 0
			s.pollDriver()
		}
	}
}

//edo:wrong 6.3 parks-on-a-taken-driver "another worker has it"
func (s *Shared) work(w *sleeper, cx *future.Context) {
	for tick := 1; !s.closed.Load(); tick++ {
		if tick%reactor.EventInterval == 0 {
			s.driver.parker.Park(0)
		}
		if t := s.queue.pop(); t == nil {
			s.idle.sleep(w, func() bool { return s.queue.len() > 0 })
		} else if t.Run(cx) {
			s.Schedule(t, nil)
		}
	}
}
