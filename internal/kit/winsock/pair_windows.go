package winsock

import (
	"errors"

	"golang.org/x/sys/windows"
)

// Pair returns two blocking sockets, such that what is sent on one can be
// received from the other. A program that this one starts inherits neither.
//
// Winsock has no such call, so this is a TCP connection of the computer to itself.
func Pair() (first, second int, err error) {
	listener, err := Socket()
	if err != nil {
		return -1, -1, err
	}
	defer Close(listener) //nolint:errcheck // nothing was sent on it
	if first, err = Socket(); err != nil {
		return -1, -1, err
	}
	if second, err = join(windows.Handle(first), windows.Handle(listener)); err != nil {
		return -1, -1, errors.Join(err, Close(first))
	}
	for _, fd := range []windows.Handle{windows.Handle(first), windows.Handle(second)} {
		windows.CloseOnExec(fd)
		// TCP would hold a small send back, in case more follows.
		_ = windows.SetsockoptInt(fd, windows.IPPROTO_TCP, windows.TCP_NODELAY, 1) // every TCP socket has it
	}
	return first, second, nil
}

// join connects client to listener, and returns the other end of that connection.
func join(client, listener windows.Handle) (int, error) {
	if err := windows.Bind(listener, &windows.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}}); err != nil {
		return -1, err
	}
	if err := windows.Listen(listener, windows.SOMAXCONN); err != nil {
		return -1, err
	}
	at, err := windows.Getsockname(listener)
	if err != nil {
		return -1, err
	}
	if err := windows.Connect(client, at); err != nil {
		return -1, err
	}
	from, err := windows.Getsockname(client)
	if err != nil {
		return -1, err
	}
	for {
		fd, err := Accept(int(listener))
		if err != nil {
			return -1, err
		}
		if peer, err := windows.Getpeername(windows.Handle(fd)); err == nil && same(peer, from) {
			return fd, nil
		}
		_ = Close(fd) // another program has found the port
	}
}

func same(a, b windows.Sockaddr) bool {
	x, y := a.(*windows.SockaddrInet4), b.(*windows.SockaddrInet4)
	return x.Addr == y.Addr && x.Port == y.Port
}
