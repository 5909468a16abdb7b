package socket

import (
	"cmp"
	"context"
	"net"
	"net/netip"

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
		if p := protocols[network]; p != tcp && p != udp {
			return resolved{Err: net.UnknownNetworkError(network)}
		}
		if addr, err := netip.ParseAddrPort(address); err == nil {
			if is4, version := addr.Addr().Unmap().Is4(), ipVersion(network); is4 && version == "6" || !is4 && version == "4" {
				return resolved{Err: &net.AddrError{Err: "no suitable address found", Addr: address}}
			}
			return resolved{Value: []netip.AddrPort{addr}}
		}

		ctx, cancel := context.WithCancel(context.Background())
		defer cancel()
		found, err := future.Try(co, final.SpawnBlocking(co, func() resolved { return lookUp(ctx, network, address) }))
		return resolved{Value: found.Value, Err: cmp.Or(err, found.Err)}
	})
}

func lookUp(ctx context.Context, network, address string) resolved {
	host, service, err := net.SplitHostPort(address)
	if err != nil {
		return resolved{Err: err}
	}
	port, err := net.DefaultResolver.LookupPort(ctx, network, service)
	if err != nil {
		return resolved{Err: err}
	}
	ips, err := net.DefaultResolver.LookupNetIP(ctx, "ip"+ipVersion(network), cmp.Or(host, "localhost"))
	var addrs []netip.AddrPort
	for _, ip := range ips {
		addrs = append(addrs, netip.AddrPortFrom(ip.Unmap(), uint16(port)))
	}
	return resolved{Value: addrs, Err: err}
}
