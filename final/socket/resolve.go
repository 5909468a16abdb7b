package socket

import (
	"cmp"
	"context"
	"net"
	"net/netip"
	"strings"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
)

type resolved = future.Result[[]netip.AddrPort]

// Resolve returns a future for the one or more addresses that "host:port" stands
// for on a TCP or UDP network. Names go to net.DefaultResolver, on the blocking
// pool. An empty host is this machine. A failed look-up is a *net.DNSError.
//
// Dropping it cancels the look-up.
func Resolve(network, address string) future.Future[future.Result[[]netip.AddrPort]] {
	return future.Async(func(co *future.Co) resolved {
		future.Await(co, future.Yield()) // an answer may come without waiting or using any budget
		if _, err := netip.ParseAddrPort(address); err == nil {
			return resolve(context.Background(), network, address) //edo:allow blocking it has no name to look up
		}

		ctx, cancel := context.WithCancel(context.Background())
		defer cancel()
		found, err := future.Try(co, final.SpawnBlocking(co, func() resolved { return resolve(ctx, network, address) }))
		return resolved{Value: found.Value, Err: cmp.Or(err, found.Err)}
	})
}

func resolve(ctx context.Context, network, address string) resolved {
	k, err := kindOf(network)
	if err != nil || k.protocol == unixStream {
		return resolved{Err: net.UnknownNetworkError(network)}
	}
	addrs, err := k.lookUp(ctx, address, k.loopback())
	return resolved{Value: addrs, Err: err}
}

func (k *kind) loopback() netip.Addr {
	if k.version == "6" {
		return netip.IPv6Loopback()
	}
	return netip.AddrFrom4([4]byte{127, 0, 0, 1})
}

// lookUp returns at least one address, or an error. An empty host stands for noHost.
func (k *kind) lookUp(ctx context.Context, address string, noHost netip.Addr) ([]netip.AddrPort, error) {
	host, service, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	port, err := net.DefaultResolver.LookupPort(ctx, k.network, service)
	if err != nil {
		return nil, err
	}
	ips := []netip.Addr{noHost}
	if host != "" {
		ips, err = net.DefaultResolver.LookupNetIP(ctx, "ip"+k.version, host)
	}
	var addrs []netip.AddrPort
	for _, ip := range ips {
		addrs = append(addrs, netip.AddrPortFrom(withZone(ctx, ip.Unmap(), host), uint16(port)))
	}
	return addrs, err
}

// withZone puts back the zone that LookupNetIP leaves out. Only a literal host has
// one, or a link-local address from the hosts file.
func withZone(ctx context.Context, ip netip.Addr, host string) netip.Addr {
	if ip.Is6() && (ip.IsLinkLocalUnicast() || strings.Contains(host, "%")) {
		zoned, _ := net.DefaultResolver.LookupIPAddr(ctx, host) // it has just succeeded
		for _, z := range zoned {
			if z.IP.Equal(ip.AsSlice()) {
				return ip.WithZone(z.Zone)
			}
		}
	}
	return ip
}
