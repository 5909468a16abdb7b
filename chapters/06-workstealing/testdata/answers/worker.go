package workstealing

//edo:wrong 6.6 global-only-when-idle "tasks from outside starve"
func (w *worker) next() *waker.Task {
	if t := w.local.pop(); t != nil {
		return t
	}
	return w.scheduler.global.pop()
}

//edo:wrong 6.6 no-fallback-on-the-tick "try the other"
func (w *worker) next() *waker.Task {
	if w.tick%globalInterval == 0 {
		return w.scheduler.global.pop()
	}
	if t := w.local.pop(); t != nil {
		return t
	}
	return w.scheduler.global.pop()
}

//edo:right 6.6 three-tries
func (w *worker) next() *waker.Task {
	if w.tick%globalInterval == 0 {
		if t := w.scheduler.global.pop(); t != nil {
			return t
		}
	}
	if t := w.local.pop(); t != nil {
		return t
	}
	return w.scheduler.global.pop()
}

//edo:wrong 6.7 trusts-any-worker "another scheduler's worker"
func (s *Stealing) Schedule(t *waker.Task, from *future.Context) {
	w, ok := currentWorker.From(from)
	if !ok {
		s.global.push(t)
		s.idle.notify()
		return
	}
	if s.useLIFO {
		t, w.lifo = w.lifo, t
	}
	if t != nil {
		w.requeue(t)
	}
}

//edo:wrong 6.7 first-wake-keeps-the-slot "The latest has the slot"
func (s *Stealing) Schedule(t *waker.Task, from *future.Context) {
	w, ok := currentWorker.From(from)
	if !ok || w.scheduler != s {
		s.global.push(t)
		s.idle.notify()
		return
	}
	if s.useLIFO && w.lifo == nil {
		t, w.lifo = w.lifo, t
	}
	if t != nil {
		w.requeue(t)
	}
}

//edo:wrong 6.7 overwrites-the-slot "lost for ever"
func (s *Stealing) Schedule(t *waker.Task, from *future.Context) {
	w, ok := currentWorker.From(from)
	if !ok || w.scheduler != s {
		s.global.push(t)
		s.idle.notify()
		return
	}
	if s.useLIFO {
		w.lifo = t
		return
	}
	w.requeue(t)
}

//edo:right 6.7 one-switch
func (s *Stealing) Schedule(t *waker.Task, from *future.Context) {
	switch w, _ := currentWorker.From(from); {
	case w == nil || w.scheduler != s:
		s.global.push(t)
		s.idle.notify()
	case !s.useLIFO:
		w.requeue(t)
	default:
		if w.lifo != nil {
			w.requeue(w.lifo)
		}
		w.lifo = t
	}
}

//edo:wrong 6.8 no-cap "would starve the rest"
func (w *worker) run(t *waker.Task) {
	for t != nil {
		if again := t.Run(w.cx); again {
			w.requeue(t)
		}
		t, w.lifo = w.lifo, nil
	}
}

//edo:wrong 6.8 leaves-it-in-the-slot "still in the slot"
func (w *worker) run(t *waker.Task) {
	for fromSlot := 0; t != nil; fromSlot++ {
		if fromSlot > lifoCap {
			w.lifo = t
			return
		}
		if again := t.Run(w.cx); again {
			w.requeue(t)
		}
		t, w.lifo = w.lifo, nil
	}
}

//edo:wrong 6.8 self-wake-takes-the-slot "never takes the slot"
func (w *worker) run(t *waker.Task) {
	for fromSlot := 0; t != nil; fromSlot++ {
		if fromSlot > lifoCap {
			w.requeue(t)
			return
		}
		if again := t.Run(w.cx); again {
			w.scheduler.Schedule(t, w.cx)
		}
		t, w.lifo = w.lifo, nil
	}
}

//edo:wrong 6.8 returns-after-a-requeue "b still in the slot"
func (w *worker) run(t *waker.Task) {
	for fromSlot := 0; t != nil; fromSlot++ {
		if fromSlot > lifoCap {
			w.requeue(t)
			return
		}
		if again := t.Run(w.cx); again {
			w.requeue(t)
			return
		}
		t, w.lifo = w.lifo, nil
	}
}

