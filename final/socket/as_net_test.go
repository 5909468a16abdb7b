package socket_test

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"net/netip"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final/internal/runtimetest/sockettest"
	"github.com/edo/edo/internal/kit/wine"
)

// TestAsNet holds package socket to package net. With -v it prints each outcome.
// Where the two differ on purpose, TestUnlikeNet has the case.
func TestAsNet(t *testing.T) {
	t.Run("addresses", func(t *testing.T) { onEachSide(t, addressCases) })
	t.Run("streams", func(t *testing.T) { onEachSide(t, streamCases) })
	t.Run("datagrams", func(t *testing.T) { needUDPOfNet(t); onEachSide(t, datagramCases) })
}

var addressCases = cases{
	"bad addresses": func(x *trial) {
		for _, network := range []string{"tcp", "tcp6", "udp4"} {
			for _, address := range []string{
				"127.0.0.1", "::1:80", "[::1", "127.0.0.1:65536", "127.0.0.1:-1", "127.0.0.1:no-such-service", "absent.test.:1", "a b:1",
			} {
				x.noteDial(network, address)
				x.note(errOf(x.Listen(network, address)), errOf(x.ListenPacket(network, address)))
			}
		}
		for _, network := range []string{"tcp", "udp", "unix", "", "TCP", "tcp5"} {
			x.noteDial(network, "")
		}
	},
	"the wrong network": func(x *trial) {
		for _, network := range []string{"udp", "udp4", "", "smoke"} {
			x.note(errOf(x.Listen(network, "127.0.0.1:0")))
		}
		for _, network := range []string{"tcp", "tcp4", "", "smoke"} {
			x.note(errOf(x.ListenPacket(network, "127.0.0.1:0")))
		}
	},
	"forms, names and services": func(x *trial) {
		for _, network := range []string{"tcp", "tcp4", "tcp6"} {
			for _, address := range []string{
				"127.0.0.1:http", "127.0.0.1:HTTPS", "127.0.0.1:", "127.0.0.1:+080", "[127.0.0.1]:80", "[::ffff:127.0.0.1]:80", "0.0.0.0:80",
				"[::]:80", "[::1]:80", "[fe80::1%lo]:80", "[fe80::1%lo]:http", "[::1%7]:http", "one.test.:80", "absent.test.:80",
			} {
				addr, err := x.Resolve(network, address)
				x.note(network, address, addr, err)
			}
		}
		x.note(x.Resolve("tcp4", "localhost:80"))
		x.note(x.Resolve("unix", "x"))
	},
	"whom a dial reaches over IPv4": func(x *trial) { noteReach(x, "127.0.0.1") },
	"whom a dial reaches over IPv6": func(x *trial) { needIPv6(x); noteReach(x, "[::1]") },
	"who can reach a listener": func(x *trial) {
		needIPv6(x)
		for _, network := range []string{"tcp", "tcp4", "tcp6"} {
			for _, host := range []string{"", "0.0.0.0", "[::]", "[::ffff:0.0.0.0]", "[::ffff:127.0.0.1]", "[::1]", "both.test."} {
				port := reservePort(x)
				l, err := x.Listen(network, host+":"+port)
				if x.note(network, host, err); err == nil {
					x.note(l.Addr())
					x.noteDial("tcp", "127.0.0.1:"+port)
					x.noteDial("tcp", "[::1]:"+port)
				}
			}
		}
		x.note(x.listen("tcp", "").Addr())
	},
	"an address in use": func(x *trial) {
		for _, host := range []string{"127.0.0.1", "", "0.0.0.0"} {
			x.note(errOf(x.Listen("tcp", host+":"+portOf(x.listen("tcp", host+":0").Addr()))))
		}
	},
	"a UDP address in use": func(x *trial) {
		needUDPOfNet(x)
		for _, host := range []string{"127.0.0.1", "", "0.0.0.0"} {
			c, _ := x.listenPacket("udp4", host+":0")
			x.note(errOf(x.ListenPacket("udp4", host+":"+portOf(c.LocalAddr()))))
		}
	},
	"a server restarts at once": func(x *trial) {
		l, client, server := x.pair("tcp", "127.0.0.1:"+reservePort(x))
		x.note(server.Close(), errOf(client.Read([]byte{0})), client.Close(), l.Close())
		x.note(x.listen("tcp", l.Addr().String()).Addr())
	},
	"a zone has its interface's name": func(x *trial) { // binding and connecting UDP sends nothing
		needUDPOfNet(x)
		ip, iface := linkLocal(x)
		for _, zone := range []string{iface.Name, strconv.Itoa(iface.Index)} {
			server, addr := x.listenPacket("udp", netip.AddrPortFrom(ip.WithZone(zone), 0).String())
			client := x.dial("udp", netip.AddrPortFrom(ip.WithZone(zone), addr.Port()).String())
			x.note(server.LocalAddr(), client.LocalAddr(), client.RemoteAddr())
		}
		x.note(errOf(x.ListenPacket("udp", netip.AddrPortFrom(ip.WithZone("absent"), 0).String())))
	},
	"a Unix listener removes its own file and no other": func(x *trial) {
		needUnixSockets(x)
		exists := func() bool { return errOf(os.Stat(path)) == nil }
		first := x.listen("unix", path)
		x.note(errOf(x.Listen("unix", path)), exists())
		x.note(first.Close(), exists())
		second := x.listen("unix", path)
		x.note(first.Close(), exists())
		require.NoError(x, os.Remove(path))
		x.note(second.Close())
	},
	"Unix paths": func(x *trial) {
		needUnixSockets(x)
		x.listen("unix", path)
		if err := os.Symlink(path, "link"); runtime.GOOS != "windows" { // few may make one there, and then it is a missing file
			require.NoError(x, err)
		}
		require.NoError(x, os.WriteFile("file", nil, 0o600))
		for _, address := range []string{"link", "file", "no/such/folder", strings.Repeat("long", 40)} {
			x.noteDial("unix", address)
			x.note(errOf(x.Listen("unix", address)))
		}
	},
}

