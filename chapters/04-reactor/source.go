package reactor

import (
	"net"
	"os"

	future "github.com/edo/edo/chapters/01-future"
	waker "github.com/edo/edo/chapters/03-waker"
	"github.com/edo/edo/internal/kit/rawsock"
	"github.com/edo/edo/internal/kit/sync"
)

// New returns a reactor that watches no sockets yet.
func New() (*Reactor, error) {
	p, err := openPoller()
	if err != nil {
		return nil, err
	}
	return &Reactor{poller: p}, nil
}

// Close releases the reactor. Nothing may park on it or unpark it afterwards.
func (r *Reactor) Close() { r.poller.close() }

// BlockOn spawns f on e, runs e with RunUntil until f has finished, and
// returns its value.
func BlockOn[T any](e *waker.Executor, f future.Future[T]) T {
	handle := waker.Spawn(e, nil, f)
	RunUntil(e, handle.Sent)
	return handle.Wait()
}

// A source is a descriptor that the reactor watches.
type source struct {
	reactor   *Reactor
	token     Token
	readiness Readiness

	// The kernel gives a closed descriptor's number to the next socket. So fd is
	// used only under mu, and never after closed is set.
	mu     sync.Mutex
	fd     int
	closed bool
}

// watch takes fd over, makes it non-blocking, and adds it to the table and the
// poller. If that fails it closes fd.
func (r *Reactor) watch(fd int) (*source, error) {
	s := &source{reactor: r, fd: fd}
	r.mu.Lock()
	s.token = r.table.insert(&s.readiness)
	r.mu.Unlock()

	rawsock.CloseOnExec(fd)
	err := rawsock.SetNonblock(fd, true)
	if err == nil {
		err = r.poller.add(fd, s.token)
	}
	if err != nil {
		s.close()
		return nil, os.NewSyscallError("watch", err)
	}
	return s, nil
}

// attempt makes a system call on s's descriptor, or returns net.ErrClosed.
// With any error, the value is zero.
func attempt[T any](s *source, call func(fd int) (T, error)) (v T, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return v, net.ErrClosed
	}
	result, err := call(s.fd)
	if err != nil {
		return v, err // a failed call's -1 is not a count of bytes
	}
	return result, nil
}

// rearm tells the poller that s would block in the given direction.
func (s *source) rearm(direction Ready) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.closed {
		s.reactor.poller.rearm(s.fd, direction)
	}
}

func (s *source) close() {
	s.mu.Lock()
	if s.closed {
		s.mu.Unlock()
		return
	}
	s.closed = true
	_ = s.reactor.poller.remove(s.fd)
	_ = rawsock.Close(s.fd)
	s.mu.Unlock()

	s.reactor.mu.Lock()
	s.reactor.table.remove(s.token)
	s.reactor.mu.Unlock()
	s.readiness.Set(Readable | Writable) // whoever waits now gets net.ErrClosed
}
