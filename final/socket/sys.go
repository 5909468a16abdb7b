package socket

import (
	"net"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// syscallError names the call behind a bare errno, as package net does.
func syscallError(call string, err error) error {
	if errno, ok := err.(syscall.Errno); ok { //nolint:errorlint // one that is wrapped has a name already
		return os.NewSyscallError(call, errno)
	}
	return err
}

// localName returns the address of fd's own end. If the system has none to give, the
// peer has gone, which a read will say.
func localName(fd int) unix.Sockaddr {
	sa, _ := unix.Getsockname(fd)
	return sa
}

// duplicate returns another descriptor for socket, non-blocking and closed on exec.
func duplicate(socket syscall.Conn) (fd int, err error) {
	raw, err := socket.SyscallConn()
	if err != nil {
		return -1, err
	}
	if raw.Control(func(original uintptr) { fd, err = unix.FcntlInt(original, unix.F_DUPFD_CLOEXEC, 0) }) != nil {
		return -1, net.ErrClosed
	}
	if err != nil {
		return -1, syscallError("fcntl", err)
	}
	if err := unix.SetNonblock(fd, true); err != nil { // File.Fd may have turned it off
		unix.Close(fd)
		return -1, syscallError("fcntl", err)
	}
	return fd, nil
}