// noteReach dials a port in every way, before and after host listens on it.
func noteReach(x *trial, host string) {
	port := reservePort(x)
	dialAll := func(hosts []string) {
		for _, network := range []string{"tcp", "tcp4", "tcp6"} {
			for _, host := range hosts {
				x.noteDial(network, host+":"+port)
			}
		}
	}
	hosts := []string{"both.test.", "", "0.0.0.0", "[::]", "127.0.0.1", "[::ffff:127.0.0.1]", "[::1]", "one.test."}
	if runtime.GOOS == "freebsd" { // package net dials no host as 0.0.0.0, which FreeBSD 15 refuses
		hosts = slices.DeleteFunc(hosts, func(host string) bool { return host == "" })
	}
	if wine.Running() { // Go needs UDP to sort a name's addresses, so the error may name either
		dialAll(hosts[1:])
	} else {
		dialAll(hosts)
	}
	x.listen("tcp", host+":"+port)
	dialAll(hosts)
}

// linkLocal returns an address of this machine that needs a zone.
func linkLocal(t testing.TB) (netip.Addr, net.Interface) {
	interfaces, err := net.Interfaces()
	require.NoError(t, err)
	for _, iface := range interfaces {
		addrs, _ := iface.Addrs()
		for _, addr := range addrs {
			if p, err := netip.ParsePrefix(addr.String()); err == nil && p.Addr().Is6() && p.Addr().IsLinkLocalUnicast() {
				if c, err := net.ListenPacket("udp", netip.AddrPortFrom(p.Addr().WithZone(iface.Name), 0).String()); err == nil {
					c.Close()
					return p.Addr(), iface
				}
			}
		}
	}
	t.Skip("this machine has no link-local IPv6 address")
	return netip.Addr{}, net.Interface{}
}

// onStreams runs test on a connection of each kind.
func onStreams(test func(x *trial, l listener, client, server conn)) func(*trial) {
	return func(x *trial) {
		for _, kind := range streams() {
			l, client, server := x.pair(kind[0], kind[1])
			test(x, l, client, server)
		}
	}
}

