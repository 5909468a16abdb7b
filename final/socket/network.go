package socket

import (
	"errors"
	"net"
	"net/netip"

	"github.com/edo/edo/final/internal/sys"
)

var errMissingAddress = errors.New("missing address")

// A protocol is a network's name without the IP version.
type protocol uint8

const (
	tcp protocol = iota
	udp
	unixStream
)

// A kind is what a network's name stands for.
type kind struct {
	network  string
	protocol protocol
	version  string // "4" or "6" if the network requires that version of IP
}

var kinds = []kind{
	{"tcp", tcp, ""}, {"tcp4", tcp, "4"}, {"tcp6", tcp, "6"},
	{"udp", udp, ""}, {"udp4", udp, "4"}, {"udp6", udp, "6"},
	{"unix", unixStream, ""},
}

func kindOf(network string) (*kind, error) {
	for i := range kinds {
		if kinds[i].network == network {
			return &kinds[i], nil
		}
	}
	return nil, net.UnknownNetworkError(network)
}

// netAddr returns sa as package net would.
func (k *kind) netAddr(sa sys.Sockaddr) net.Addr {
	if k.protocol != unixStream {
		return k.ipAddr(addrPort(sa))
	}
	addr := &net.UnixAddr{Net: "unix"}
	if sa, ok := sa.(*sys.SockaddrUnix); ok {
		addr.Name = sa.Name
	}
	return addr
}

func (k *kind) ipAddr(addr netip.AddrPort) net.Addr {
	if k.protocol == udp {
		return net.UDPAddrFromAddrPort(addr)
	}
	return net.TCPAddrFromAddrPort(addr)
}

// opError returns err, if there is one, as package net would.
func (k *kind) opError(op string, source, addr net.Addr, err error) error {
	if err == nil {
		return nil
	}
	return &net.OpError{Op: op, Net: k.network, Source: source, Addr: addr, Err: err}
}
