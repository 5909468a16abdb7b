package socket

import (
	"net"
	"net/netip"
	"strconv"

	"golang.org/x/sys/unix"
)

// A protocol is a network's name without the IP version. Zero is an unknown one.
type protocol uint8

const (
	tcp protocol = iota + 1
	udp
	unixStream
)

var protocols = map[string]protocol{
	"tcp": tcp, "tcp4": tcp, "tcp6": tcp,
	"udp": udp, "udp4": udp, "udp6": udp,
	"unix": unixStream,
}

// ipVersion returns "4" or "6" for a TCP or UDP network that requires that version,
// or "".
func ipVersion(network string) string { return network[len("tcp"):] }

func (p protocol) socketType() int {
	if p == udp {
		return unix.SOCK_DGRAM
	}
	return unix.SOCK_STREAM
}

// netAddr returns sa as package net would.
func (p protocol) netAddr(sa unix.Sockaddr) net.Addr {
	switch p {
	case tcp:
		return net.TCPAddrFromAddrPort(addrPort(sa))
	case udp:
		return net.UDPAddrFromAddrPort(addrPort(sa))
	}
	addr := &net.UnixAddr{Net: "unix"}
	if sa, ok := sa.(*unix.SockaddrUnix); ok {
		addr.Name = sa.Name
	}
	return addr
}

func family(sa unix.Sockaddr) int {
	switch sa.(type) {
	case *unix.SockaddrInet4:
		return unix.AF_INET
	case *unix.SockaddrInet6:
		return unix.AF_INET6
	}
	return unix.AF_UNIX
}

// sockaddr returns the form of addr for system calls.
func sockaddr(addr netip.AddrPort) unix.Sockaddr {
	if ip := addr.Addr().Unmap(); ip.Is4() {
		return &unix.SockaddrInet4{Addr: ip.As4(), Port: int(addr.Port())}
	}
	return sockaddr6(addr)
}

// sockaddr6 is sockaddr for an IPv6 socket, which can name IPv4 peers too.
func sockaddr6(addr netip.AddrPort) unix.Sockaddr {
	return &unix.SockaddrInet6{Addr: addr.Addr().As16(), Port: int(addr.Port()), ZoneId: zoneIndex(addr.Addr().Zone())}
}

func zoneIndex(zone string) uint32 {
	if zone == "" {
		return 0
	}
	if index, err := strconv.ParseUint(zone, 10, 32); err == nil {
		return uint32(index)
	}
	if iface, err := net.InterfaceByName(zone); err == nil {
		return uint32(iface.Index)
	}
	return 0 // the system call will refuse an address that needs a zone
}

// addrPort is the inverse of sockaddr.
func addrPort(sa unix.Sockaddr) netip.AddrPort {
	switch sa := sa.(type) {
	case *unix.SockaddrInet4:
		return netip.AddrPortFrom(netip.AddrFrom4(sa.Addr), uint16(sa.Port))
	case *unix.SockaddrInet6:
		ip := netip.AddrFrom16(sa.Addr).Unmap()
		if sa.ZoneId != 0 {
			ip = ip.WithZone(strconv.Itoa(int(sa.ZoneId)))
		}
		return netip.AddrPortFrom(ip, uint16(sa.Port))
	}
	return netip.AddrPort{}
}
