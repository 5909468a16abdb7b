package socket

import (
	"net/netip"
	"testing"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/sys"
)

// ConnectAny is Dial on "tcp" for addresses in an order that no resolver would give.
func ConnectAny(addresses ...string) future.Future[dialed] {
	var peers []sys.Sockaddr
	for _, address := range addresses {
		peers = append(peers, sockaddr(netip.MustParseAddrPort(address)))
	}
	k, _ := kindOf("tcp")
	return k.connectAny(peers)
}

// Sockaddr returns the form of addr for system calls, and its family.
func Sockaddr(addr netip.AddrPort) (int, sys.Sockaddr) { return family(sockaddr(addr)), sockaddr(addr) }

// OnNewSocket calls fn with each socket that is opened until the test ends, as
// net.Dialer.Control would.
func OnNewSocket(t *testing.T, fn func(fd int)) {
	t.Cleanup(func() { newSocket = sys.Socket })
	newSocket = func(family, socketType int) (int, error) {
		fd, err := sys.Socket(family, socketType)
		if err == nil {
			fn(fd)
		}
		return fd, err
	}
}

// Control is like [Conn.Control].
func (l *Listener) Control(fn func(fd int) error) error { return l.source.Control(fn) }
