package socket_test

import (
	"net"
	"net/netip"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/windows"

	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/internal/runtimetest/sockettest"
	"github.com/edo/edo/final/internal/sys"
	"github.com/edo/edo/final/socket"
	"github.com/edo/edo/internal/kit/wine"
)

var keepAliveOptions = []int{windows.TCP_KEEPIDLE, windows.TCP_KEEPINTVL, windows.TCP_KEEPCNT}

// neverAnswer listens on address, and ignores each attempt to connect.
func neverAnswer(t testing.TB, address string) {
	addr := netip.MustParseAddrPort(address)
	family, sa := socket.Sockaddr(addr)
	fd, err := sys.Socket(family, sys.Stream)
	require.NoError(t, err)
	t.Cleanup(func() { sys.Close(fd) })
	require.NoError(t, sys.Bind(fd, sa))
	if !wine.Running() {
		const conditionalAccept = 0x3002 // answer only when accept is called
		require.NoError(t, sockettest.SetOption(fd, conditionalAccept, 1))
		require.NoError(t, sys.Listen(fd))
		return
	}
	// Wine lacks that option, but below it is Linux, which is silent when a backlog is full.
	require.NoError(t, sys.Listen(fd))
	netDial(t, net.TCPAddrFromAddrPort(addr))
	require.Eventually(t, func() bool { return sys.Readable(fd) == nil }, runtimetest.Patience, time.Millisecond)
	require.NoError(t, syscall.Listen(syscall.Handle(fd), 0))
}
