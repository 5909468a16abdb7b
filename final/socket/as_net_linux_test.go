package socket_test

import (
	"fmt"
	"net"
	"net/netip"
	"os"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

func TestAsNetOnLinux(t *testing.T) { onEachSide(t, linuxCases) }

var keepAliveOptions = []int{unix.TCP_KEEPIDLE, unix.TCP_KEEPINTVL, unix.TCP_KEEPCNT}

var linuxCases = cases{
	"a dial does not connect to itself": func(x *trial) {
		addr := netip.MustParseAddrPort("127.0.0.1:" + reservePort(x))
		pickOnce(x, addr)
		err := errOf(x.Dial("tcp", addr.String()))
		assert.ErrorIs(x, err, syscall.ECONNREFUSED)
		x.note(err)
	},
	"a dial survives a local port that is taken": func(x *trial) {
		l, local := x.listen("tcp", "127.0.0.1:0"), netip.MustParseAddrPort("127.0.0.1:"+reservePort(x))
		for range 2 { // the second time, connect fails with EADDRNOTAVAIL
			pickOnce(x, local)
			x.note(x.dial("tcp", l.Addr().String()).LocalAddr().String() == local.String())
		}
	},
	"the backlog": func(x *trial) {
		require.NoError(x, x.listen("tcp", "127.0.0.1:0").Control(func(fd int) error {
			info, err := unix.GetsockoptTCPInfo(fd, unix.IPPROTO_TCP, unix.TCP_INFO)
			x.note(info.Sacked) // a listener has its backlog here
			return err
		}))
	},
	"a Unix listener whose backlog is full": func(x *trial) {
		require.NoError(x, x.listen("unix", path).Control(func(fd int) error { return unix.Listen(fd, 0) }))
		x.noteDial("unix", path)
		x.noteDial("unix", path)
	},
	"abstract names": func(x *trial) {
		name := fmt.Sprint("edo-test-", os.Getpid())
		require.NoError(x, os.WriteFile("@"+name, nil, 0o600))
		for _, address := range []string{"@" + name, "\x00" + name, ""} {
			l, client, server := x.pair("unix", address)
			x.note(l.Addr(), client.RemoteAddr(), server.RemoteAddr(), client.Close(), server.Close(), l.Close())
			x.note(errOf(os.Stat("@" + name)))
		}
	},
	"a client resets before it is accepted": func(x *trial) {
		l := x.listen("tcp", "127.0.0.1:0")
		client := x.dial("tcp", l.Addr().String())
		x.linger(client, 0)
		client.Close()
		server, err := l.Accept()
		require.NoError(x, err)
		x.note(server.Read([]byte{0}))
	},
	"no descriptor is free": func(x *trial) {
		l := x.listen("tcp4", "127.0.0.1:0")
		x.dial("tcp", l.Addr().String())
		defer denyDescriptors(x.T)()
		x.note(errOf(l.Accept()), errOf(x.Listen("tcp", "127.0.0.1:0")), errOf(x.ListenPacket("udp", ":0")))
		x.noteDial("tcp", l.Addr().String())
	},
}

// neverAnswer listens on address with a full backlog, so that Linux ignores each
// further attempt to connect.
func neverAnswer(t testing.TB, address string) {
	var config net.ListenConfig
	config.SetMultipathTCP(false)
	l, err := config.Listen(t.Context(), "tcp", address)
	require.NoError(t, err)
	t.Cleanup(func() { l.Close() })
	filler, err := net.Dial("tcp", l.Addr().String())
	require.NoError(t, err)
	t.Cleanup(func() { filler.Close() })
	require.NoError(t, raw{l.(syscall.Conn)}.Control(func(fd int) error {
		for queued := 0; queued <= 0; { // a signal may end the wait
			queued, _ = unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, -1)
		}
		return unix.Listen(fd, 0)
	}))
}

// pickOnce gives the next socket this local address, as the system might by chance.
func pickOnce(x *trial, local netip.AddrPort) {
	var done atomic.Bool
	x.BeforeConnect(func(fd int) {
		if !done.Swap(true) {
			assert.NoError(x, unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_REUSEADDR, 1))
			assert.NoError(x, unix.Bind(fd, &unix.SockaddrInet4{Addr: local.Addr().As4(), Port: int(local.Port())}))
		}
	})
}
