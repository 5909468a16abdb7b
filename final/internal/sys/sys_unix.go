//go:build unix

package sys

import (
	"errors"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

func handle(fd int) int { return fd }

const soError = unix.SO_ERROR

// The errors that portable code tells apart.
const (
	EADDRNOTAVAIL   = unix.EADDRNOTAVAIL
	EAFNOSUPPORT    = unix.EAFNOSUPPORT
	EAGAIN          = unix.EAGAIN
	ECONNABORTED    = unix.ECONNABORTED
	ECONNREFUSED    = unix.ECONNREFUSED
	EINTR           = unix.EINTR
	ENOTCONN        = unix.ENOTCONN
	EPROTONOSUPPORT = unix.EPROTONOSUPPORT
)

// MaxTransfer is the most that one call should be asked to move. Kernels refuse or
// cut short larger requests.
const MaxTransfer = 1 << 30

// Close closes fd.
func Close(fd int) error { return unix.Close(fd) }

// Duplicate returns another descriptor for what fd stands for. No child process
// inherits it. Its error is named.
func Duplicate(fd uintptr) (int, error) {
	const afterStderr = 3 // Go ends the process at a SIGPIPE on descriptor 1 or 2
	copied, err := unix.FcntlInt(fd, unix.F_DUPFD_CLOEXEC, afterStderr)
	if errors.Is(err, unix.EINVAL) { // the limit allows no descriptor that high
		err = unix.EMFILE
	}
	return copied, Named("fcntl", err)
}

// SetNonblock makes a call on fd fail with EAGAIN where it would wait. Its error is named.
func SetNonblock(fd int) error { return Named("fcntl", unix.SetNonblock(fd, true)) }

// Readable returns EAGAIN if a read of fd would wait.
func Readable(fd int) error {
	n, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
	if err == nil && n == 0 {
		return EAGAIN
	}
	return err
}

// Connect begins a connection, which is made or refused by the time fd can be written.
func Connect(fd int, peer Sockaddr) error {
	if err := syscall.Connect(fd, peer); !errors.Is(err, unix.EINPROGRESS) && !errors.Is(err, EINTR) {
		return err
	}
	return nil
}

// Connected returns the outcome of a Connect to dialed, or EAGAIN if there is none yet.
// The peer is nil if the system has no name for it, as BSD has none for one that has closed.
func Connected(fd int, dialed Sockaddr) (peer Sockaddr, err error) {
	peer, noName := syscall.Getpeername(fd)
	// This comes second, or on macOS a refusal in between would look like a peer that has closed.
	if err := takeError(fd); err != nil {
		return nil, err
	}
	// A Unix socket connects at once. FreeBSD calls it not connected when its peer has closed.
	if _, atOnce := dialed.(*SockaddrUnix); !atOnce && errors.Is(noName, ENOTCONN) {
		return nil, EAGAIN
	}
	return peer, nil
}

// ReadFrom takes one datagram. It is truncated if it did not fit in buf.
func ReadFrom(fd int, buf []byte) (n int, from Sockaddr, truncated bool, err error) {
	n, _, flags, from, err := syscall.Recvmsg(fd, buf, nil, 0)
	if err == nil && from == nil && len(buf) == 0 { // how BSD answers an empty read when nothing has come
		err = EAGAIN
	}
	return n, from, flags&unix.MSG_TRUNC != 0, err
}

// WriteTo sends one datagram.
func WriteTo(fd int, buf []byte, to Sockaddr) error { return syscall.Sendto(fd, buf, 0, to) }

// Nap gives up the processor for the shortest time that the system offers. Linux
// stretches it to about 50 µs. A time.Sleep could last a millisecond.
func Nap() {
	nap := unix.NsecToTimeval(int64(time.Microsecond))
	_, _ = unix.Select(0, nil, nil, nil, &nap) // a signal only ends it early
}
