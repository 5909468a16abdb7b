package socket_test

import (
	"bytes"
	"context"
	"io"
	"maps"
	"net"
	"net/netip"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/socket"
	"github.com/edo/edo/final/timer"
)

// TestUnlikeNet checks that each difference in the manual is still one.
func TestUnlikeNet(t *testing.T) {
	manual, err := os.ReadFile("../../docs/runtime.md")
	require.NoError(t, err)
	_, section, _ := strings.Cut(string(manual), "## Sockets")
	section, _, _ = strings.Cut(section, "\n## ")
	var listed []string
	for _, row := range regexp.MustCompile(`(?m)^\| (.+?) \|`).FindAllStringSubmatch(section, -1) {
		listed = append(listed, row[1])
	}
	assert.ElementsMatch(t, append(slices.Collect(maps.Keys(differences)), "Case"), listed)

	onEachSide(t, differences)
}

var differences = cases{
	"A time limit": func(x *trial) {
		_, client, _ := x.pair("tcp", "127.0.0.1:0")
		var err error
		if c, ours := client.(ourConn); ours {
			_, err = await(c.side, timer.TryTimeout(0, c.Conn.Read([]byte{0})))
			assert.ErrorIs(x, err, context.DeadlineExceeded)
			assert.NotErrorIs(x, err, os.ErrDeadlineExceeded)
		} else {
			require.NoError(x, client.WithDeadlines().SetDeadline(time.Now()))
			_, err = client.Read([]byte{0})
			assert.ErrorIs(x, err, os.ErrDeadlineExceeded)
		}
		x.note(os.IsTimeout(err))
	},
	"An address never answers": func(x *trial) {
		port := reservePort(x)
		neverAnswer(x, "127.0.0.1:"+port)
		x.listen("tcp", "127.0.0.2:"+port)
		if !x.onNet() {
			assert.Equal(x, "127.0.0.2:"+port, x.dial("tcp", "two.test.:"+port).RemoteAddr().String())
			return
		}
		ctx, cancel := context.WithCancel(x.Context())
		defer cancel()
		time.AfterFunc(400*time.Millisecond, cancel)
		assert.ErrorIs(x, errOf(new(net.Dialer).DialContext(ctx, "tcp", "two.test.:"+port)), context.Canceled)
	},
	"Two writes at once": func(x *trial) {
		_, client, server := x.pair("unix", path)
		long := make([]byte, 4<<20)
		if c, ours := client.(ourConn); ours {
			write := c.Conn.Write(long)
			defer write.Drop()
			require.Error(x, errOf(await(c.side, timer.TryTimeout(0, future.Borrow(write)))))
		} else {
			start(func() error { return errOf(client.Write(long)) })
		}
		require.NoError(x, errOf(server.Read([]byte{0}))) // the long one has begun
		start(func() error { defer client.Close(); return errOf(client.Write([]byte{1})) })
		rest, err := io.ReadAll(server)
		require.NoError(x, err)
		require.Contains(x, string(rest), "\x01")
		assert.Equal(x, x.onNet(), bytes.IndexByte(rest, 1) == len(long)-1, "the short one came after all of the long one")
	},
	"`SO_LINGER` with a time": func(x *trial) {
		_, client, server := x.pair("tcp", "127.0.0.1:0")
		x.linger(client, 3600)
		c := client.WithDeadlines()
		sent := 0
		for sent == 0 {
			require.NoError(x, c.SetWriteDeadline(time.Now().Add(10*time.Millisecond)))
			sent, _ = c.Write(make([]byte, moreThanFits))
		}
		closing := start(client.Close)
		if x.onNet() {
			assert.True(x, closing.waiting(20*time.Millisecond))
		} else {
			assert.NoError(x, closing.result(x))
		}
		received, err := io.Copy(io.Discard, server)
		assert.NoError(x, err)
		assert.EqualValues(x, sent, received)
	},
	"Accept after an error": func(x *trial) {
		l := x.listen("tcp", "127.0.0.1:0")
		x.dial("tcp", l.Addr().String())
		defer denyDescriptors(x.T)()
		if x.onNet() {
			for range 10_000 { // with a pause, this would outlast the test's time limit
				require.ErrorIs(x, errOf(l.Accept()), syscall.EMFILE)
			}
			return
		}
		began := time.Now()
		for range 2 {
			require.ErrorIs(x, errOf(l.Accept()), syscall.EMFILE)
		}
		assert.GreaterOrEqual(x, time.Since(began), 100*time.Millisecond)
	},
	"A forgotten socket": func(x *trial) {
		l := x.listen("tcp", "127.0.0.1:0")
		if x.onNet() {
			require.NoError(x, errOf(net.Dial("tcp", l.Addr().String())))
		} else {
			x.dial("tcp", l.Addr().String())
		}
		server, err := l.Accept()
		require.NoError(x, err)
		read := start(func() error { return errOf(server.Read([]byte{0})) })
		runtime.GC()
		runtime.GC()
		if x.onNet() {
			assert.Equal(x, io.EOF, read.result(x))
		} else {
			assert.True(x, read.waiting(20*time.Millisecond))
		}
	},
	"An IPv4 peer of an IPv6 socket": func(x *trial) {
		needIPv6(x)
		c, addr := x.listenPacket("udp", ":0")
		require.NoError(x, errOf(c.WriteTo(nil, netip.AddrPortFrom(netip.MustParseAddr("127.0.0.1"), addr.Port()))))
		packet, err := c.ReadFrom(nil)
		require.NoError(x, err)
		assert.Equal(x, x.onNet(), packet.From.Addr().Is4In6())
		x.note(packet.From.Addr().Unmap())
	},
	"Other networks": func(x *trial) {
		stream, packets := errOf(x.Listen("unixpacket", "a")), errOf(x.ListenPacket("unixgram", "b"))
		if x.onNet() {
			assert.NoError(x, stream)
			assert.NoError(x, packets)
			return
		}
		for _, err := range []error{stream, packets, errOf(x.ListenPacket("ip4:icmp", "127.0.0.1"))} {
			assert.ErrorAs(x, err, new(net.UnknownNetworkError))
		}
	},
	"Multipath TCP": func(x *trial) {
		needMultipath(x)
		assert.Equal(x, x.onNet(), x.option(x.listen("tcp", "127.0.0.1:0"), unix.SOL_SOCKET, unix.SO_PROTOCOL) == unix.IPPROTO_MPTCP)
	},
}

func needMultipath(t testing.TB) {
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM, unix.IPPROTO_MPTCP)
	if err != nil {
		t.Skip("this machine has no Multipath TCP:", err)
	}
	unix.Close(fd)
}

func TestAnAdoptedListenerKeepsMultipathTCP(t *testing.T) {
	needMultipath(t)
	inTask(t, func(t *testing.T, co *future.Co) {
		l, err := socket.AdoptListener(co, netListen(t, "tcp", "127.0.0.1:0"))
		require.NoError(t, err)
		var dialer net.Dialer
		dialer.SetMultipathTCP(true)
		original, err := dialer.Dial("tcp", l.Addr().String())
		require.NoError(t, err)
		multipath, _ := original.(*net.TCPConn).MultipathTCP()
		assert.True(t, multipath)
		client, err := socket.Adopt(co, original)
		require.NoError(t, err)
		server, err := future.Try(co, l.Accept())
		require.NoError(t, err)
		checkTransfer(t, co, client, server)
	})
}
