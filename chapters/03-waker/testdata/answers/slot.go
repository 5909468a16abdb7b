package waker

//edo:wrong 3.6 keeps-the-first-waker "The latest waker was not woken"
func (s *Slot) Register(w future.Waker) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.waker == nil {
		s.waker = w
	}
}

//edo:wrong 3.6 wakes-under-the-lock "called with the lock held"
func (s *Slot) Wake(from *future.Context) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.waker != nil {
		from.Wake(s.waker)
		s.waker = nil
	}
}

//edo:wrong 3.6 wakes-a-nil-waker "called on an empty slot"
func (s *Slot) Wake(from *future.Context) {
	s.mu.Lock()
	w := s.waker
	s.waker = nil
	s.mu.Unlock()
	from.Wake(w)
}

//edo:wrong 3.6 empties-afterwards "was thrown away"
func (s *Slot) Wake(from *future.Context) {
	s.mu.Lock()
	w := s.waker
	s.mu.Unlock()
	if w != nil {
		from.Wake(w)
		s.Register(nil)
	}
}

//edo:wrong 3.6 empties-in-a-second-hold "without releasing the lock in between"
func (s *Slot) Wake(from *future.Context) {
	s.mu.Lock()
	w := s.waker
	s.mu.Unlock()
	if w != nil {
		s.Register(nil)
		from.Wake(w)
	}
}

//edo:right 3.6 with-an-exchange
func (s *Slot) Register(w future.Waker) {
	s.exchange(w)
}

func (s *Slot) Wake(from *future.Context) {
	if w := s.exchange(nil); w != nil {
		from.Wake(w)
	}
}

func (s *Slot) exchange(w future.Waker) future.Waker {
	s.mu.Lock()
	defer s.mu.Unlock()
	w, s.waker = s.waker, w
	return w
}