var streamCases = cases{
	"the two ends": onStreams(func(x *trial, l listener, client, server conn) {
		x.note(l.Addr(), client.LocalAddr(), client.RemoteAddr(), server.LocalAddr(), server.RemoteAddr())
		x.note(client.LocalAddr().String() == server.RemoteAddr().String(), client.RemoteAddr().String() == l.Addr().String())
	}),
	"a large write, and half-close": onStreams(func(x *trial, _ listener, client, server conn) {
		sent := make([]byte, 8<<20)
		_, _ = rand.NewChaCha8([32]byte{}).Read(sent)
		var received bytes.Buffer
		reading := start(func() error { return errOf(io.Copy(&received, server)) })
		x.note(client.Write(sent))
		x.note(client.CloseWrite(), reading.result(x), bytes.Equal(sent, received.Bytes()))
		x.note(client.Write([]byte("late")))
		x.note(client.Write(nil))
		x.note(server.Read(sent))
		x.note(server.Write([]byte("bye")))
		server.Close()
		x.note(io.ReadAll(client))
	}),
	"no bytes": onStreams(func(x *trial, _ listener, client, server conn) {
		if runtime.GOOS == "windows" && x.onNet() { // its empty read waits for a byte
			require.NoError(x, errOf(server.Write([]byte{0})))
		}
		x.note(client.Read(nil))
		x.note(client.Write(nil))
		server.Close()
		x.note(client.Read(nil))
	}),
	"after Close": onStreams(func(x *trial, l listener, client, _ conn) {
		x.note(client.Close(), client.Close(), client.CloseWrite(), client.LocalAddr())
		for _, buf := range [][]byte{nil, {0}} {
			x.note(client.Read(buf))
			x.note(client.Write(buf))
		}
		x.note(l.Close(), l.Close(), errOf(l.Accept()), l.Addr())
	}),
	"Close ends waiting calls": onStreams(func(x *trial, l listener, client, _ conn) {
		read := start(func() error { return errOf(client.Read([]byte{0})) })
		write := start(func() (err error) {
			for buf := make([]byte, moreThanFits); err == nil; { // Windows takes the first of package net's whole
				_, err = client.Write(buf)
			}
			return err
		})
		accept := start(func() error { return errOf(l.Accept()) })
		x.note(read.waiting(2*time.Millisecond), client.Close(), l.Close())
		x.note(read.result(x), write.result(x), accept.result(x))
	}),
	"a reset": func(x *trial) {
		_, client, server := x.pair("tcp", "127.0.0.1:0")
		x.linger(server, 0)
		x.note(server.Close())
		if wine.Running() {
			// A read that races Wine's server to a reset may see only EOF. After
			// some other calls to that server, it has recorded the reset.
			x.listen("tcp", "127.0.0.1:0")
		}
		x.note(client.Read([]byte{0}))
		x.note(client.Read([]byte{0}))
		x.note(client.Write([]byte{0}))
		x.note(client.CloseWrite(), client.Close())
	},
	"deadlines, through package bridge": onStreams(func(x *trial, _ listener, client, _ conn) {
		c := client.WithDeadlines()
		x.note(c.SetDeadline(time.Now().Add(-time.Second)))
		for range 2 {
			for _, buf := range [][]byte{nil, {0}} {
				if buf != nil || runtime.GOOS != "windows" { // there, package net's empty read waits
					x.note(c.Read(buf))
				}
				x.note(c.Write(buf))
			}
			x.note(c.Close())
		}
		x.note(c.SetDeadline(time.Time{}), c.SetReadDeadline(time.Time{}), c.SetWriteDeadline(time.Time{}))
	}),
	"options": onStreams(func(x *trial, l listener, client, server conn) { noteOptions(x, l, client, server) }),
	"no delay": func(x *trial) {
		_, client, server := x.pair("tcp", "127.0.0.1:0")
		x.note(x.option(client, syscall.IPPROTO_TCP, syscall.TCP_NODELAY), x.option(server, syscall.IPPROTO_TCP, syscall.TCP_NODELAY))
	},
}

func noteOptions(x *trial, all ...descriptor) {
	for i, d := range all {
		names := []int{syscall.SO_REUSEADDR, sockettest.TypeOption}
		// Windows refuses to read an option that is for the other type of socket.
		stream := x.option(d, syscall.SOL_SOCKET, sockettest.TypeOption) == syscall.SOCK_STREAM
		if stream || runtime.GOOS != "windows" {
			names = append(names, syscall.SO_KEEPALIVE)
		}
		if !stream || runtime.GOOS != "windows" {
			names = append(names, syscall.SO_BROADCAST)
		}
		for _, name := range names {
			x.note(i, name, x.option(d, syscall.SOL_SOCKET, name))
		}
		x.note(x.private(d))
	}
}

