package socket_test

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/netip"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/dns/dnsmessage"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/internal/runtimetest/sockettest"
	"github.com/edo/edo/final/internal/sys"
	"github.com/edo/edo/internal/kit/wine"
)

// A trial is one run of a case, on one side.
type trial struct {
	*testing.T
	side
	notes []string
}

type cases = map[string]func(x *trial)

// onEachSide runs every case on package net, and then on each flavour. What a case
// notes must be the same on all.
func onEachSide(t *testing.T, all cases) {
	for _, name := range slices.Sorted(maps.Keys(all)) {
		t.Run(name, func(t *testing.T) {
			run := func(t *testing.T, s side) []string {
				t.Chdir(t.TempDir())
				useNameServer(t)
				x := &trial{T: t, side: s}
				all[name](x)
				return x.notes
			}
			var want []string
			t.Run("net", func(t *testing.T) {
				want = run(t, &netSide{t: t})
				t.Log(strings.Join(want, "\n"))
			})
			runtimetest.Each(t, func(t *testing.T, rt *final.Runtime) { assert.Equal(t, want, run(t, newOurSide(t, rt))) })
		})
	}
}

// picked matches the ports and abstract names that the system picks.
var picked = regexp.MustCompile(`:\d{4,5}\b|@[0-9a-f]{5}\b`)

// winsockNames gives the calls that package net makes on Windows the names that ours have.
var winsockNames = strings.NewReplacer("connectex:", "connect:", "wsarecv:", "read:", "wsasend:", "write:", "wsasendto:", "sendto:")

// note records an outcome. For an error, that is all that a caller can learn from it.
func (x *trial) note(values ...any) {
	var words []string
	for _, value := range values {
		switch v := value.(type) {
		case error:
			words = append(words, describe(v))
		case net.Addr:
			words = append(words, fmt.Sprintf("%T(%s %s)", v, v.Network(), v))
		default:
			words = append(words, fmt.Sprint(v))
		}
	}
	x.notes = append(x.notes, picked.ReplaceAllString(winsockNames.Replace(strings.Join(words, " ")), ":PICKED"))
}

func describe(err error) string {
	text := fmt.Sprintf("%q closed=%t", err, errors.Is(err, net.ErrClosed))
	if e, ok := errors.AsType[*net.OpError](err); ok {
		text += fmt.Sprintf(" source=%T addr=%T timeout=%t temporary=%t", e.Source, e.Addr, e.Timeout(), e.Temporary())
	}
	for ; err != nil; err = errors.Unwrap(err) {
		text += fmt.Sprintf(" %T", err)
	}
	return text
}

func (x *trial) onNet() bool {
	_, ok := x.side.(*netSide)
	return ok
}

func errOf[T any](_ T, err error) error { return err }

func (x *trial) listen(network, address string) listener {
	l, err := x.Listen(network, address)
	require.NoError(x, err)
	return l
}

func (x *trial) listenPacket(network, address string) (packetConn, netip.AddrPort) {
	c, err := x.ListenPacket(network, address)
	require.NoError(x, err)
	return c, netip.MustParseAddrPort(c.LocalAddr().String())
}

func (x *trial) dial(network, address string) conn {
	c, err := x.Dial(network, address)
	require.NoError(x, err)
	return c
}

// noteDial notes whom a dial reaches, or why it fails.
func (x *trial) noteDial(network, address string) {
	if c, err := x.Dial(network, address); err != nil {
		x.note(network, address, err)
	} else {
		x.note(network, address, c.RemoteAddr())
	}
}

func (x *trial) pair(network, address string) (l listener, client, server conn) {
	l = x.listen(network, address)
	client = x.dial(network, l.Addr().String())
	server, err := l.Accept()
	require.NoError(x, err)
	return l, client, server
}

func (x *trial) option(d descriptor, level, name int) (value int) {
	require.NoError(x, d.Control(func(fd int) (err error) {
		value, err = sockettest.Option(fd, level, name)
		return err
	}))
	return value
}

func (x *trial) private(d descriptor) (private bool) {
	require.NoError(x, d.Control(func(fd int) (err error) {
		private, err = sockettest.Private(fd)
		return err
	}))
	return private
}

