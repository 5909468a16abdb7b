package reactor

import (
	"fmt"
	"net/netip"

	"github.com/edo/edo/internal/kit/rawsock"
)

// Listen returns a listener on an IPv4 address and port, such as
// "127.0.0.1:7000". With port 0 the kernel picks one.
func (r *Reactor) Listen(address string) (*Listener, error) {
	at, err := netip.ParseAddrPort(address)
	if err != nil || !at.Addr().Is4() {
		return nil, fmt.Errorf("listen on %q: want an IPv4 address and a port, as in 127.0.0.1:7000", address)
	}
	fd, bound, err := rawsock.Listen(at)
	if err != nil {
		return nil, fmt.Errorf("listen on %s: %w", at, err)
	}
	s, err := r.watch(fd)
	if err != nil {
		return nil, fmt.Errorf("listen on %s: %w", at, err)
	}
	return &Listener{source: s, addr: bound.String()}, nil
}

// Addr returns the address that l listens on.
func (l *Listener) Addr() string { return l.addr }

// Close stops listening. An Accept, waiting or later, gives net.ErrClosed.
func (l *Listener) Close() { l.source.close() }

// Close ends the connection. A Read or Write, waiting or later, gives
// net.ErrClosed.
func (c *Conn) Close() { c.source.close() }
