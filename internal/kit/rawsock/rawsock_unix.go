//go:build unix

package rawsock

import "golang.org/x/sys/unix"

// A PollFd is one entry of the list that Poll takes.
type PollFd = unix.PollFd

// The flags of a PollFd, and the errors of a call that was interrupted or would have had to wait.
const (
	POLLIN   = unix.POLLIN
	POLLOUT  = unix.POLLOUT
	POLLERR  = unix.POLLERR
	POLLHUP  = unix.POLLHUP
	POLLNVAL = unix.POLLNVAL
	EINTR    = unix.EINTR
	EAGAIN   = unix.EAGAIN
)

// These are the system's own calls.
var (
	Close       = unix.Close
	Poll        = unix.Poll
	Read        = unix.Read
	SetNonblock = unix.SetNonblock
	Write       = unix.Write
)

// Handle returns fd as package syscall takes it.
func Handle(fd int) int { return fd }

// Entry returns the PollFd that asks about the given events of fd.
func Entry(fd int, events int16) PollFd { return PollFd{Fd: int32(fd), Events: events} }

// Peek is a Read that leaves the bytes in the kernel.
func Peek(fd int, buffer []byte) (int, error) {
	n, _, err := unix.Recvfrom(fd, buffer, unix.MSG_PEEK)
	return n, err
}

// Pair returns two blocking sockets that are joined to each other.
func Pair() (first, second int, err error) {
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	return ends[0], ends[1], err
}

const backlog = unix.SOMAXCONN

// Socket returns a new TCP socket for IPv4.
func Socket() (int, error) { return unix.Socket(unix.AF_INET, unix.SOCK_STREAM, 0) }

// reuseAddress lets a restarted server have its port while old connections are still closing.
func reuseAddress(fd int) error {
	return unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_REUSEADDR, 1)
}
