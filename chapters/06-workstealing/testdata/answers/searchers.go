package workstealing

//edo:wrong 6.15 always-locks "would be the new bottleneck"
func (s *searchers) notify() {
	if s.asleep.empty() {
		return
	}
	s.mu.Lock()
	if s.searching.Load() > 0 || s.asleep.empty() {
		s.mu.Unlock()
		return
	}
	w := s.asleep.pop()
	s.searching.Add(1)
	s.mu.Unlock()
	w.parker.Unpark()
}

//edo:wrong 6.15 locks-when-all-are-busy "nobody is asleep"
func (s *searchers) notify() {
	if s.searching.Load() > 0 {
		return
	}
	s.mu.Lock()
	if s.searching.Load() > 0 || s.asleep.empty() {
		s.mu.Unlock()
		return
	}
	w := s.asleep.pop()
	s.searching.Add(1)
	s.mu.Unlock()
	w.parker.Unpark()
}

//edo:wrong 6.15 asks-only-once "Two notifies at once"
func (s *searchers) notify() {
	if s.searching.Load() > 0 || s.asleep.empty() {
		return
	}
	s.mu.Lock()
	if s.asleep.empty() {
		s.mu.Unlock()
		return
	}
	w := s.asleep.pop()
	s.searching.Add(1)
	s.mu.Unlock()
	w.parker.Unpark()
}

//edo:wrong 6.15 counts-after-unparking "counted before it is unparked"
func (s *searchers) notify() {
	if s.searching.Load() > 0 || s.asleep.empty() {
		return
	}
	s.mu.Lock()
	if s.searching.Load() > 0 || s.asleep.empty() {
		s.mu.Unlock()
		return
	}
	w := s.asleep.pop()
	s.mu.Unlock()
	w.parker.Unpark()
	s.searching.Add(1)
}

//edo:right 6.15 claims-the-count
func (s *searchers) notify() {
	if s.asleep.empty() || s.searching.Load() != 0 {
		return
	}
	var w *sleeper
	s.mu.Lock()
	if !s.asleep.empty() && s.searching.CompareAndSwap(0, 1) {
		w = s.asleep.pop()
	}
	s.mu.Unlock()
	if w != nil {
		w.parker.Unpark()
	}
}

//edo:wrong 6.16 no-successor "stopped and woke nobody"
func (s *searchers) endSearch(w *sleeper) {
	if !w.searching {
		return
	}
	w.searching = false
	s.searching.Add(-1)
}

//edo:wrong 6.16 looks-then-leaves "Exactly one worker must be woken"
func (s *searchers) endSearch(w *sleeper) {
	if !w.searching {
		return
	}
	w.searching = false
	last := s.searching.Load() == 1
	s.searching.Add(-1)
	if last {
		s.notify()
	}
}

//edo:wrong 6.16 counts-twice "counted once"
func (s *searchers) beginSearch(w *sleeper) bool {
	if 2*s.searching.Load() < s.workers {
		s.searching.Add(1)
		w.searching = true
	}
	return w.searching
}

//edo:wrong 6.16 rounds-the-half-down "another may start"
func (s *searchers) beginSearch(w *sleeper) bool {
	if !w.searching && s.searching.Load() < s.workers/2 {
		s.searching.Add(1)
		w.searching = true
	}
	return w.searching
}

//edo:right 6.16 a-hard-limit
func (s *searchers) beginSearch(w *sleeper) bool {
	for !w.searching {
		n := s.searching.Load()
		if 2*n >= s.workers {
			return false
		}
		w.searching = s.searching.CompareAndSwap(n, n+1)
	}
	return true
}

//edo:right 6.16 leaves-the-question-to-notify
func (s *searchers) endSearch(w *sleeper) {
	if w.searching {
		w.searching = false
		s.searching.Add(-1)
		s.notify()
	}
}

//edo:wrong 6.17 no-second-look "work is stranded"
func (s *searchers) sleep(w *sleeper, hasWork func() bool) {
	s.mu.Lock()
	s.asleep.push(w)
	s.mu.Unlock()
	if w.searching {
		s.searching.Add(-1)
	}

	w.parker.Park(waker.Forever)

	s.mu.Lock()
	w.searching = !s.asleep.remove(w)
	s.mu.Unlock()
}

