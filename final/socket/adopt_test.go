package socket_test

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"os"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/internal/runtimetest/sockettest"
	"github.com/edo/edo/final/internal/sys"
	"github.com/edo/edo/final/socket"
	"github.com/edo/edo/final/timer"
)

func netListen(t testing.TB, network, address string) net.Listener {
	l, err := net.Listen(network, address)
	require.NoError(t, err)
	t.Cleanup(func() { l.Close() })
	return l
}

func netDial(t testing.TB, addr net.Addr) net.Conn {
	c, err := net.Dial(addr.Network(), addr.String())
	require.NoError(t, err)
	t.Cleanup(func() { c.Close() })
	return c
}

// checkTransfer makes each end wait for the other. The end of the stream shows that no
// descriptor of from was left open.
func checkTransfer(t *testing.T, co *future.Co, from, to *socket.Conn) {
	const size = 8 << 20
	received := final.Spawn(co, readToEnd(to))
	require.NoError(t, future.Await(co, from.Write(make([]byte, size))).Err)
	require.NoError(t, from.Close())
	assert.Equal(t, size, len(future.Await(co, received).Value.Value))
}

func TestAdoptedStreamsLoseNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, kind := range streams() {
		inTask(t, func(t *testing.T, co *future.Co) {
			plainListener := netListen(t, kind[0], kind[1])
			plain := netDial(t, plainListener.Addr()) // waits in the queue
			l, err := socket.AdoptListener(co, plainListener)
			require.NoError(t, err)
			assert.Equal(t, plainListener.Addr(), l.Addr())
			server, err := future.Try(co, l.Accept())
			require.NoError(t, err)
			require.NoError(t, future.Await(co, server.Write([]byte("early"))).Err)
			require.NoError(t, plain.SetDeadline(time.Now()))

			client, err := socket.Adopt(co, plain)
			require.NoError(t, err)
			assert.ErrorIs(t, plain.Close(), net.ErrClosed)
			assert.Equal(t, []net.Addr{plain.LocalAddr(), plain.RemoteAddr()}, []net.Addr{client.LocalAddr(), client.RemoteAddr()})
			assert.Equal(t, future.Ok(5), future.Await(co, client.Read(make([]byte, 8))))
			checkTransfer(t, co, client, server)

			require.NoError(t, l.Close())
			assert.ErrorIs(t, plainListener.Close(), net.ErrClosed)
		})
	}
}

func TestAdoptedUDPKeepsItsDatagrams(t *testing.T) {
	needUDPOfNet(t)
	inTask(t, func(t *testing.T, co *future.Co) {
		server, _ := listenUDP(t, co, "127.0.0.1:0")
		plain := netDial(t, server.LocalAddr())
		sizes := []int{1, 0, 2}
		for _, size := range sizes {
			require.NoError(t, future.Await(co, server.WriteTo(make([]byte, size), plain.LocalAddr().(*net.UDPAddr).AddrPort())).Err)
		}
		client, err := socket.Adopt(co, plain)
		require.NoError(t, err)
		for _, size := range sizes {
			assert.Equal(t, future.Ok(size), future.Await(co, client.Read(make([]byte, 8))))
		}
	})
}

func TestAdoptionKeepsOptionsAndSetsFlags(t *testing.T) {
	inTask(t, func(t *testing.T, co *future.Co) {
		plain := netDial(t, listenTCP(t, co).Addr()).(*net.TCPConn)
		require.NoError(t, plain.SetKeepAlive(false))
		require.NoError(t, raw{plain}.Control(sockettest.SetBlocking))
		c, err := socket.Adopt(co, plain)
		require.NoError(t, err)
		x := &trial{T: t}
		assert.Zero(t, x.option(c, syscall.SOL_SOCKET, syscall.SO_KEEPALIVE))
		assert.True(t, x.private(c))
		assert.ErrorIs(t, future.Await(co, timer.TryTimeout(time.Millisecond, c.Read([]byte{0}))).Err, context.DeadlineExceeded, "the read did not block")
	})
}

func TestAnAdoptedUnixListenerRemovesOnlyAFileOfItsOwn(t *testing.T) {
	needUnixSockets(t)
	for _, own := range []bool{true, false} {
		runtimetest.Each(t, func(t *testing.T, rt *final.Runtime) {
			t.Chdir(t.TempDir())
			plain := netListen(t, "unix", path).(*net.UnixListener)
			plain.SetUnlinkOnClose(own)
			require.NoError(t, errOf(socket.AdoptListener(rt, plain)))
			netDial(t, plain.Addr())
			require.NoError(t, rt.Close())
			assert.Equal(t, own, errors.Is(errOf(os.Stat(path)), os.ErrNotExist))
		})
	}
}

func TestWhatCannotBeAdoptedSaysWhyAndStaysOpen(t *testing.T) {
	rt := runtimetest.New(t, final.Config{Workers: 1})
	l := netListen(t, "tcp", "127.0.0.1:0")
	c := netDial(t, l.Addr())
	pipe, _ := net.Pipe()
	type wrapper struct{ *net.TCPConn }
	for _, c := range []net.Conn{pipe, tls.Client(c, nil), wrapper{c.(*net.TCPConn)}, nil} {
		err := errOf(socket.Adopt(rt, c))
		assert.ErrorIs(t, err, errors.ErrUnsupported)
		assert.ErrorContains(t, err, fmt.Sprintf("%T has no descriptor of its own", c))
	}
	assert.ErrorContains(t, errOf(socket.AdoptListener(rt, tls.NewListener(l, nil))), "*tls.listener has no descriptor")

	assert.NoError(t, pipe.SetDeadline(time.Time{}))
	checkRefusals(t, c, l)
}

// checkRefusals tries runtimes that can adopt nothing. It then closes c and l, and tries again.
func checkRefusals(t *testing.T, c net.Conn, l net.Listener) {
	checkRefused(t, runtimetest.New(t, final.Config{DisableIO: true}), c, l, "Config.DisableIO")
	closed := runtimetest.New(t, final.Config{Workers: 1})
	require.NoError(t, closed.Close())
	checkRefused(t, closed, c, l, "runtime is closed")

	if l.Addr().Network() == "unix" {
		assert.FileExists(t, l.Addr().String())
	}
	assert.NoError(t, errors.Join(c.Close(), l.Close()))
	checkRefused(t, runtimetest.New(t, final.Config{Workers: 1}), c, l, net.ErrClosed.Error())
}

func checkRefused(t *testing.T, s future.Scope, c net.Conn, l net.Listener, cause string) {
	assert.ErrorContains(t, errOf(socket.Adopt(s, c)), cause)
	assert.ErrorContains(t, errOf(socket.AdoptListener(s, l)), cause)
}

func TestAUnixListenerThatIsNotAdoptedKeepsItsFile(t *testing.T) {
	needUnixSockets(t)
	t.Chdir(t.TempDir())
	l := netListen(t, "unix", path)
	checkRefusals(t, netDial(t, l.Addr()), l)
}

func TestUDPWithNoPeerCannotBeAdopted(t *testing.T) {
	needUDPOfNet(t)
	noPeer, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	assert.ErrorIs(t, errOf(socket.Adopt(runtimetest.New(t, final.Config{Workers: 1}), noPeer)), sys.ENOTCONN)
	assert.NoError(t, noPeer.Close())
}
