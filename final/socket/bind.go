package socket

import (
	"context"
	"errors"
	"math"
	"net"
	"net/netip"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/reactor"
	"github.com/edo/edo/final/internal/task"
)

// backlog asks for the longest queue of new connections that the system allows.
const backlog = math.MaxInt32

// A binding is a socket on its way to being a Listener or a PacketConn.
type binding struct {
	*kind
	asked   net.Addr        // for errors
	choices []unix.Sockaddr // a second is for a system that has no IPv6
	reuse   bool

	source *reactor.Source
	bound  unix.Sockaddr // has the port, if the system picked it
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
		if err = b.bindTo(s, sa); !errors.Is(err, unix.EAFNOSUPPORT) && !errors.Is(err, unix.EPROTONOSUPPORT) {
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
		sa := &unix.SockaddrUnix{Name: address}
		return &binding{kind: k, asked: k.netAddr(sa), choices: []unix.Sockaddr{sa}, reuse: true}, nil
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
func (k *kind) choices(addr netip.AddrPort) []unix.Sockaddr {
	every4, every6 := &unix.SockaddrInet4{Port: int(addr.Port())}, &unix.SockaddrInet6{Port: int(addr.Port())}
	ip := addr.Addr()
	wildcard := !ip.IsValid() || ip.IsUnspecified()
	switch group := k.protocol == udp && ip.IsMulticast(); {
	case !wildcard && !group:
		return []unix.Sockaddr{sockaddr(addr)}
	case k.version == "4", group && ip.Is4():
		return []unix.Sockaddr{every4}
	case k.version == "6", group:
		return []unix.Sockaddr{every6}
	}
	return []unix.Sockaddr{every6, every4} // an IPv6 socket takes both kinds
}

func (b *binding) bindTo(s future.Scope, sa unix.Sockaddr) error {
	r, err := task.Of(s).IO()
	if err != nil {
		return err
	}
	fd, err := b.open(family(sa))
	if err != nil {
		return err
	}
	if err := b.setUp(fd, sa); err != nil {
		unix.Close(fd)
		return err
	}
	b.bound = localName(fd)
	b.source, err = r.RegisterWith(fd, func() { removeFile(sa) })
	return err
}

func (b *binding) setUp(fd int, sa unix.Sockaddr) error {
	if b.reuse {
		if err := b.allowReuse(fd); err != nil {
			return err
		}
	}
	if err := unix.Bind(fd, sa); err != nil || b.protocol == udp {
		return syscallError("bind", err)
	}
	return syscallError("listen", unix.Listen(fd, backlog))
}

// removeFile removes the file that binding to sa made, if it made one.
func removeFile(sa unix.Sockaddr) {
	if sa, ok := sa.(*unix.SockaddrUnix); ok && !strings.HasPrefix(sa.Name, "@") {
		_ = unix.Unlink(sa.Name) // its owner may have removed it already
	}
}
