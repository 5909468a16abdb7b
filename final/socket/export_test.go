package socket

import (
	"net/netip"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/edo/edo/final/future"
)

// ConnectAny is Dial on "tcp" for addresses in an order that no resolver would give.
func ConnectAny(addresses ...string) future.Future[dialed] {
	var peers []unix.Sockaddr
	for _, address := range addresses {
		peers = append(peers, sockaddr(netip.MustParseAddrPort(address)))
	}
	k, _ := kindOf("tcp")
	return k.connectAny(peers)
}

// OnNewSocket calls fn with each socket that is opened until the test ends, as
// net.Dialer.Control would.
func OnNewSocket(t *testing.T, fn func(fd int)) {
	t.Cleanup(func() { newSocket = sysSocket })
	newSocket = func(family, socketType int) (int, error) {
		fd, err := sysSocket(family, socketType)
		if err == nil {
			fn(fd)
		}
		return fd, err
	}
}

// Control is like [Conn.Control].
func (l *Listener) Control(fn func(fd int) error) error { return l.source.Control(fn) }
