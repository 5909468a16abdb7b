package socket

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"slices"
	"strings"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/reactor"
	"github.com/edo/edo/final/internal/sys"
	"github.com/edo/edo/final/internal/task"
)

// A binding is a socket on its way to being a Listener or a PacketConn.
type binding struct {
	*kind
	asked   net.Addr       // for errors
	choices []sys.Sockaddr // a second is for a system that has no IPv6
	reuse   bool

	source *reactor.Source
	bound  sys.Sockaddr // has the port, if the system picked it
}

// bind is the work of Listen, and with datagrams that of ListenPacket.
func bind(s future.Scope, network, address string, datagrams bool) (*binding, error) {
	b, err := planBinding(network, address)
	if err != nil {
		return nil, &net.OpError{Op: "listen", Net: network, Err: err}
	}
	if datagrams != (b.protocol == udp) {
		return nil, b.opError("listen", nil, b.asked, &net.AddrError{Err: "unexpected address type", Addr: address})
	}
	for _, sa := range b.choices {
		if err = b.bindTo(s, sa); !errors.Is(err, sys.EAFNOSUPPORT) && !errors.Is(err, sys.EPROTONOSUPPORT) {
			break
		}
	}
	return b, b.opError("listen", nil, b.asked, err)
}

func planBinding(network, address string) (*binding, error) {
	k, err := kindOf(network)
	if err != nil {
		return nil, err
	}
	if k.protocol == unixStream {
		sa := &sys.SockaddrUnix{Name: address}
		return &binding{kind: k, asked: k.netAddr(sa), choices: []sys.Sockaddr{sa}, reuse: true}, nil
	}
	if address == "" {
		address = ":0"
	}
	addrs, err := k.lookUp(context.Background(), address, netip.Addr{})
	if err != nil {
		return nil, err
	}
	addr := addrs[max(0, slices.IndexFunc(addrs, func(a netip.AddrPort) bool { return a.Addr().Is4() }))]
	return &binding{kind: k, asked: k.ipAddr(addr), choices: k.choices(addr), reuse: k.protocol == tcp || addr.Addr().IsMulticast()}, nil
}

// choices returns where to bind in order to listen on addr.
func (k *kind) choices(addr netip.AddrPort) []sys.Sockaddr {
	every4, every6 := &sys.SockaddrInet4{Port: int(addr.Port())}, &sys.SockaddrInet6{Port: int(addr.Port())}
	ip := addr.Addr()
	wildcard := !ip.IsValid() || ip.IsUnspecified()
	switch group := k.protocol == udp && ip.IsMulticast(); {
	case !wildcard && !group:
		return []sys.Sockaddr{sockaddr(addr)}
	case k.version == "4", group && ip.Is4():
		return []sys.Sockaddr{every4}
	case k.version == "6", group:
		return []sys.Sockaddr{every6}
	}
	return []sys.Sockaddr{every6, every4} // an IPv6 socket takes both kinds
}

func (b *binding) bindTo(s future.Scope, sa sys.Sockaddr) error {
	r, err := task.Of(s).IO()
	if err != nil {
		return err
	}
	fd, err := b.open(family(sa))
	if err != nil {
		return err
	}
	if err := b.setUp(fd, sa); err != nil {
		sys.Close(fd)
		return err
	}
	b.bound = sys.LocalName(fd)
	b.source, err = r.RegisterWith(fd, func() { removeFile(sa) })
	return err
}

func (b *binding) setUp(fd int, sa sys.Sockaddr) error {
	if b.reuse {
		if err := b.allowReuse(fd); err != nil {
			return err
		}
	}
	if err := sys.Bind(fd, sa); err != nil || b.protocol == udp {
		return sys.Named("bind", err)
	}
	return sys.Named("listen", sys.Listen(fd))
}

// removeFile removes the file that binding to sa made, if it made one.
func removeFile(sa sys.Sockaddr) {
	if sa, ok := sa.(*sys.SockaddrUnix); ok && !strings.HasPrefix(sa.Name, "@") {
		_ = sys.Unlink(sa.Name) // its owner may have removed it already
	}
}
