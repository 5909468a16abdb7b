package socket

import (
	"errors"
	"math"
	"net"
	"net/netip"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/reactor"
	"github.com/edo/edo/final/internal/task"
)

// backlog asks for the longest queue of new connections that the system allows.
const backlog = math.MaxUint16

// bind is the work of Listen and ListenPacket. It returns the address that the
// socket was given, which has the port if the system picked it.
func bind(s future.Scope, network, address string) (*reactor.Source, unix.Sockaddr, error) {
	choices, err := localAddrs(network, address)
	if err != nil {
		return nil, nil, &net.OpError{Op: "listen", Net: network, Err: err}
	}
	sa := choices[0]
	source, bound, err := bindTo(s, network, sa)
	if errors.Is(err, unix.EAFNOSUPPORT) && len(choices) > 1 {
		sa = choices[1]
		source, bound, err = bindTo(s, network, sa)
	}
	if err != nil {
		return nil, nil, &net.OpError{Op: "listen", Net: network, Addr: protocols[network].netAddr(sa), Err: err}
	}
	return source, bound, nil
}

// localAddrs returns where to bind, and perhaps a second choice for a system that
// has no IPv6.
func localAddrs(network, address string) ([]unix.Sockaddr, error) {
	if protocols[network] == unixStream {
		return []unix.Sockaddr{&unix.SockaddrUnix{Name: address}}, nil
	}
	addr, err := resolveNow(network, address)
	if err != nil {
		return nil, err
	}
	if addr.Addr().IsValid() {
		return []unix.Sockaddr{sockaddr(addr)}, nil
	}
	// No host means every address. An IPv6 socket can take both kinds.
	every4, every6 := &unix.SockaddrInet4{Port: int(addr.Port())}, &unix.SockaddrInet6{Port: int(addr.Port())}
	switch ipVersion(network) {
	case "4":
		return []unix.Sockaddr{every4}, nil
	case "6":
		return []unix.Sockaddr{every6}, nil
	}
	return []unix.Sockaddr{every6, every4}, nil
}

func resolveNow(network, address string) (netip.AddrPort, error) {
	if protocols[network] == udp {
		addr, err := net.ResolveUDPAddr(network, address)
		return addr.AddrPort(), err
	}
	addr, err := net.ResolveTCPAddr(network, address)
	return addr.AddrPort(), err
}

func bindTo(s future.Scope, network string, sa unix.Sockaddr) (source *reactor.Source, bound unix.Sockaddr, err error) {
	r, err := task.Of(s).IO()
	if err != nil {
		return nil, nil, err
	}
	p := protocols[network]
	fd, err := sysSocket(family(sa), p.socketType())
	if err != nil {
		return nil, nil, syscallError("socket", err)
	}
	if err := setUp(fd, network, sa); err != nil {
		unix.Close(fd)
		return nil, nil, err
	}
	if source, err = r.RegisterWith(fd, func() { removeFile(sa) }); err != nil {
		return nil, nil, err
	}
	err = source.Control(func(fd int) (err error) {
		bound, err = unix.Getsockname(fd)
		return syscallError("getsockname", err)
	})
	if err != nil {
		source.Close()
		return nil, nil, err
	}
	return source, bound, nil
}

func setUp(fd int, network string, sa unix.Sockaddr) error {
	p := protocols[network]
	if family(sa) == unix.AF_INET6 {
		v6Only := 0
		if ipVersion(network) == "6" {
			v6Only = 1
		}
		_ = unix.SetsockoptInt(fd, unix.IPPROTO_IPV6, unix.IPV6_V6ONLY, v6Only) // OpenBSD has no choice
	}
	if p == tcp { // a server that restarts need not wait for its old connections to expire
		if err := unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_REUSEADDR, 1); err != nil {
			return syscallError("setsockopt", err)
		}
	}
	if err := unix.Bind(fd, sa); err != nil || p == udp {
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
