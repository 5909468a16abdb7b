//go:build windows

package reactor

import (
	"time"

	"github.com/edo/edo/internal/kit/sync"
	"github.com/edo/edo/internal/kit/winsock"
)

// A bell is a socket that any thread can make readable, to end a wait.
type bell struct {
	fd     int // the receiving end of a pair of sockets
	handle int // the sending end
}

// openBell returns a silent bell, or the kernel's error. Nothing that is done to
// the bell can ever put a thread to sleep, and a program that this one starts
// does not inherit it.
//
//edo:step 4.1
func openBell() (bell, error) {
	fd, handle, err := winsock.Pair()
	if err != nil {
		return bell{}, err
	}
	_ = winsock.SetNonblock(fd, true) // cannot fail on a socket just made
	_ = winsock.SetNonblock(handle, true)
	return bell{fd: fd, handle: handle}, nil
}

// ring leaves b.fd readable until the next silence. Any thread may call it, any
// number of times.
//
//edo:step 4.1
func (b bell) ring() {
	_, _ = winsock.Send(b.handle, []byte{1})
}

// silence leaves b.fd unreadable, whether it was rung once, many times or never.
//
//edo:step 4.1
func (b bell) silence() {
	buffer := make([]byte, 512)
	for {
		if _, err := winsock.Recv(b.fd, buffer); err != nil {
			return // WSAEWOULDBLOCK: nothing is left
		}
	}
}

// A poller watches many sockets with WSAPoll. The kernel remembers nothing
// between calls, so the list is kept here.
type poller struct {
	bell bell // on every list, under bellToken
	// WSAPoll, by way of rawsock.Poll. The tests put a call that fails here.
	poll func(entries []winsock.PollFd, milliseconds int) (n int, err error)

	mu      sync.Mutex
	watched map[int]watch // by socket; guarded by mu
}

// A watch is one socket's token, and the directions to ask the kernel about.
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
	const broken = winsock.POLLERR | winsock.POLLHUP | winsock.POLLNVAL
	var ready Ready
	if flags&(winsock.POLLIN|broken) != 0 {
		ready |= Readable
	}
	if flags&(winsock.POLLOUT|broken) != 0 {
		ready |= Writable
	}
	return ready
}

// wait sleeps in the kernel until a watched socket has news, the bell rings, or
// all of timeout has passed.
//
//   - It returns one Event for each socket that the kernel reported this time,
//     and no other Event.
//   - A direction that it has reported is not reported again before a rearm.
//   - A ring that has ended one wait does not end the next.
//   - Any error from the kernel is returned.
//
//edo:step 4.4
func (p *poller) wait(timeout time.Duration) ([]Event, error) {
	entries, tokens := p.list()
	if _, err := p.poll(entries, milliseconds(timeout)); err != nil {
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
