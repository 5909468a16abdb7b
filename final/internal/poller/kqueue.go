//go:build (darwin || freebsd || (linux && edo_kqueue)) && !edo_poll

package poller

import (
	"errors"
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/edo/edo/final/internal/poller/bsd"
	"github.com/edo/edo/final/internal/wake"
)

const maxEvents = 256

// A Poller is a kqueue. It holds two filters for each descriptor, one for reading and
// one for writing, and a user event to interrupt it.
type Poller struct {
	kqueue int
	raw    [maxEvents]bsd.Kevent_t
	events [maxEvents]Event

	// An event has a field for the caller's own data, but Go declares it as a pointer,
	// and a token is not one. So tokens are found by descriptor. An event that comes
	// late, when its number has been reused, is a false alarm.
	mu     sync.Mutex
	tokens map[int]Token
}

// New returns a poller that watches nothing.
func New() (*Poller, error) {
	kqueue, err := bsd.Kqueue()
	if err != nil {
		return nil, os.NewSyscallError("kqueue", err)
	}
	unix.CloseOnExec(kqueue) // no need to hold off a fork: a child never inherits a kqueue
	p := &Poller{kqueue: kqueue, tokens: map[int]Token{}}
	if err := p.change(bsd.Kevent_t{Filter: bsd.EVFILT_USER, Flags: bsd.EV_ADD | bsd.EV_CLEAR}); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// change makes the changes in order, and stops at the first that fails. It asks for no
// events, so it neither waits nor takes any from Wait.
func (p *Poller) change(changes ...bsd.Kevent_t) error {
	_, err := bsd.Kevent(p.kqueue, changes, nil, nil)
	return os.NewSyscallError("kevent", err)
}

func (p *Poller) changeFilters(fd, flags int) error {
	var read, write bsd.Kevent_t
	bsd.SetKevent(&read, fd, bsd.EVFILT_READ, flags)
	bsd.SetKevent(&write, fd, bsd.EVFILT_WRITE, flags)
	return p.change(read, write)
}

// Add asks for edges: with EV_CLEAR, a filter is silent from one change to the next.
func (p *Poller) Add(fd int, token Token) error {
	p.mu.Lock() // or Wait could get the first event before the token is there
	defer p.mu.Unlock()
	// FreeBSD refuses the write filter of a pipe whose other end is closed. The read
	// filter is in place by then, and a write to that pipe never waits.
	err := p.changeFilters(fd, bsd.EV_ADD|bsd.EV_CLEAR)
	if err != nil && !errors.Is(err, unix.EPIPE) {
		return err
	}
	p.tokens[fd] = token
	return nil
}

// Rearm has nothing to do: kqueue reports every edge.
func (p *Poller) Rearm(int, Ready) {}

func (p *Poller) Remove(fd int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.tokens, fd)
	_ = p.changeFilters(fd, bsd.EV_DELETE) // fails only if a filter is not there
}

func (p *Poller) Wait(timeout time.Duration, room int) ([]Event, error) {
	var limit *unix.Timespec // nil waits for ever
	if timeout != wake.Forever {
		limit = new(unix.NsecToTimespec(int64(min(timeout, longestWait))))
	}
	n, err := bsd.Kevent(p.kqueue, nil, p.raw[:min(room, maxEvents)], limit)
	if errors.Is(err, unix.EINTR) || errors.Is(err, unix.ETIMEDOUT) { // Go's own poller has met both
		return nil, nil
	}
	if err != nil {
		return nil, os.NewSyscallError("kevent", err)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	events := p.events[:0]
	for _, raw := range p.raw[:n] {
		if token, ok := p.tokens[int(raw.Ident)]; ok && raw.Filter != bsd.EVFILT_USER {
			events = append(events, Event{token, readyFor(raw)})
		}
	}
	return events, nil
}

// readyFor needs no case for an error, which sets off both filters.
//
// A read stops short at TCP's urgent data, and FreeBSD has no filter that tells of
// it. So every read event says that there may be some, and the reactor reads until
// EAGAIN.
func readyFor(event bsd.Kevent_t) Ready {
	switch {
	case event.Filter == bsd.EVFILT_WRITE:
		return Write
	case event.Flags&bsd.EV_EOF != 0:
		return Read | Hangup
	}
	return Read | Urgent
}

// Interrupt triggers the user event, which stays so until a Wait takes it. This
// change must not repeat EV_CLEAR: FreeBSD would take the trigger back.
func (p *Poller) Interrupt() {
	trigger := bsd.Kevent_t{Filter: bsd.EVFILT_USER, Fflags: bsd.NOTE_TRIGGER}
	_ = p.change(trigger) // fails only after Close
}

func (p *Poller) Close() { bsd.Close(p.kqueue) }
