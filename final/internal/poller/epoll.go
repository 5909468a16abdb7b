//go:build linux && !edo_kqueue && !edo_poll

package poller

import (
	"encoding/binary"
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

const maxEvents = 256

// interruptToken marks the eventfd's events. No record has a negative index.
var interruptToken = Token{Index: -1}

// A Poller is an edge-triggered epoll instance, with an eventfd to interrupt it.
type Poller struct {
	epoll, eventfd int
	raw            [maxEvents]unix.EpollEvent
	events         [maxEvents]Event
}

// New returns a poller that watches nothing.
func New() (*Poller, error) {
	epoll, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return nil, os.NewSyscallError("epoll_create1", err)
	}
	eventfd, err := unix.Eventfd(0, unix.EFD_CLOEXEC|unix.EFD_NONBLOCK)
	if err != nil {
		unix.Close(epoll)
		return nil, os.NewSyscallError("eventfd", err)
	}
	p := &Poller{epoll: epoll, eventfd: eventfd}
	if err := p.add(eventfd, interruptToken, unix.EPOLLIN); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

func (p *Poller) Add(fd int, token Token) error {
	return p.add(fd, token, unix.EPOLLIN|unix.EPOLLOUT|unix.EPOLLRDHUP|unix.EPOLLPRI)
}

func (p *Poller) add(fd int, token Token, events uint32) error {
	// Fd and Pad are the two halves of the 64 bits that epoll hands back.
	event := unix.EpollEvent{Fd: token.Index, Pad: token.Generation}
	event.Events = events | unix.EPOLLET
	err := unix.EpollCtl(p.epoll, unix.EPOLL_CTL_ADD, fd, &event)
	return os.NewSyscallError("epoll_ctl", err)
}

// Rearm has nothing to do: epoll reports every edge.
func (p *Poller) Rearm(int, Ready) {}

func (p *Poller) Remove(fd int) {
	_ = unix.EpollCtl(p.epoll, unix.EPOLL_CTL_DEL, fd, nil) // fails only if fd is not there
}

func (p *Poller) Wait(timeout time.Duration, room int) ([]Event, error) {
	if 0 < timeout && timeout < time.Millisecond {
		p.waitBriefly(timeout)
		timeout = 0
	}
	n, err := unix.EpollWait(p.epoll, p.raw[:min(room, maxEvents)], milliseconds(timeout))
	if errors.Is(err, unix.EINTR) { // Go's own preemption signals cause these
		return nil, nil
	}
	if err != nil {
		return nil, os.NewSyscallError("epoll_wait", err)
	}
	events := p.events[:0]
	for _, raw := range p.raw[:n] {
		if token := (Token{raw.Fd, raw.Pad}); token != interruptToken {
			events = append(events, Event{token, readyFor(raw.Events)})
		}
	}
	return events, nil
}

// waitBriefly is for a timeout too short for epoll_wait to count. ppoll takes
// nanoseconds, and an epoll instance is readable when it has events.
func (p *Poller) waitBriefly(timeout time.Duration) {
	epoll := []unix.PollFd{{Fd: int32(p.epoll), Events: unix.POLLIN}}
	limit := unix.NsecToTimespec(int64(timeout))
	_, _ = unix.Ppoll(epoll, &limit, nil) // a signal only ends it early
}

func readyFor(events uint32) (ready Ready) {
	if events&(unix.EPOLLERR|unix.EPOLLHUP) != 0 {
		return Read | Write | Hangup
	}
	if events&unix.EPOLLRDHUP != 0 {
		ready |= Read | Hangup
	}
	if events&unix.EPOLLPRI != 0 {
		ready |= Read | Urgent
	}
	if events&unix.EPOLLIN != 0 {
		ready |= Read
	}
	if events&unix.EPOLLOUT != 0 {
		ready |= Write
	}
	return ready
}

// Interrupt adds one to the eventfd. Each write is an edge, so nobody needs to read it.
func (p *Poller) Interrupt() {
	var one [8]byte
	binary.NativeEndian.PutUint64(one[:], 1)
	_, _ = unix.Write(p.eventfd, one[:]) // fails only after 2^64 writes
}

func (p *Poller) Close() {
	unix.Close(p.eventfd)
	unix.Close(p.epoll)
}
