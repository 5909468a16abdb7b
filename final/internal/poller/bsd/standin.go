//go:build linux && edo_kqueue

// Package bsd is, in this build, a stand-in for kqueue that is made of epoll. It lets
// the kqueue back end run under the tests on Linux:
//
//	go test -tags edo_kqueue ./final/...
//
// Where XNU and FreeBSD differ, it does what is harder for the caller. It panics at a
// request that it cannot imitate.
package bsd

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

type Kevent_t struct {
	Ident  uint64
	Filter int16
	Flags  uint16
	Fflags uint32
}

const (
	EVFILT_READ  = -1
	EVFILT_WRITE = -2
	EVFILT_USER  = -10
	EV_ADD       = 0x1
	EV_DELETE    = 0x2
	EV_CLEAR     = 0x20
	EV_EOF       = 0x8000
	NOTE_TRIGGER = 0x1000000
)

func SetKevent(k *Kevent_t, fd, filter, flags int) {
	k.Ident, k.Filter, k.Flags = uint64(fd), int16(filter), uint16(flags)
}

// A descriptor's two filters fire apart, and an epoll instance takes it only once. So
// the write filters have an instance of their own, which the main one watches.
// An epoll event carries its ident in Fd, and its filter in Pad.
type queue struct {
	main, writes int
	user         int // an eventfd, for the one user event
}

var (
	mu     sync.Mutex
	queues = map[int]queue{} // by main
)

func Kqueue() (int, error) {
	main, err1 := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	writes, err2 := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	user, err3 := unix.Eventfd(0, unix.EFD_CLOEXEC|unix.EFD_NONBLOCK)
	err4 := unix.EpollCtl(main, unix.EPOLL_CTL_ADD, writes, &unix.EpollEvent{Events: unix.EPOLLIN, Pad: EVFILT_WRITE})
	q := queue{main, writes, user}
	if err := cmp.Or(err1, err2, err3, err4); err != nil {
		q.close()
		return -1, err
	}
	mu.Lock()
	defer mu.Unlock()
	queues[main] = q
	return main, nil
}

func Close(kq int) {
	mu.Lock()
	defer mu.Unlock()
	if q, ok := queues[kq]; ok {
		delete(queues, kq)
		q.close()
	}
}

func (q queue) close() {
	unix.Close(q.main)
	unix.Close(q.writes)
	unix.Close(q.user)
}

func Kevent(kq int, changes, events []Kevent_t, timeout *unix.Timespec) (int, error) {
	mu.Lock()
	q, ok := queues[kq]
	mu.Unlock()
	switch {
	case !ok:
		return -1, unix.EBADF
	case timeout != nil && (uint64(timeout.Sec) > math.MaxInt32 || uint64(timeout.Nsec) >= 1e9):
		return -1, unix.EINVAL
	case len(changes) > 0 && len(events) > 0:
		panic("the stand-in for kevent cannot report a change's error as an event")
	case len(events) > 0:
		return q.scan(events, timeout)
	}
	for _, change := range changes {
		if err := q.apply(change); err != nil {
			return -1, err
		}
	}
	return 0, nil
}

func (q queue) apply(change Kevent_t) error {
	if change.Flags&^(EV_ADD|EV_DELETE|EV_CLEAR) != 0 || change.Fflags&^NOTE_TRIGGER != 0 {
		panic(fmt.Sprintf("the stand-in for kevent does not know the flags of %+v", change))
	}
	switch fd := int(change.Ident); change.Filter {
	case EVFILT_READ: // no EPOLLPRI: nothing tells of urgent data
		return control(q.main, fd, unix.EPOLLIN|unix.EPOLLRDHUP, change)
	case EVFILT_WRITE:
		if change.Flags&EV_ADD != 0 && widowed(fd) {
			return unix.EPIPE
		}
		return control(q.writes, fd, unix.EPOLLOUT, change)
	case EVFILT_USER:
		return q.applyToUser(change)
	}
	return unix.EINVAL
}

func (q queue) applyToUser(change Kevent_t) error {
	if change.Ident != 0 {
		panic("the stand-in for kevent has only user event 0")
	}
	var count [8]byte
	switch err := control(q.main, q.user, unix.EPOLLIN, change); {
	case err != nil:
		return err
	case change.Flags&EV_CLEAR != 0: // FreeBSD takes the trigger back
		_, _ = unix.Read(q.user, count[:]) // fails if there was none
	case change.Fflags&NOTE_TRIGGER != 0:
		binary.NativeEndian.PutUint64(count[:], 1)
		_, err = unix.Write(q.user, count[:])
		return err
	}
	return nil
}

// control adds or deletes a filter. Any other change only needs it to be there.
func control(epoll, fd int, interest uint32, change Kevent_t) error {
	if change.Flags&EV_DELETE != 0 {
		return unix.EpollCtl(epoll, unix.EPOLL_CTL_DEL, fd, nil)
	}
	if change.Flags&EV_CLEAR != 0 {
		interest |= unix.EPOLLET
	}
	err := unix.EpollCtl(epoll, unix.EPOLL_CTL_ADD, fd, &unix.EpollEvent{Events: interest, Fd: int32(change.Ident), Pad: int32(change.Filter)})
	switch {
	case errors.Is(err, unix.EEXIST):
		return nil
	case err == nil && change.Flags&EV_ADD == 0:
		return cmp.Or[error](unix.EpollCtl(epoll, unix.EPOLL_CTL_DEL, fd, nil), unix.ENOENT)
	}
	return err
}

// widowed reports whether fd is a pipe whose other end is closed.
func widowed(fd int) bool {
	var fs unix.Statfs_t
	if unix.Fstatfs(fd, &fs) != nil || fs.Type != unix.PIPEFS_MAGIC {
		return false
	}
	n, _ := unix.Poll([]unix.PollFd{{Fd: int32(fd)}}, 0) // asks for nothing but an error or a hang-up
	return n > 0
}

func (q queue) scan(events []Kevent_t, timeout *unix.Timespec) (int, error) {
	ms := -1
	if timeout != nil {
		ms = int(min((time.Duration(timeout.Nano())+time.Millisecond-1)/time.Millisecond, math.MaxInt32))
	}
	var buffer [256]unix.EpollEvent
	fired := buffer[:min(len(events), len(buffer))]
	n, err := unix.EpollWait(q.main, fired, ms)
	if err != nil {
		return -1, err
	}
	for i, event := range fired[:n] {
		if event.Pad == EVFILT_WRITE { // it stands for the write filters, which get the room that is left
			copy(fired[i:], fired[i+1:n])
			writes, _ := unix.EpollWait(q.writes, fired[n-1:], 0) // fails only if it waits
			n += writes - 1
			break
		}
	}
	for i, event := range fired[:n] {
		events[i] = Kevent_t{Ident: uint64(event.Fd), Filter: int16(event.Pad)}
		if event.Events&(unix.EPOLLRDHUP|unix.EPOLLHUP) != 0 {
			events[i].Flags = EV_EOF
		}
	}
	return n, nil
}
