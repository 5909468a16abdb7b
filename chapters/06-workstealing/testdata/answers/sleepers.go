package workstealing

//edo:wrong 6.2 looks-before-joining "before it was on the list"
func (s *sleepers) sleep(w *sleeper, hasWork func() bool) {
	if hasWork() {
		return
	}
	s.mu.Lock()
	s.asleep.push(w)
	s.mu.Unlock()
	w.parker.Park(waker.Forever)
	s.mu.Lock()
	s.asleep.remove(w)
	s.mu.Unlock()
}

//edo:wrong 6.2 stays-on-the-list "still on the list"
func (s *sleepers) sleep(w *sleeper, hasWork func() bool) {
	s.mu.Lock()
	s.asleep.push(w)
	s.mu.Unlock()

	if !hasWork() {
		w.parker.Park(waker.Forever)
	}
}

//edo:wrong 6.2 wakes-everybody "exactly one"
func (s *sleepers) notify() {
	s.mu.Lock()
	all := s.asleep
	s.asleep = nil
	s.mu.Unlock()
	for _, w := range all {
		w.parker.Unpark()
	}
}

//edo:wrong 6.2 unparks-under-the-lock "still held during Unpark"
func (s *sleepers) notify() {
	s.mu.Lock()
	w := s.asleep.pop()
	defer s.mu.Unlock()
	if w != nil {
		w.parker.Unpark()
	}
}

//edo:right 6.2 longest-sleeper-first
func (s *sleepers) notify() {
	s.mu.Lock()
	if len(s.asleep) == 0 {
		s.mu.Unlock()
		return
	}
	w := s.asleep[0]
	s.asleep.remove(w)
	s.mu.Unlock()
	w.parker.Unpark()
}

//edo:right 6.2 looks-before-and-after-joining
func (s *sleepers) sleep(w *sleeper, hasWork func() bool) {
	if hasWork() {
		return
	}
	s.mu.Lock()
	s.asleep.push(w)
	s.mu.Unlock()
	if !hasWork() {
		w.parker.Park(waker.Forever)
	}
	s.mu.Lock()
	s.asleep.remove(w)
	s.mu.Unlock()
}

//edo:wrong 6.2 looks-without-the-lock "while another thread held"
func (s *sleepers) notify() {
	if len(s.asleep) == 0 {
		return
	}
	s.mu.Lock()
	w := s.asleep.pop()
	s.mu.Unlock()
	if w != nil {
		w.parker.Unpark()
	}
}
