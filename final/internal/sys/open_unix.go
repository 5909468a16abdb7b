//go:build unix && !linux

package sys

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// AcceptCall names Accept in an error.
const AcceptCall = "accept"

// Socket returns a non-blocking socket, which no child process inherits.
func Socket(family, socketType int) (int, error) {
	return withFlags(func() (int, error) { return unix.Socket(family, socketType, 0) })
}

// Accept returns a connection that is like a new [Socket], and its peer.
func Accept(listener int) (fd int, peer Sockaddr, err error) {
	fd, err = withFlags(func() (fd int, err error) {
		fd, peer, err = syscall.Accept(listener)
		return fd, err
	})
	return fd, peer, err
}

// withFlags makes the descriptor that open returns non-blocking, and closed on exec.
func withFlags(open func() (int, error)) (int, error) {
	syscall.ForkLock.RLock() // no child may start in between
	defer syscall.ForkLock.RUnlock()
	fd, err := open()
	if err != nil {
		return -1, err
	}
	unix.CloseOnExec(fd)
	if err := unix.SetNonblock(fd, true); err != nil {
		unix.Close(fd)
		return -1, err
	}
	return fd, nil
}
