//go:build unix && (edo_poll || !(linux || darwin || freebsd))

package poller

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// rest is how long a descriptor is left out after an error or a hang-up. Nothing stops
// poll from reporting those, and one may last while a read or write still has to wait.
const rest = 10 * time.Millisecond

// A Poller calls poll(2), with a pipe to interrupt it.
//
// poll reports levels, not edges: a socket with room to write would end every
// Wait at once. So a descriptor is watched only from Rearm until its next event.
type Poller struct {
	pipe  [2]int
	limit int // on the length of fds, or 0

	mu      sync.Mutex
	watches map[int]watch
	waiting bool // Wait is in the kernel, with its own copy of watches

	// Wait's buffers. fds[0] is the pipe, and tokens[i] belongs to fds[i+1].
	fds    []unix.PollFd
	tokens []Token
	events []Event
}

type watch struct {
	token     Token
	armed     Ready
	restUntil time.Time
}

// New returns a poller that watches nothing.
func New() (*Poller, error) {
	p := &Poller{watches: map[int]watch{}}
	if runtime.GOOS == "darwin" {
		p.limit = 10240 // OPEN_MAX, whatever ulimit says
	}
	syscall.ForkLock.RLock() // no child may start before close-on-exec is set
	defer syscall.ForkLock.RUnlock()
	if err := unix.Pipe(p.pipe[:]); err != nil {
		return nil, os.NewSyscallError("pipe", err)
	}
	for _, fd := range p.pipe {
		unix.CloseOnExec(fd)
		if err := unix.SetNonblock(fd, true); err != nil {
			p.Close()
			return nil, os.NewSyscallError("fcntl", err)
		}
	}
	return p, nil
}

func (p *Poller) Add(fd int, token Token) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.watches)+1 == p.limit { // one more could make every Wait fail
		return fmt.Errorf("%w: poll(2) takes at most %d here; build without the tag edo_poll", unix.EMFILE, p.limit)
	}
	p.watches[fd] = watch{token: token}
	return nil
}

func (p *Poller) Rearm(fd int, interest Ready) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if w := p.watches[fd]; w.armed&interest != interest {
		w.armed |= interest
		p.watches[fd] = w
		p.restartWait()
	}
}

func (p *Poller) Remove(fd int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.watches[fd].armed != 0 {
		p.restartWait() // a socket stays open for as long as poll is watching it
	}
	delete(p.watches, fd)
}

func (p *Poller) restartWait() {
	if p.waiting {
		p.waiting = false
		p.Interrupt()
	}
}

func (p *Poller) Wait(timeout time.Duration, _ int) ([]Event, error) {
	if resting := p.listArmed(); resting {
		timeout = min(timeout, rest)
	}
	_, err := unix.Poll(p.fds, milliseconds(timeout))
	if err != nil && !errors.Is(err, unix.EINTR) && !errors.Is(err, unix.EAGAIN) {
		return nil, os.NewSyscallError("poll", err)
	}
	if p.fds[0].Revents&(unix.POLLNVAL|unix.POLLHUP) != 0 { // the pipe is closed, so no Wait would ever block
		return nil, os.NewSyscallError("poll", unix.EBADF)
	}
	if p.fds[0].Revents != 0 {
		var interrupts [512]byte
		_, _ = unix.Read(p.pipe[0], interrupts[:]) // any left over end the next Wait
	}
	return p.disarmReady(), nil
}

func (p *Poller) listArmed() (resting bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.waiting = true
	p.fds = append(p.fds[:0], unix.PollFd{Fd: int32(p.pipe[0]), Events: unix.POLLIN})
	p.tokens = p.tokens[:0]
	now := time.Now()
	for fd, w := range p.watches {
		var events int16
		if w.armed&Read != 0 {
			events |= unix.POLLIN
		}
		if w.armed&Write != 0 {
			events |= unix.POLLOUT
		}
		switch {
		case events == 0:
		case now.Before(w.restUntil):
			resting = true
		default:
			p.fds = append(p.fds, unix.PollFd{Fd: int32(fd), Events: events})
			p.tokens = append(p.tokens, w.token)
		}
	}
	return resting
}

func (p *Poller) disarmReady() []Event {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.waiting = false
	p.events = p.events[:0]
	for i, polled := range p.fds[1:] {
		fd, ready := int(polled.Fd), readyFor(polled.Revents)
		if ready == 0 {
			continue
		}
		if w, ok := p.watches[fd]; ok && w.token == p.tokens[i] {
			w.armed &^= ready
			if ready&Hangup != 0 {
				w.restUntil = time.Now().Add(rest)
			}
			p.watches[fd] = w
			p.events = append(p.events, Event{w.token, ready})
		}
	}
	return p.events
}

func readyFor(revents int16) (ready Ready) {
	if revents&(unix.POLLERR|unix.POLLHUP|unix.POLLNVAL) != 0 {
		return Read | Write | Hangup
	}
	if revents&unix.POLLIN != 0 {
		ready |= Read
	}
	if revents&unix.POLLOUT != 0 {
		ready |= Write
	}
	return ready
}

func (p *Poller) Interrupt() {
	_, _ = unix.Write(p.pipe[1], []byte{0}) // a full pipe interrupts just as well
}

func (p *Poller) Close() {
	unix.Close(p.pipe[0])
	unix.Close(p.pipe[1])
}