//edo:right 6.8 first-then-the-slot
func (w *worker) run(t *waker.Task) {
	once := func(t *waker.Task) {
		if t.Run(w.cx) {
			w.requeue(t)
		}
	}
	once(t)
	for range lifoCap {
		next := w.lifo
		if next == nil {
			return
		}
		w.lifo = nil
		once(next)
	}
	if w.lifo != nil {
		w.requeue(w.lifo)
		w.lifo = nil
	}
}

//edo:wrong 6.9 steals-without-asking "third sitting relies"
func (w *worker) work() {
	s := w.scheduler
	for !s.closed.Load() {
		w.tick++
		if w.tick%reactor.EventInterval == 0 {
			s.pollDriver()
		}
		t := w.next()
		if t == nil {
			t = w.steal()
		}
		if t == nil {
			s.idle.sleep(w.sleeper, s.hasWork)
			continue
		}
		s.idle.endSearch(w.sleeper)
		w.run(t)
	}
}

//edo:wrong 6.9 ends-the-search-after-running "third sitting relies"
func (w *worker) work() {
	s := w.scheduler
	for !s.closed.Load() {
		w.tick++
		if w.tick%reactor.EventInterval == 0 {
			s.pollDriver()
		}
		t := w.next()
		if t == nil && s.idle.beginSearch(w.sleeper) {
			t = w.steal()
		}
		if t == nil {
			s.idle.sleep(w.sleeper, s.hasWork)
			continue
		}
		w.run(t)
		s.idle.endSearch(w.sleeper)
	}
}

//edo:wrong 6.9 looks-only-at-global "does not see it"
func (w *worker) work() {
	s := w.scheduler
	for !s.closed.Load() {
		w.tick++
		if w.tick%reactor.EventInterval == 0 {
			s.pollDriver()
		}
		t := w.next()
		if t == nil && s.idle.beginSearch(w.sleeper) {
			t = w.steal()
		}
		if t == nil {
			s.idle.sleep(w.sleeper, func() bool { return s.global.len() > 0 })
			continue
		}
		s.idle.endSearch(w.sleeper)
		w.run(t)
	}
}

//edo:wrong 6.9 a-bare-run "Does work call w.run?"
func (w *worker) work() {
	s := w.scheduler
	for !s.closed.Load() {
		w.tick++
		if w.tick%reactor.EventInterval == 0 {
			s.pollDriver()
		}
		t := w.next()
		if t == nil && s.idle.beginSearch(w.sleeper) {
			t = w.steal()
		}
		if t == nil {
			s.idle.sleep(w.sleeper, s.hasWork)
			continue
		}
		s.idle.endSearch(w.sleeper)
		t.Run(w.cx)
	}
}

//edo:wrong 6.9 never-polls-the-driver "starve sockets"
func (w *worker) work() {
	s := w.scheduler
	for !s.closed.Load() {
		w.tick++
		t := w.next()
		if t == nil && s.idle.beginSearch(w.sleeper) {
			t = w.steal()
		}
		if t == nil {
			s.idle.sleep(w.sleeper, s.hasWork)
			continue
		}
		s.idle.endSearch(w.sleeper)
		w.run(t)
	}
}

//edo:wrong 6.6 global-first "One is enough"
func (w *worker) next() *waker.Task {
	if t := w.scheduler.global.pop(); t != nil {
		return t
	}
	return w.local.pop()
}

//edo:right 6.6 on-the-last-tick-of-each-round
func (w *worker) next() *waker.Task {
	if w.tick%globalInterval == globalInterval-1 || w.local.len() == 0 {
		if t := w.scheduler.global.pop(); t != nil {
			return t
		}
	}
	if t := w.local.pop(); t != nil {
		return t
	}
	return w.scheduler.global.pop()
}

