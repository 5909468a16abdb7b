//go:build unix

package stopping

import (
	"errors"
	"net/netip"

	"golang.org/x/sys/unix"
)

func connect(fd int, to netip.AddrPort) error {
	if err := unix.SetNonblock(fd, true); err != nil {
		return err
	}
	err := unix.Connect(fd, &unix.SockaddrInet4{Addr: to.Addr().As4(), Port: int(to.Port())})
	if errors.Is(err, unix.EINPROGRESS) || errors.Is(err, unix.EINTR) {
		return nil // the kernel goes on by itself
	}
	return err
}

// connectResult says how the connect has ended, or unix.EAGAIN if it has not.
func connectResult(fd int) error {
	errno, err := unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_ERROR)
	if err != nil {
		return err
	}
	if errno != 0 {
		return unix.Errno(errno)
	}
	if _, err := unix.Getpeername(fd); errors.Is(err, unix.ENOTCONN) {
		return unix.EAGAIN // no error and no peer: still connecting
	}
	return nil // macOS gives another error for a peer that has closed already
}
