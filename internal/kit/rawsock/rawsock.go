//go:build unix || windows

// Package rawsock gives one name to each socket call that differs between Unix
// and Windows, so that the book's supplied code is written once. The steps make
// their own system's calls, and do not need it.
package rawsock

import (
	"net/netip"
	"syscall"
)

// Listen returns a TCP socket that listens on an IPv4 address, and the address
// that it was given: with port 0 the kernel picks one.
func Listen(at netip.AddrPort) (fd int, bound netip.AddrPort, err error) {
	if fd, err = Socket(); err != nil {
		return -1, bound, err
	}
	port, err := bindAndListen(fd, at)
	if err != nil {
		_ = Close(fd)
		return -1, bound, err
	}
	return fd, netip.AddrPortFrom(at.Addr(), uint16(port)), nil
}

func bindAndListen(fd int, at netip.AddrPort) (port int, err error) {
	if err := reuseAddress(fd); err != nil {
		return 0, err
	}
	if err := syscall.Bind(Handle(fd), &syscall.SockaddrInet4{Addr: at.Addr().As4(), Port: int(at.Port())}); err != nil {
		return 0, err
	}
	if err := syscall.Listen(Handle(fd), backlog); err != nil {
		return 0, err
	}
	name, err := syscall.Getsockname(Handle(fd))
	if err != nil {
		return 0, err
	}
	return name.(*syscall.SockaddrInet4).Port, nil
}

// CloseOnExec keeps fd from any program that this one starts.
func CloseOnExec(fd int) { syscall.CloseOnExec(Handle(fd)) }
