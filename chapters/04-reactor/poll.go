//go:build (!linux || edo_poll) && !windows

package reactor

import (
	"errors"
	"time"

	"github.com/edo/edo/internal/kit/sync"
	"golang.org/x/sys/unix"
)

// A bell is a descriptor that any thread can make readable, to end a wait.
type bell struct {
	fd     int // the reading end of a pipe
	handle int // the writing end
}

// openBell returns a silent bell, or the kernel's error. Nothing that is done to
// the bell can ever put a thread to sleep, and a program that this one starts
// does not inherit it.
//
//edo:step 4.1
func openBell() (bell, error) {
	ends := make([]int, 2)
	if err := unix.Pipe(ends); err != nil {
		return bell{}, err
	}
	for _, fd := range ends {
		unix.CloseOnExec(fd)
		_ = unix.SetNonblock(fd, true) // cannot fail on a descriptor just made
	}
	return bell{fd: ends[0], handle: ends[1]}, nil
}

// ring leaves b.fd readable until the next silence. Any thread may call it, any
// number of times.
//
//edo:step 4.1
func (b bell) ring() {
	_, _ = unix.Write(b.handle, []byte{1})
}

// silence leaves b.fd unreadable, whether it was rung once, many times or never.
//
//edo:step 4.1
func (b bell) silence() {
	buffer := make([]byte, 512)
	for {
		if _, err := unix.Read(b.fd, buffer); err != nil {
			return // EAGAIN: the pipe is empty
		}
	}
}

// A poller watches many descriptors with poll(2). The kernel remembers nothing
// between calls, so the list is kept here.
type poller struct {
	bell bell // on every list, under bellToken
	// unix.Poll. Not every system lets a test aim a signal at one thread, so
	// the tests put an interrupted call here instead.
	poll func(entries []unix.PollFd, milliseconds int) (n int, err error)

	mu      sync.Mutex
	watched map[int]watch // by descriptor; guarded by mu
}

// A watch is one descriptor's token, and the directions to ask the kernel about.
type watch struct {
	token Token
	armed Ready
}

// add starts a watch on fd, in both directions, under token. Any thread may call
// it, at any moment of another thread's wait, and that thread is never left
// asleep with a list that lacks fd. It returns nil.
//
//edo:step 4.2
func (p *poller) add(fd int, token Token) error {
	p.mu.Lock()
	p.watched[fd] = watch{token: token, armed: Readable | Writable}
	p.mu.Unlock()
	p.bell.ring()
	return nil
}

// remove ends the watch on fd. Any thread may call it, at any moment of another
// thread's wait, and that thread is never left asleep with a list that still has
// fd. It returns nil.
//
//edo:step 4.2
func (p *poller) remove(fd int) error {
	p.mu.Lock()
	delete(p.watched, fd)
	p.mu.Unlock()
	p.bell.ring()
	return nil
}

// readyFrom returns the directions in which these flags, in any combination,
// show that a system call would not have to wait. Only the tasks that wait in
// those directions will be woken, and none may be left waiting for an event that
// can never come.
//
//edo:step 4.3
func readyFrom(flags int16) Ready {
	const broken = unix.POLLERR | unix.POLLHUP | unix.POLLNVAL
	var ready Ready
	if flags&(unix.POLLIN|broken) != 0 {
		ready |= Readable
	}
	if flags&(unix.POLLOUT|broken) != 0 {
		ready |= Writable
	}
	return ready
}

// wait sleeps in the kernel until a watched socket has news, the bell rings, a
// signal comes, or all of timeout has passed.
//
//   - It returns one Event for each socket that the kernel reported this time,
//     and no other Event.
//   - A direction that it has reported is not reported again before a rearm.
//   - A ring that has ended one wait does not end the next.
//   - A signal is not a failure. Any other error from the kernel is returned.
//
//edo:step 4.4
func (p *poller) wait(timeout time.Duration) ([]Event, error) {
	entries, tokens := p.list()
	_, err := p.poll(entries, milliseconds(timeout))
	if errors.Is(err, unix.EINTR) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var events []Event
	for i, entry := range entries {
		switch {
		case entry.Revents == 0:
		case tokens[i] == bellToken:
			p.bell.silence()
		default:
			event := Event{Token: tokens[i], Ready: readyFrom(entry.Revents)}
			p.disarm(int(entry.Fd), event)
			events = append(events, event)
		}
	}
	return events, nil
}
