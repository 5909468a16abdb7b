package socket

import (
	"net/netip"

	"github.com/edo/edo/final/internal/sys"
)

func family(sa sys.Sockaddr) int {
	switch sa.(type) {
	case *sys.SockaddrInet4:
		return sys.Inet4
	case *sys.SockaddrInet6:
		return sys.Inet6
	}
	return sys.Unix
}

// sockaddr returns the form of addr for system calls.
func sockaddr(addr netip.AddrPort) sys.Sockaddr {
	if ip := addr.Addr().Unmap(); ip.Is4() {
		return &sys.SockaddrInet4{Addr: ip.As4(), Port: int(addr.Port())}
	}
	return sockaddr6(addr)
}

// sockaddr6 is sockaddr for an IPv6 socket, which can name IPv4 peers too.
func sockaddr6(addr netip.AddrPort) sys.Sockaddr {
	return &sys.SockaddrInet6{Addr: addr.Addr().As16(), Port: int(addr.Port()), ZoneId: zoneIndex(addr.Addr().Zone())}
}

// addrPort is the inverse of sockaddr.
func addrPort(sa sys.Sockaddr) netip.AddrPort {
	switch sa := sa.(type) {
	case *sys.SockaddrInet4:
		return netip.AddrPortFrom(netip.AddrFrom4(sa.Addr), uint16(sa.Port))
	case *sys.SockaddrInet6:
		return netip.AddrPortFrom(netip.AddrFrom16(sa.Addr).Unmap().WithZone(zoneName(sa.ZoneId)), uint16(sa.Port))
	}
	return netip.AddrPort{}
}
