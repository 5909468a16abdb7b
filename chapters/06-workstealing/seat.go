package workstealing

import (
	"time"

	waker "github.com/edo/edo/chapters/03-waker"
	"github.com/edo/edo/internal/kit/atomic"
	"github.com/edo/edo/internal/kit/sync"
)

// A sharedDriver is the one parker that delivers I/O and timers.
type sharedDriver struct {
	mu     sync.Mutex // held by the worker that is parked on parker
	parker waker.Parker
}

// The states of a seat.
const (
	awake          uint32 = iota
	parkedAlone           // on its own parker
	parkedOnDriver        // on the shared driver
	unparked              // an Unpark that no Park has used yet
)

// A seat is one worker's waker.Parker. Only one worker can sleep on the driver,
// so the seat records where its worker went, for Unpark to find it.
type seat struct {
	state  atomic.Uint32
	own    waker.Parker
	driver *sharedDriver
}

// Park sleeps until Unpark is called or timeout has passed: on the driver if no
// other worker has it, and on s.own if one has. The worker never waits where
// Unpark cannot reach it, and no Unpark is lost, however early it comes. While the
// worker sleeps, the state says where. When Park returns, the state is awake.
//
//edo:step 6.1
func (s *seat) Park(timeout time.Duration) {
	parker, where := s.own, parkedAlone
	if s.driver.mu.TryLock() {
		defer s.driver.mu.Unlock()
		parker, where = s.driver.parker, parkedOnDriver
	}
	if s.state.CompareAndSwap(awake, where) {
		parker.Park(timeout)
	}
	s.state.Store(awake)
}

// Unpark ends this worker's Park, or else its next one. Any thread may call it, at
// any moment. It unparks no parker that this worker is not on.
//
//edo:step 6.1
func (s *seat) Unpark() {
	switch s.state.Swap(unparked) {
	case parkedAlone:
		s.own.Unpark()
	case parkedOnDriver:
		s.driver.parker.Unpark()
	}
}