//edo:wrong 6.7 notifies-for-the-slot "no point in waking anybody"
func (s *Stealing) Schedule(t *waker.Task, from *future.Context) {
	defer s.idle.notify()
	w, ok := currentWorker.From(from)
	if !ok || w.scheduler != s {
		s.global.push(t)
		return
	}
	if s.useLIFO {
		t, w.lifo = w.lifo, t
	}
	if t != nil {
		w.local.push(t)
	}
}

//edo:wrong 6.9 ends-the-search-only-after-a-theft "woke up as a searcher"
func (w *worker) work() {
	s := w.scheduler
	for !s.closed.Load() {
		if w.tick++; w.tick%reactor.EventInterval == 0 {
			s.pollDriver()
		}
		t := w.next()
		if t == nil && s.idle.beginSearch(w.sleeper) {
			if t = w.steal(); t != nil {
				s.idle.endSearch(w.sleeper)
			}
		}
		if t == nil {
			s.idle.sleep(w.sleeper, s.hasWork)
			continue
		}
		w.run(t)
	}
}

//edo:wrong 6.9 ends-every-search "wake each other for ever"
func (w *worker) work() {
	s := w.scheduler
	for !s.closed.Load() {
		if w.tick++; w.tick%reactor.EventInterval == 0 {
			s.pollDriver()
		}
		t := w.next()
		if t == nil && s.idle.beginSearch(w.sleeper) {
			t = w.steal()
		}
		s.idle.endSearch(w.sleeper)
		if t == nil {
			s.idle.sleep(w.sleeper, s.hasWork)
			continue
		}
		w.run(t)
	}
}

//edo:right 6.9 ticks-after-each-task
func (w *worker) work() {
	s := w.scheduler
	for !s.closed.Load() {
		t := w.next()
		if t == nil && s.idle.beginSearch(w.sleeper) {
			t = w.steal()
		}
		if t == nil {
			s.idle.sleep(w.sleeper, s.hasWork)
			continue
		}
		if w.sleeper.searching {
			s.idle.endSearch(w.sleeper)
		}
		w.run(t)
		if w.tick++; w.tick%reactor.EventInterval == 0 {
			s.pollDriver()
		}
	}
}

//edo:wrong 6.6 trusts-the-length "between a look at its length and the pop"
func (w *worker) next() *waker.Task {
	global := &w.scheduler.global
	if w.local.len() == 0 || w.tick%globalInterval == 0 && global.len() > 0 {
		return global.pop()
	}
	return w.local.pop()
}

//edo:wrong 6.7 compares-contexts "currentWorker"
func (s *Stealing) Schedule(t *waker.Task, from *future.Context) {
	i := slices.IndexFunc(s.workers, func(w *worker) bool { return w.cx == from })
	if i < 0 {
		s.global.push(t)
		s.idle.notify()
		return
	}
	w := s.workers[i]
	if s.useLIFO {
		t, w.lifo = w.lifo, t
	}
	if t != nil {
		w.requeue(t)
	}
}

//edo:wrong 6.9 looks-through-its-seat "uses up"
func (w *worker) work() {
	s := w.scheduler
	for !s.closed.Load() {
		if w.tick++; w.tick%reactor.EventInterval == 0 {
			w.sleeper.parker.Park(0)
		}
		t := w.next()
		if t == nil && s.idle.beginSearch(w.sleeper) {
			t = w.steal()
		}
		if t == nil {
			s.idle.sleep(w.sleeper, s.hasWork)
			continue
		}
		s.idle.endSearch(w.sleeper)
		w.run(t)
	}
}

//edo:wrong 6.9 waits-for-the-driver "another worker has it"
func (w *worker) work() {
	s := w.scheduler
	for !s.closed.Load() {
		if w.tick++; w.tick%reactor.EventInterval == 0 {
			s.driver.mu.Lock()
			s.driver.parker.Park(0)
			s.driver.mu.Unlock()
		}
		t := w.next()
		if t == nil && s.idle.beginSearch(w.sleeper) {
			t = w.steal()
		}
		if t == nil {
			s.idle.sleep(w.sleeper, s.hasWork)
			continue
		}
		s.idle.endSearch(w.sleeper)
		w.run(t)
	}
}
