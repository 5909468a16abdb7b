package reactor

import (
	"fmt"
	"net/netip"

	"golang.org/x/sys/unix"
)

// Listen returns a listener on an IPv4 address and port, such as
// "127.0.0.1:7000". With port 0 the kernel picks one.
func (r *Reactor) Listen(address string) (*Listener, error) {
	at, err := netip.ParseAddrPort(address)
	if err != nil || !at.Addr().Is4() {
		return nil, fmt.Errorf("listen on %q: want an IPv4 address and a port, as in 127.0.0.1:7000", address)
	}
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM, 0)
	if err != nil {
		return nil, fmt.Errorf("listen on %s: %w", at, err)
	}
	bound, err := bindAndListen(fd, at)
	if err != nil {
		_ = unix.Close(fd)
		return nil, fmt.Errorf("listen on %s: %w", at, err)
	}
	s, err := r.watch(fd)
	if err != nil {
		return nil, fmt.Errorf("listen on %s: %w", at, err)
	}
	return &Listener{source: s, addr: bound.String()}, nil
}

func bindAndListen(fd int, at netip.AddrPort) (bound netip.AddrPort, err error) {
	// Lets a restarted server have its port while old connections are still closing.
	if err := unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_REUSEADDR, 1); err != nil {
		return bound, err
	}
	if err := unix.Bind(fd, &unix.SockaddrInet4{Addr: at.Addr().As4(), Port: int(at.Port())}); err != nil {
		return bound, err
	}
	if err := unix.Listen(fd, unix.SOMAXCONN); err != nil {
		return bound, err
	}
	name, err := unix.Getsockname(fd)
	if err != nil {
		return bound, err
	}
	return netip.AddrPortFrom(at.Addr(), uint16(name.(*unix.SockaddrInet4).Port)), nil
}

// Addr returns the address that l listens on.
func (l *Listener) Addr() string { return l.addr }

// Close stops listening. An Accept, waiting or later, gives net.ErrClosed.
func (l *Listener) Close() { l.source.close() }

// Close ends the connection. A Read or Write, waiting or later, gives
// net.ErrClosed.
func (c *Conn) Close() { c.source.close() }