//edo:wrong 6.17 looks-while-still-counted "work is stranded"
func (s *searchers) sleep(w *sleeper, hasWork func() bool) {
	s.mu.Lock()
	s.asleep.push(w)
	s.mu.Unlock()
	found := hasWork()
	if w.searching {
		s.searching.Add(-1)
	}
	if found {
		s.notify()
	}

	w.parker.Park(waker.Forever)

	s.mu.Lock()
	w.searching = !s.asleep.remove(w)
	s.mu.Unlock()
}

//edo:wrong 6.17 always-wakes-searching "must not think that it is"
func (s *searchers) sleep(w *sleeper, hasWork func() bool) {
	s.mu.Lock()
	s.asleep.push(w)
	s.mu.Unlock()
	if w.searching {
		s.searching.Add(-1)
	}

	if s.searching.Load() == 0 && hasWork() {
		s.notify()
	}
	w.parker.Park(waker.Forever)

	s.mu.Lock()
	s.asleep.remove(w)
	w.searching = true
	s.mu.Unlock()
}

//edo:wrong 6.17 only-the-last-searcher-looks "it must look too"
func (s *searchers) sleep(w *sleeper, hasWork func() bool) {
	s.mu.Lock()
	s.asleep.push(w)
	s.mu.Unlock()
	if last := w.searching && s.searching.Add(-1) == 0; last && hasWork() {
		s.notify()
	}
	w.parker.Park(waker.Forever)

	s.mu.Lock()
	w.searching = !s.asleep.remove(w)
	s.mu.Unlock()
}

//edo:wrong 6.17 returns-after-its-notify "A worker that is counted must know it"
func (s *searchers) sleep(w *sleeper, hasWork func() bool) {
	s.mu.Lock()
	s.asleep.push(w)
	s.mu.Unlock()
	if w.searching {
		s.searching.Add(-1)
	}

	if s.searching.Load() == 0 && hasWork() {
		s.notify()
		return
	}
	w.parker.Park(waker.Forever)

	s.mu.Lock()
	w.searching = !s.asleep.remove(w)
	s.mu.Unlock()
}

//edo:wrong 6.17 forgets-that-it-is-counted "w.searching must be true"
func (s *searchers) sleep(w *sleeper, hasWork func() bool) {
	s.mu.Lock()
	s.asleep.push(w)
	s.mu.Unlock()
	if w.searching {
		s.searching.Add(-1)
	}

	if s.searching.Load() == 0 && hasWork() {
		s.notify()
	}
	w.parker.Park(waker.Forever)

	s.mu.Lock()
	s.asleep.remove(w)
	s.mu.Unlock()
}

//edo:right 6.17 leaves-the-count-under-the-lock
func (s *searchers) sleep(w *sleeper, hasWork func() bool) {
	s.mu.Lock()
	s.asleep.push(w)
	if w.searching {
		w.searching = false
		s.searching.Add(-1)
	}
	s.mu.Unlock()
	if s.searching.Load() == 0 && hasWork() {
		s.notify()
	}
	w.parker.Park(waker.Forever)
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.asleep.remove(w) {
		w.searching = true
	}
}

//edo:wrong 6.17 never-parks "Otherwise it spins"
func (s *searchers) sleep(w *sleeper, hasWork func() bool) {
	s.mu.Lock()
	s.asleep.push(w)
	s.mu.Unlock()
	if w.searching {
		s.searching.Add(-1)
	}
	if s.searching.Load() == 0 && hasWork() {
		s.notify()
	}
	s.mu.Lock()
	w.searching = !s.asleep.remove(w)
	s.mu.Unlock()
}

//edo:wrong 6.15 takes-its-count-back-late "That searcher never came"
func (s *searchers) notify() {
	if s.asleep.empty() || !s.searching.CompareAndSwap(0, 1) {
		return
	}
	s.mu.Lock()
	w := s.asleep.pop()
	s.mu.Unlock()
	if w == nil {
		s.searching.Add(-1)
		return
	}
	w.parker.Unpark()
}

