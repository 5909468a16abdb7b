package socket

import (
	"net"
	"net/netip"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/reactor"
	"github.com/edo/edo/final/internal/sys"
	"github.com/edo/edo/final/internal/task"
)

// A PacketConn is a UDP socket that exchanges datagrams with any number of peers.
// Several tasks may use it at once. For one peer, [Dial] is simpler.
type PacketConn struct {
	source *reactor.Source
	kind   *kind
	local  net.Addr
	ipv6   bool
}

// ListenPacket is [Listen] for the networks "udp", "udp4" and "udp6".
func ListenPacket(s future.Scope, network, address string) (*PacketConn, error) {
	b, err := bind(s, network, address, true)
	if err != nil {
		return nil, err
	}
	return &PacketConn{source: b.source, kind: b.kind, local: b.netAddr(b.bound), ipv6: family(b.bound) == sys.Inet6}, nil
}

// LocalAddr returns the address that c listens on.
func (c *PacketConn) LocalAddr() net.Addr { return c.local }

// Close closes the socket. Waiting and later operations fail with net.ErrClosed.
// It is safe from any goroutine.
func (c *PacketConn) Close() error { return c.opError("close", nil, c.source.Close()) }

// Drop closes a socket that nobody took from its future.
func (c *PacketConn) Drop() { c.Close() }

// Control is like [Conn.Control]. Use it to join a multicast group.
func (c *PacketConn) Control(fn func(fd int) error) error {
	return c.opError("control", nil, c.source.Control(fn))
}

func (c *PacketConn) opError(op string, peer net.Addr, err error) error {
	return c.kind.opError(op, c.local, peer, sys.Named(op, err))
}

// A Packet is a datagram that has been received.
type Packet struct {
	Data      []byte // the start of the buffer that was given to ReadFrom
	From      netip.AddrPort
	Truncated bool // the buffer was too small, and the rest is lost
}

// ReadFrom returns a future that reads the next datagram into buf.
//
// Dropping it loses nothing: a datagram is taken only in the poll that is ready.
func (c *PacketConn) ReadFrom(buf []byte) *ReadFrom {
	return &ReadFrom{conn: c, buf: buf, op: c.source.Reading()}
}

// A ReadFrom is the future that [PacketConn.ReadFrom] returns.
type ReadFrom struct {
	conn *PacketConn
	buf  []byte
	op   reactor.Op
}

// Poll implements [future.Future].
func (r *ReadFrom) Poll(cx *future.Context) future.Poll[future.Result[Packet]] {
	var packet Packet
	done, err := r.op.Poll(task.Of(cx).Base(), func(fd int) (bool, error) {
		n, from, truncated, err := sys.ReadFrom(fd, r.buf)
		if err == nil {
			packet = Packet{Data: r.buf[:n], From: addrPort(from), Truncated: truncated}
		}
		return false, err
	})
	if !done {
		return future.Pending[future.Result[Packet]]()
	}
	return future.Ready(future.Result[Packet]{Value: packet, Err: r.conn.opError("read", nil, sys.Named("recvmsg", err))})
}

// Drop stops waiting.
func (r *ReadFrom) Drop() { r.op.Drop() }

// WriteTo returns a future that sends buf to peer as one datagram. Its result is
// len(buf), or an error.
//
// Dropping it sends nothing.
func (c *PacketConn) WriteTo(buf []byte, peer netip.AddrPort) *WriteTo {
	return &WriteTo{conn: c, buf: buf, peer: peer, op: c.source.Writing()}
}

// A WriteTo is the future that [PacketConn.WriteTo] returns.
type WriteTo struct {
	conn *PacketConn
	buf  []byte
	peer netip.AddrPort
	op   reactor.Op
}

// Poll implements [future.Future].
func (w *WriteTo) Poll(cx *future.Context) future.Poll[future.Result[int]] {
	switch done, err := w.op.Poll(task.Of(cx).Base(), w.attempt); {
	case !done:
		return future.Pending[future.Result[int]]()
	case !w.peer.IsValid():
		return count(0, w.conn.opError("write", nil, err))
	case err != nil:
		return count(0, w.conn.opError("write", net.UDPAddrFromAddrPort(w.peer), sys.Named("sendto", err)))
	}
	return count(len(w.buf), nil)
}

func (w *WriteTo) attempt(fd int) (short bool, err error) {
	switch ip := w.peer.Addr().Unmap(); {
	case !ip.IsValid():
		return false, errMissingAddress
	case w.conn.ipv6:
		return false, sys.WriteTo(fd, w.buf, sockaddr6(w.peer))
	case !ip.Is4():
		return false, &net.AddrError{Err: "non-IPv4 address", Addr: ip.WithZone("").String()}
	}
	return false, sys.WriteTo(fd, w.buf, sockaddr(w.peer))
}

// Drop stops waiting.
func (w *WriteTo) Drop() { w.op.Drop() }
