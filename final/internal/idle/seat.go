package idle

import "sync"

// A Driver is the one place where a worker can wait for I/O and timers.
type Driver interface {
	TryLock() bool
	Unlock()
	// Interrupt ends the present wait or, if there is none, the next.
	Interrupt()
}

// A Seat is where one worker parks: in the driver if that is free, and
// otherwise on a condition variable.
type Seat struct {
	driver Driver

	mu       sync.Mutex
	cond     sync.Cond
	unparked bool // an Unpark that no Park has used yet
	driving  bool
}

// NewSeat returns a seat that shares d with those of the other workers.
func NewSeat(d Driver) *Seat {
	s := &Seat{driver: d}
	s.cond.L = &s.mu
	return s
}

// Park blocks until Unpark, or returns at once if that came first. If it gets the
// driver it blocks by calling wait, which may also return for reasons of its own.
func (s *Seat) Park(wait func()) {
	s.mu.Lock() // no defer: wait runs without the lock, and may panic
	if !s.unparked && s.driver.TryLock() {
		s.driving = true
		s.mu.Unlock()
		wait()
		s.driver.Unlock()
		s.mu.Lock()
		s.driving = false
	} else {
		for !s.unparked {
			s.cond.Wait()
		}
	}
	s.unparked = false
	s.mu.Unlock()
}

// Unpark ends the present Park or, if there is none, the next.
func (s *Seat) Unpark() {
	s.mu.Lock()
	interrupt := s.driving && !s.unparked
	s.unparked = true
	s.mu.Unlock()
	if interrupt {
		s.driver.Interrupt()
	} else {
		s.cond.Signal()
	}
}