//edo:right 6.15 takes-its-count-back-under-the-lock
func (s *searchers) notify() {
	if s.asleep.empty() || !s.searching.CompareAndSwap(0, 1) {
		return
	}
	s.mu.Lock()
	w := s.asleep.pop()
	if w == nil {
		s.searching.Add(-1)
	}
	s.mu.Unlock()
	if w != nil {
		w.parker.Unpark()
	}
}

//edo:wrong 6.17 stays-up-but-not-as-a-searcher "nobody is searching"
func (s *searchers) sleep(w *sleeper, hasWork func() bool) {
	if w.searching {
		s.searching.Add(-1)
	}
	s.mu.Lock()
	s.asleep.push(w)
	s.mu.Unlock()
	found := s.searching.Load() == 0 && hasWork()
	if !found {
		w.parker.Park(waker.Forever)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	w.searching = !s.asleep.remove(w)
}

//edo:wrong 6.17 counts-itself-again "counted exactly once"
func (s *searchers) sleep(w *sleeper, hasWork func() bool) {
	if w.searching {
		s.searching.Add(-1)
	}
	s.mu.Lock()
	s.asleep.push(w)
	s.mu.Unlock()
	found := s.searching.Load() == 0 && hasWork()
	if !found {
		w.parker.Park(waker.Forever)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	w.searching = !s.asleep.remove(w)
	if found {
		w.searching = true
		s.searching.Add(1)
	}
}

//edo:right 6.17 searches-again-without-parking
func (s *searchers) sleep(w *sleeper, hasWork func() bool) {
	if w.searching {
		s.searching.Add(-1)
	}
	s.mu.Lock()
	s.asleep.push(w)
	s.mu.Unlock()
	found := s.searching.Load() == 0 && hasWork()
	if !found {
		w.parker.Park(waker.Forever)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	w.searching = !s.asleep.remove(w)
	if found && !w.searching {
		w.searching = true
		s.searching.Add(1)
	}
}

//edo:wrong 6.17 leaves-by-endsearch "Does sleep call endSearch?"
func (s *searchers) sleep(w *sleeper, hasWork func() bool) {
	s.endSearch(w)
	s.mu.Lock()
	s.asleep.push(w)
	s.mu.Unlock()
	if s.searching.Load() == 0 && hasWork() {
		s.notify()
	}
	w.parker.Park(waker.Forever)
	s.mu.Lock()
	w.searching = !s.asleep.remove(w)
	s.mu.Unlock()
}

//edo:wrong 6.16 notify-stores-one "notify and beginSearch ran at once"
func (s *searchers) notify() {
	if s.searching.Load() > 0 || s.asleep.empty() {
		return
	}
	s.mu.Lock()
	if s.searching.Load() > 0 || s.asleep.empty() {
		s.mu.Unlock()
		return
	}
	w := s.asleep.pop()
	s.searching.Store(1)
	s.mu.Unlock()
	w.parker.Unpark()
}

//edo:wrong 6.16 the-last-stores-zero "endSearch and beginSearch ran at once"
func (s *searchers) endSearch(w *sleeper) {
	if !w.searching {
		return
	}
	w.searching = false
	if s.searching.Load() == 1 {
		s.searching.Store(0)
		s.notify()
	} else if s.searching.Add(-1) == 0 {
		s.notify()
	}
}

//edo:wrong 6.17 loads-and-stores-the-count "sleep and beginSearch ran at once"
func (s *searchers) sleep(w *sleeper, hasWork func() bool) {
	s.mu.Lock()
	s.asleep.push(w)
	s.mu.Unlock()
	if w.searching {
		s.searching.Store(s.searching.Load() - 1)
	}
	if s.searching.Load() == 0 && hasWork() {
		s.notify()
	}
	w.parker.Park(waker.Forever)
	s.mu.Lock()
	w.searching = !s.asleep.remove(w)
	s.mu.Unlock()
}

//edo:wrong 6.15 measures-the-list-without-the-lock "while another thread held"
func (s *searchers) notify() {
	if s.searching.Load() > 0 || len(s.asleep.list) == 0 {
		return
	}
	s.mu.Lock()
	if s.searching.Load() > 0 || s.asleep.empty() {
		s.mu.Unlock()
		return
	}
	w := s.asleep.pop()
	s.searching.Add(1)
	s.mu.Unlock()
	w.parker.Unpark()
}
