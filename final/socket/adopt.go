package socket

import (
	"errors"
	"fmt"
	"net"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/reactor"
	"github.com/edo/edo/final/internal/sys"
	"github.com/edo/edo/final/internal/task"
)

// Adopt moves a connection of package net to the runtime of s, and does not block.
// Use it for one that a library gave you, or that needed a net.Dialer's settings.
// The socket keeps its options and its unread bytes, but not its deadlines.
//
// It takes a *net.TCPConn, a *net.UnixConn on "unix", or a *net.UDPConn that has a
// peer. Any other type gives [errors.ErrUnsupported]: the end of a net.Pipe has no
// descriptor, and a wrapper such as *tls.Conn has state that would be left behind.
//
// On success c is closed, and the connection lives on in the result. On failure c is
// unchanged, and still yours to close.
func Adopt(s future.Scope, c net.Conn) (*Conn, error) {
	switch c.(type) {
	case *net.TCPConn, *net.UnixConn, *net.UDPConn:
	default:
		return nil, notASocket(c)
	}
	local, remote := c.LocalAddr(), c.RemoteAddr()
	if remote == nil {
		return nil, adoptError(local, sys.ENOTCONN)
	}
	k, source, err := takeOver(s, c.(sys.Conn), remote)
	if err != nil {
		return nil, err
	}
	c.Close()
	return &Conn{source: source, kind: k, local: local, remote: remote}, nil
}

// AdoptListener is [Adopt] for a *net.TCPListener, or a *net.UnixListener on "unix".
// Connections that are waiting stay in the queue. Those that it accepts get the same
// options as with [Listen].
//
// On success the result owns l: do not use or close l again. Closing the result
// removes a Unix socket's file if closing l would have. On failure l is unchanged,
// and still yours to close.
func AdoptListener(s future.Scope, l net.Listener) (*Listener, error) {
	switch l.(type) {
	case *net.TCPListener, *net.UnixListener:
	default:
		return nil, notASocket(l)
	}
	k, source, err := takeOver(s, l.(sys.Conn), l.Addr())
	if err != nil {
		return nil, err
	}
	if k.protocol == unixStream { // only l knows whether the file is its own to remove
		source.OnClose(func() { l.Close() })
	} else {
		l.Close()
	}
	return &Listener{source: source, kind: k, addr: l.Addr()}, nil
}

// takeOver registers a second descriptor for the socket. Package net cannot let go of
// its own, except by closing it.
func takeOver(s future.Scope, socket sys.Conn, addr net.Addr) (*kind, *reactor.Source, error) {
	k, err := kindOf(addr.Network())
	if err != nil {
		return nil, nil, adoptError(addr, err)
	}
	r, err := task.Of(s).IO()
	if err != nil {
		return nil, nil, adoptError(addr, err)
	}
	source, err := registerCopy(r, socket)
	if err != nil {
		return nil, nil, adoptError(addr, err)
	}
	return k, source, nil
}

func registerCopy(r *reactor.Reactor, socket sys.Conn) (source *reactor.Source, err error) {
	raw, err := socket.SyscallConn()
	if err != nil {
		return nil, err
	}
	if raw.Control(func(fd uintptr) { source, err = r.RegisterCopy(fd, func() {}) }) != nil {
		return nil, net.ErrClosed
	}
	if err != nil {
		return nil, err
	}
	if err := source.Control(sys.SetNonblock); err != nil { // it is off on Windows, and after File.Fd
		source.Close()
		return nil, err
	}
	return source, nil
}

func notASocket(v any) error {
	return &net.OpError{Op: "adopt", Err: fmt.Errorf("%w: %T has no descriptor of its own", errors.ErrUnsupported, v)}
}

func adoptError(addr net.Addr, err error) error {
	return &net.OpError{Op: "adopt", Net: addr.Network(), Addr: addr, Err: err}
}
