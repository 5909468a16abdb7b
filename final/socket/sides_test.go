package socket_test

import (
	"context"
	"io"
	"net"
	"net/netip"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/bridge"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/internal/runtimetest/sockettest"
	"github.com/edo/edo/final/socket"
)

// A side is package net or package socket, behind the same blocking calls. What it
// opens is closed when its test ends.
type side interface {
	Dial(network, address string) (conn, error)
	Listen(network, address string) (listener, error)
	ListenPacket(network, address string) (packetConn, error)
	Resolve(network, address string) (first netip.AddrPort, err error)
	BeforeConnect(func(fd int))
}

type descriptor interface {
	io.Closer
	Control(func(fd int) error) error
}

type conn interface {
	descriptor
	io.ReadWriter
	CloseWrite() error
	LocalAddr() net.Addr
	RemoteAddr() net.Addr
	WithDeadlines() net.Conn
}

type listener interface {
	descriptor
	Accept() (conn, error)
	Addr() net.Addr
}

type packetConn interface {
	descriptor
	ReadFrom(buf []byte) (socket.Packet, error)
	WriteTo(buf []byte, peer netip.AddrPort) (int, error)
	LocalAddr() net.Addr
}

type netSide struct {
	t      *testing.T
	dialer net.Dialer
}

func (s *netSide) Dial(network, address string) (conn, error) {
	return s.conn(s.dialer.DialContext(s.t.Context(), network, address))
}

func (s *netSide) conn(c net.Conn, err error) (conn, error) {
	if err != nil {
		return nil, err
	}
	s.t.Cleanup(func() { c.Close() })
	return netConn{c, raw{c.(syscall.Conn)}}, nil
}

func (s *netSide) Listen(network, address string) (listener, error) {
	l, err := net.Listen(network, address)
	if err != nil {
		return nil, err
	}
	s.t.Cleanup(func() { l.Close() })
	return netListener{l, raw{l.(syscall.Conn)}, s}, nil
}

func (s *netSide) ListenPacket(network, address string) (packetConn, error) {
	c, err := net.ListenPacket(network, address)
	if err != nil {
		return nil, err
	}
	s.t.Cleanup(func() { c.Close() })
	return netPacketConn{c, raw{c.(syscall.Conn)}}, nil
}

func (s *netSide) Resolve(network, address string) (netip.AddrPort, error) {
	addr, err := net.ResolveTCPAddr(network, address)
	return netip.AddrPortFrom(addr.AddrPort().Addr().Unmap(), addr.AddrPort().Port()), err
}

func (s *netSide) BeforeConnect(fn func(fd int)) {
	s.dialer.Control = func(_, _ string, c syscall.RawConn) error { return c.Control(func(fd uintptr) { fn(int(fd)) }) }
}

type raw struct{ socket syscall.Conn }

func (r raw) Control(fn func(fd int) error) error {
	c, err := r.socket.SyscallConn()
	if err != nil {
		return err
	}
	if closed := c.Control(func(fd uintptr) { err = fn(int(fd)) }); closed != nil {
		return closed
	}
	return err
}

type netConn struct {
	net.Conn
	raw
}

func (c netConn) CloseWrite() error       { return c.Conn.(interface{ CloseWrite() error }).CloseWrite() }
func (c netConn) WithDeadlines() net.Conn { return c.Conn }

type netListener struct {
	net.Listener
	raw
	side *netSide
}

func (l netListener) Accept() (conn, error) { return l.side.conn(l.Listener.Accept()) }

type netPacketConn struct {
	net.PacketConn
	raw
}

func (c netPacketConn) ReadFrom(buf []byte) (socket.Packet, error) {
	n, _, flags, from, err := c.PacketConn.(*net.UDPConn).ReadMsgUDPAddrPort(buf, nil)
	if err != nil {
		return socket.Packet{}, err
	}
	return socket.Packet{Data: buf[:n], From: from, Truncated: flags&sockettest.TruncatedBit != 0}, nil
}

func (c netPacketConn) WriteTo(buf []byte, peer netip.AddrPort) (int, error) {
	if !peer.IsValid() {
		return c.PacketConn.WriteTo(buf, (*net.UDPAddr)(nil))
	}
	return c.PacketConn.WriteTo(buf, net.UDPAddrFromAddrPort(peer))
}

// ourSide runs each operation as a task.
type ourSide struct {
	t  *testing.T
	rt *final.Runtime
}

func newOurSide(t *testing.T, rt *final.Runtime) ourSide {
	go final.BlockOn(rt, runtimetest.Never()) //nolint:errcheck // keeps a current-thread runtime going until it closes
	return ourSide{t, rt}
}

func await[T any](s ourSide, f future.Future[future.Result[T]]) (T, error) {
	ctx, cancel := context.WithTimeout(context.Background(), runtimetest.Patience)
	defer cancel()
	r, err := bridge.Wait(ctx, final.Spawn(s.rt, f))
	if err != nil {
		return r.Value, err
	}
	return r.Value, r.Err
}

func (s ourSide) Dial(network, address string) (conn, error) {
	c, err := await(s, socket.Dial(network, address))
	return ourConn{c, s}, err
}

func (s ourSide) Listen(network, address string) (listener, error) {
	l, err := socket.Listen(s.rt, network, address)
	return ourListener{l, s}, err
}

func (s ourSide) ListenPacket(network, address string) (packetConn, error) {
	c, err := socket.ListenPacket(s.rt, network, address)
	return ourPacketConn{c, s}, err
}

func (s ourSide) Resolve(network, address string) (netip.AddrPort, error) {
	addrs, err := await(s, socket.Resolve(network, address))
	if err != nil {
		return netip.AddrPort{}, err
	}
	require.NotEmpty(s.t, addrs)
	return addrs[0], nil
}

func (s ourSide) BeforeConnect(fn func(fd int)) { socket.OnNewSocket(s.t, fn) }

type ourConn struct {
	*socket.Conn
	side ourSide
}

func (c ourConn) Read(buf []byte) (int, error)  { return await(c.side, c.Conn.Read(buf)) }
func (c ourConn) Write(buf []byte) (int, error) { return await(c.side, c.Conn.Write(buf)) }
func (c ourConn) WithDeadlines() net.Conn       { return bridge.Conn(c.Conn) }

type ourListener struct {
	*socket.Listener
	side ourSide
}

func (l ourListener) Accept() (conn, error) {
	c, err := await(l.side, l.Listener.Accept())
	return ourConn{c, l.side}, err
}

type ourPacketConn struct {
	*socket.PacketConn
	side ourSide
}

func (c ourPacketConn) ReadFrom(buf []byte) (socket.Packet, error) {
	return await(c.side, c.PacketConn.ReadFrom(buf))
}

func (c ourPacketConn) WriteTo(buf []byte, peer netip.AddrPort) (int, error) {
	return await(c.side, c.PacketConn.WriteTo(buf, peer))
}

// A call is a blocking call that runs in the background.
type call chan error

func start(fn func() error) call {
	c := make(call, 1)
	go func() { c <- fn() }()
	return c
}

// waiting reports whether the call has not returned after d. A slow machine cannot make
// that false for a call that never returns.
func (c call) waiting(d time.Duration) bool {
	time.Sleep(d)
	return len(c) == 0
}

func (c call) result(t testing.TB) error {
	select {
	case err := <-c:
		return err
	case <-time.After(runtimetest.Patience):
		t.Fatal("the call is still waiting")
		return nil
	}
}