func (x *trial) linger(d descriptor, seconds int32) {
	require.NoError(x, d.Control(func(fd int) error { return sockettest.Linger(fd, seconds) }))
}

func portOf(addr net.Addr) string {
	_, port, _ := net.SplitHostPort(addr.String())
	return port
}

func needUnixSockets(t testing.TB) {
	if wine.Running() {
		t.Skip("Wine has no Unix sockets")
	}
}

func needUDPOfNet(t testing.TB) {
	if wine.Running() {
		t.Skip("package net cannot open a UDP socket under Wine")
	}
}

// streams has an address to listen on, for each kind of stream that there is here.
func streams() [][2]string {
	if wine.Running() {
		return [][2]string{{"tcp4", "127.0.0.1:0"}}
	}
	return [][2]string{{"tcp4", "127.0.0.1:0"}, {"unix", path}}
}

func needIPv6(t testing.TB) {
	l, err := net.Listen("tcp6", "[::1]:0")
	if err != nil {
		t.Skip("this machine has no IPv6:", err)
	}
	l.Close()
}

// reservePort returns a TCP port on which nothing listens. Linux lets the test keep
// it from other programs: it is bound, and only the test's own listeners may share it.
func reservePort(t testing.TB) string {
	var every sys.Sockaddr = &sys.SockaddrInet6{}
	fd, err := sys.Socket(sys.Inet6, sys.Stream)
	if err != nil {
		every = &sys.SockaddrInet4{}
		fd, err = sys.Socket(sys.Inet4, sys.Stream)
	}
	require.NoError(t, err)
	if runtime.GOOS == "linux" {
		t.Cleanup(func() { sys.Close(fd) })
	} else {
		defer sys.Close(fd)
	}
	require.NoError(t, sys.Bind(fd, every))
	require.NoError(t, sys.AllowRebind(fd))
	bound := sys.LocalName(fd)
	if bound, ok := bound.(*sys.SockaddrInet6); ok {
		return strconv.Itoa(bound.Port)
	}
	return strconv.Itoa(bound.(*sys.SockaddrInet4).Port)
}

// hosts is all that the name server knows. Go's resolver puts ::1 first.
var hosts = map[string][]string{
	"one.test.":  {"127.0.0.1"},
	"two.test.":  {"127.0.0.1", "127.0.0.2"},
	"both.test.": {"::1", "127.0.0.1"},
	"all.test.":  {"::1", "127.0.0.1", "127.0.0.2"},
}

// useResolver has dial stand in for every name server, so no query leaves the process.
func useResolver(t testing.TB, dial func(context.Context) (net.Conn, error)) {
	usual := net.DefaultResolver
	t.Cleanup(func() { net.DefaultResolver = usual })
	net.DefaultResolver = &net.Resolver{PreferGo: true, Dial: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return dial(ctx)
	}}
}

func useNameServer(t testing.TB) {
	useResolver(t, func(context.Context) (net.Conn, error) {
		client, server := net.Pipe()
		go answerQuery(server)
		return client, nil
	})
}

// answerQuery speaks DNS as over TCP, where a message follows its length.
func answerQuery(c net.Conn) {
	defer c.Close()
	var m dnsmessage.Message
	query := make([]byte, 1500)
	if n, err := io.ReadAtLeast(c, query, 2); err != nil || m.Unpack(query[2:n]) != nil {
		return
	}
	question := m.Questions[0]
	ips, known := hosts[question.Name.String()]
	if m.Response, m.Authoritative = true, true; !known {
		m.RCode = dnsmessage.RCodeNameError
	}
	for _, text := range ips {
		answer := dnsmessage.Resource{Header: dnsmessage.ResourceHeader{Name: question.Name, Class: question.Class}}
		switch ip := netip.MustParseAddr(text); {
		case ip.Is4() && question.Type == dnsmessage.TypeA:
			answer.Body = &dnsmessage.AResource{A: ip.As4()}
		case ip.Is6() && question.Type == dnsmessage.TypeAAAA:
			answer.Body = &dnsmessage.AAAAResource{AAAA: ip.As16()}
		default:
			continue
		}
		m.Answers = append(m.Answers, answer)
	}
	if reply, err := m.Pack(); err == nil {
		_, _ = c.Write(append(binary.BigEndian.AppendUint16(nil, uint16(len(reply))), reply...))
	}
}