var datagramCases = cases{
	"boundaries over IPv4": func(x *trial) { noteBoundaries(x, "127.0.0.1:0") },
	"boundaries over IPv6": func(x *trial) { needIPv6(x); noteBoundaries(x, "[::1]:0") },
	"with one peer": func(x *trial) {
		needQuietTruncation(x)
		server, addr := x.listenPacket("udp", "127.0.0.1:0")
		client, buf := x.dial("udp4", addr.String()), make([]byte, 4)
		x.note(client.Write(nil))
		hello, err := server.ReadFrom(buf)
		x.note(hello, err, hello.From.String() == client.LocalAddr().String())
		for _, size := range []int{1, 0, 9, 2} {
			x.note(server.WriteTo(make([]byte, size), hello.From))
		}
		time.Sleep(2 * time.Millisecond) // no event is left to come
		x.note(client.Read(nil))
		for range 4 {
			x.note(client.Read(buf))
		}
		x.note(client.Write(make([]byte, 1<<16)))
	},
	"options": func(x *trial) {
		packets, addr := x.listenPacket("udp", "127.0.0.1:0")
		noteOptions(x, packets, x.dial("udp", addr.String()))
	},
	"a refusal": func(x *trial) {
		if runtime.GOOS == "windows" {
			x.Skip("on Windows, neither package reports it")
		}
		_, addr := x.listenPacket("udp", "127.0.0.1:0")
		taken := x.dial("udp", addr.String()) // it refuses all but its own peer
		client := x.dial("udp", taken.LocalAddr().String())
		x.note(client.Write([]byte{0}))
		n, err := client.Read([]byte{0})
		require.ErrorIs(x, err, syscall.ECONNREFUSED)
		x.note(n, err)
	},
	"peers of the other family": func(x *trial) {
		needIPv6(x)
		_, peer4 := x.listenPacket("udp", "127.0.0.1:0")
		_, peer6 := x.listenPacket("udp", "[::1]:0")
		mapped := netip.AddrPortFrom(netip.AddrFrom16(peer4.Addr().As16()), peer4.Port())
		for _, local := range [][2]string{{"udp", ":0"}, {"udp", "0.0.0.0:0"}, {"udp4", ":0"}, {"udp6", ":0"}, {"udp", "127.0.0.1:0"}} {
			c, _ := x.listenPacket(local[0], local[1])
			x.note(c.LocalAddr())
			for _, peer := range []netip.AddrPort{peer4, mapped, peer6} {
				x.note(c.WriteTo(nil, peer))
			}
		}
	},
	"a multicast address may be shared": func(x *trial) { // no group is joined, so nothing is sent
		first, addr := x.listenPacket("udp", "239.255.0.1:0")
		second, _ := x.listenPacket("udp", "239.255.0.1:"+strconv.Itoa(int(addr.Port())))
		x.note(first.LocalAddr(), second.LocalAddr())
	},
	"Close": func(x *trial) {
		c, addr := x.listenPacket("udp4", "127.0.0.1:0")
		read := start(func() error { return errOf(c.ReadFrom([]byte{0})) })
		x.note(read.waiting(2*time.Millisecond), c.Close(), read.result(x), c.Close())
		x.note(c.WriteTo(nil, addr))
		x.note(errors.Is(c.Control(func(int) error { return nil }), net.ErrClosed))
	},
}

func needQuietTruncation(t testing.TB) {
	if runtime.GOOS == "windows" {
		t.Skip("on Windows, package net gives an error for a datagram that does not fit")
	}
}

func noteBoundaries(x *trial, address string) {
	needQuietTruncation(x)
	a, aAddr := x.listenPacket("udp", address)
	b, bAddr := x.listenPacket("udp", address)
	for _, text := range []string{"one", "", "four", "eleven", "unread"} {
		x.note(a.WriteTo([]byte(text), bAddr))
	}
	for _, room := range []int{4, 4, 4, 4, 0} {
		packet, err := b.ReadFrom(make([]byte, room))
		x.note(packet, err, packet.From == aAddr)
	}
	x.note(a.WriteTo(make([]byte, 1<<16), bAddr))
	x.note(a.WriteTo(nil, netip.AddrPort{}))
}
