package socket

import (
	"net"
	"net/netip"
	"runtime"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/sys"
)

type dialed = future.Result[*Conn]

// Dial returns a future for a connection, as net.Dial would make it. On the
// networks "tcp", "tcp4", "tcp6", "udp", "udp4" and "udp6" the address is
// "host:port", which is passed to [Resolve]. On "unix" it is a path.
//
// If a name has several addresses, the next is tried when one fails. While none
// answers, one more is tried every 300 ms, unless the runtime has no timers
// (Config.DisableTime). The first connection wins. If all fail, the error is
// that of the first address.
//
// Dropping it abandons the look-up, or closes the half-made connections.
func Dial(network, address string) future.Future[future.Result[*Conn]] {
	return future.TryAsync(func(co *future.Co) (*Conn, error) {
		k, err := kindOf(network)
		var peers []sys.Sockaddr
		var first net.Addr
		if err == nil {
			peers, first, err = k.candidates(co, address)
		}
		if err != nil {
			future.Await(co, future.Yield()) // it may have come without waiting or using any budget
			return nil, &net.OpError{Op: "dial", Net: network, Err: err}
		}
		conn, err := future.Try(co, k.connectAny(peers))
		return conn, k.opError("dial", nil, first, err)
	})
}

// candidates returns at least one address to dial, and the first as an error shows it.
func (k *kind) candidates(co *future.Co, address string) (peers []sys.Sockaddr, first net.Addr, err error) {
	if address == "" {
		return nil, nil, errMissingAddress
	}
	if k.protocol == unixStream {
		sa := &sys.SockaddrUnix{Name: address}
		return []sys.Sockaddr{sa}, k.netAddr(sa), nil
	}
	addrs, err := future.Try(co, Resolve(k.network, address))
	if err != nil {
		return nil, nil, err
	}
	for _, addr := range addrs {
		if runtime.GOOS == "windows" && addr.Addr().IsUnspecified() { // only Unix takes it for this machine
			addr = netip.AddrPortFrom(k.loopback(), addr.Port())
		}
		peers = append(peers, sockaddr(addr))
	}
	if host, _, _ := net.SplitHostPort(address); host == "" {
		return peers, k.ipAddr(netip.AddrPortFrom(netip.Addr{}, addrs[0].Port())), nil
	}
	return peers, k.ipAddr(addrs[0]), nil
}
