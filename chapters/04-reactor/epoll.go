//go:build linux && !edo_poll

package reactor

import (
	"encoding/binary"
	"errors"
	"time"

	"golang.org/x/sys/unix"
)

// A bell is a descriptor that any thread can make readable, to end a wait.
type bell struct {
	fd int // an eventfd: a counter in the kernel, readable while above zero
}

// openBell returns a silent bell, or the kernel's error. Nothing that is done to
// the bell can ever put a thread to sleep, and a program that this one starts
// does not inherit it.
//
//edo:step 4.1
func openBell() (bell, error) {
	fd, err := unix.Eventfd(0, unix.EFD_NONBLOCK|unix.EFD_CLOEXEC)
	return bell{fd}, err
}

// ring leaves b.fd readable until the next silence. Any thread may call it, any
// number of times.
//
//edo:step 4.1
func (b bell) ring() {
	_, _ = unix.Write(b.fd, binary.NativeEndian.AppendUint64(nil, 1))
}

// silence leaves b.fd unreadable, whether it was rung once, many times or never.
//
//edo:step 4.1
func (b bell) silence() {
	_, _ = unix.Read(b.fd, make([]byte, 8))
}

// A poller watches many descriptors with one epoll instance. In an EpollEvent,
// Fd holds a token's Index, and Pad its Generation.
type poller struct {
	epoll  int
	bell   bell              // watched under bellToken
	buffer []unix.EpollEvent // for the kernel to fill
}

// add starts a watch on fd, or returns the kernel's error. For as long as the
// watch lasts, epoll reports fd under token whenever a task that waits to read
// it, or to write it, could go on. It never reports fd again while nothing
// happens to it.
//
//edo:step 4.2
func (p *poller) add(fd int, token Token) error {
	return unix.EpollCtl(p.epoll, unix.EPOLL_CTL_ADD, fd, &unix.EpollEvent{
		Events: unix.EPOLLIN | unix.EPOLLOUT | unix.EPOLLET,
		Fd:     token.Index,
		Pad:    token.Generation,
	})
}

// remove ends the watch on fd, or returns the kernel's error. The descriptor
// still belongs to the caller.
//
//edo:step 4.2
func (p *poller) remove(fd int) error {
	return unix.EpollCtl(p.epoll, unix.EPOLL_CTL_DEL, fd, nil)
}

// readyFrom returns the directions in which these flags, in any combination,
// show that a system call would not have to wait. Only the tasks that wait in
// those directions will be woken, and none may be left waiting for an event that
// can never come.
//
//edo:step 4.3
func readyFrom(flags uint32) Ready {
	const broken = unix.EPOLLERR | unix.EPOLLHUP
	var ready Ready
	if flags&(unix.EPOLLIN|broken) != 0 {
		ready |= Readable
	}
	if flags&(unix.EPOLLOUT|broken) != 0 {
		ready |= Writable
	}
	return ready
}

// wait sleeps in the kernel until a watched socket has news, the bell rings, a
// signal comes, or all of timeout has passed.
//
//   - It returns one Event for each socket that the kernel reported this time,
//     and no other Event.
//   - A ring that has ended one wait does not end the next.
//   - A signal is not a failure. Any other error from the kernel is returned.
//
//edo:step 4.4
func (p *poller) wait(timeout time.Duration) ([]Event, error) {
	n, err := unix.EpollWait(p.epoll, p.buffer, milliseconds(timeout))
	if errors.Is(err, unix.EINTR) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var events []Event
	for _, raw := range p.buffer[:n] {
		token := Token{Index: raw.Fd, Generation: raw.Pad}
		if token == bellToken {
			p.bell.silence()
			continue
		}
		events = append(events, Event{Token: token, Ready: readyFrom(raw.Events)})
	}
	return events, nil
}
