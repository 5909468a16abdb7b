package socket_test

import (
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
	"golang.org/x/sys/unix"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/socket"
)

func netListen(t *testing.T, network, address string) net.Listener {
	l, err := net.Listen(network, address)
	require.NoError(t, err)
	t.Cleanup(func() { l.Close() })
	return l
}

func netDial(t *testing.T, addr net.Addr) net.Conn {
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
	for network, address := range map[string]string{"tcp": "127.0.0.1:0", "unix": path} {
		inTask(t, func(t *testing.T, co *future.Co) {
			plainListener := netListen(t, network, address)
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
		require.NoError(t, raw{plain}.Control(func(fd int) error { return unix.SetNonblock(fd, false) }))
		c, err := socket.Adopt(co, plain)
		require.NoError(t, err)
		x := &trial{T: t}
		assert.Zero(t, x.option(c, unix.SOL_SOCKET, unix.SO_KEEPALIVE))
		closedOnExec, nonBlocking := x.flags(c)
		assert.True(t, closedOnExec)
		assert.True(t, nonBlocking)
	})
}

func TestAnAdoptedUnixListenerRemovesOnlyAFileOfItsOwn(t *testing.T) {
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
	t.Chdir(t.TempDir())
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

	noPeer, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	assert.ErrorIs(t, errOf(socket.Adopt(rt, noPeer)), syscall.ENOTCONN)
	datagrams, err := net.ListenPacket("unixgram", path)
	require.NoError(t, err)
	assert.ErrorContains(t, errOf(socket.Adopt(rt, netDial(t, datagrams.LocalAddr()))), "unknown network unixgram")

	own := netListen(t, "unix", "own")
	refused := func(s future.Scope, cause string) {
		assert.ErrorContains(t, errOf(socket.Adopt(s, c)), cause)
		assert.ErrorContains(t, errOf(socket.AdoptListener(s, l)), cause)
		assert.ErrorContains(t, errOf(socket.AdoptListener(s, own)), cause)
	}
	refused(runtimetest.New(t, final.Config{DisableIO: true}), "Config.DisableIO")
	restore := denyDescriptors(t)
	refused(rt, "too many open files")
	restore()
	closed := runtimetest.New(t, final.Config{Workers: 1})
	require.NoError(t, closed.Close())
	refused(closed, "runtime is closed")

	assert.FileExists(t, "own")
	assert.NoError(t, errors.Join(pipe.SetDeadline(time.Time{}), noPeer.Close(), datagrams.Close(), c.Close(), l.Close(), own.Close()))
	refused(rt, net.ErrClosed.Error())
}
