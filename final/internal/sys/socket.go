//go:build unix || windows

package sys

import (
	"math"
	"os"
	"syscall"
)

// Every system took these from BSD's sockets, so they are written once.

type (
	Errno = syscall.Errno
	Conn  = syscall.Conn

	Sockaddr      = syscall.Sockaddr
	SockaddrInet4 = syscall.SockaddrInet4
	SockaddrInet6 = syscall.SockaddrInet6
	SockaddrUnix  = syscall.SockaddrUnix
)

// Address families, and types of socket.
const (
	Inet4 = syscall.AF_INET
	Inet6 = syscall.AF_INET6
	Unix  = syscall.AF_UNIX

	Stream   = syscall.SOCK_STREAM
	Datagram = syscall.SOCK_DGRAM
)

// Named names the call behind a bare Errno, as package net does. It leaves other errors alone.
func Named(call string, err error) error {
	if errno, ok := err.(Errno); ok { //nolint:errorlint // one that is wrapped has a name already
		return os.NewSyscallError(call, errno)
	}
	return err
}

// Bind gives fd its own address.
func Bind(fd int, sa Sockaddr) error { return syscall.Bind(handle(fd), sa) }

// Listen asks for the longest queue of new connections that the system allows.
func Listen(fd int) error { return syscall.Listen(handle(fd), math.MaxInt32) }

// CloseWrite ends the stream that the peer reads.
func CloseWrite(fd int) error { return syscall.Shutdown(handle(fd), syscall.SHUT_WR) }

// Unlink removes the file that Bind made for a Unix socket.
func Unlink(path string) error { return syscall.Unlink(path) }

// LocalName returns the address of fd's own end. If the system has none to give, the
// peer has gone, which a read will say.
func LocalName(fd int) Sockaddr {
	sa, _ := syscall.Getsockname(handle(fd))
	return sa
}

// takeError returns the error that a socket has kept for its owner, if there is one.
func takeError(fd int) error {
	errno, err := syscall.GetsockoptInt(handle(fd), syscall.SOL_SOCKET, soError)
	if err == nil && errno != 0 {
		return Errno(errno)
	}
	return err
}
