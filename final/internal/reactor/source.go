package reactor

import (
	"net"
	"os"
	"sync"

	"github.com/edo/edo/final/internal/poller"
	"github.com/edo/edo/final/internal/sys"
	"github.com/edo/edo/final/internal/wake"
)

// A Source is a descriptor that is registered with a reactor. Any number of tasks,
// on any runtime, may use it at once.
type Source struct {
	reactor   *Reactor
	index     int32
	readiness Readiness
	cleanup   func()

	// The kernel reuses a descriptor's number at once, so it must not be closed
	// during a call on it. Each call holds inUse for reading. None of them blocks.
	inUse  sync.RWMutex
	fd     int
	closed bool

	// An event sets readiness and then takes the waiters. An Op joins them only if
	// it finds readiness clear while it holds mu. So no event is missed.
	mu               sync.Mutex
	readers, writers waiters
}

// Reactor returns the reactor that s is registered with.
func (s *Source) Reactor() *Reactor { return s.reactor }

// Control calls fn, which must not block, with the descriptor. If s is closed it
// returns net.ErrClosed instead.
func (s *Source) Control(fn func(fd int) error) error {
	s.inUse.RLock()
	defer s.inUse.RUnlock()
	if s.closed {
		return net.ErrClosed
	}
	return fn(s.fd)
}

// OnClose replaces the cleanup that RegisterWith was given. If s is closed already,
// the new one runs now.
func (s *Source) OnClose(cleanup func()) {
	s.inUse.Lock()
	defer s.inUse.Unlock()
	if s.cleanup = cleanup; s.closed {
		cleanup()
	}
}

// Close closes the descriptor, without blocking. Waiting and later operations, and a
// second Close, fail with net.ErrClosed.
func (s *Source) Close() error {
	s.inUse.Lock()
	if s.closed {
		s.inUse.Unlock()
		return net.ErrClosed
	}
	s.closed = true
	s.reactor.remove(s)
	s.cleanup()
	if s.fd != noDescriptor {
		sys.StopLingering(s.fd) // not in release: a copy that fails to register must leave its socket as it was
	}
	err := s.release()
	s.inUse.Unlock()

	s.wakeNow(poller.Read | poller.Write | poller.Hangup)
	return os.NewSyscallError("close", err)
}

func (s *Source) release() error {
	if s.fd == noDescriptor {
		return nil
	}
	return sys.Close(s.fd)
}

// wakeNow is for an event that does not come from a Turn.
func (s *Source) wakeNow(ready poller.Ready) {
	for _, waker := range s.becameReady(ready, nil) {
		waker.Wake(nil)
	}
}

func (s *Source) becameReady(ready poller.Ready, woken []*wake.Waker) []*wake.Waker {
	s.readiness.Set(ready)
	s.mu.Lock()
	defer s.mu.Unlock()
	if ready&poller.Read != 0 {
		woken = s.readers.takeAll(woken)
	}
	if ready&poller.Write != 0 {
		woken = s.writers.takeAll(woken)
	}
	return woken
}

// enqueue arranges for waker to be woken when op can be tried.
// It returns false if that is now.
func (s *Source) enqueue(op *Op, waker *wake.Waker) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.readiness.Load().Has(op.interest) {
		return false
	}
	if op.waker == nil {
		s.waitersFor(op.interest).add(op)
	}
	op.waker = waker
	return true
}

func (s *Source) dequeue(op *Op) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if op.waker != nil {
		s.waitersFor(op.interest).remove(op)
	}
}

func (s *Source) waitersFor(interest poller.Ready) *waiters {
	if interest == poller.Read {
		return &s.readers
	}
	return &s.writers
}
