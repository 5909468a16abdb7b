//go:build !linux

package socket

import (
	"syscall"

	"golang.org/x/sys/unix"
)

const acceptCall = "accept"

func sysSocket(family, socketType int) (int, error) {
	return withFlags(func() (int, error) { return unix.Socket(family, socketType, 0) })
}

func sysAccept(listener int) (fd int, peer unix.Sockaddr, err error) {
	fd, err = withFlags(func() (fd int, err error) {
		fd, peer, err = unix.Accept(listener)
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
