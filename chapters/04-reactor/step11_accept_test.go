package reactor

import (
	"errors"
	"net"
	"net/netip"
	"slices"
	"syscall"
	"testing"

	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/probe"
	"github.com/edo/edo/internal/kit/rawsock"
	"github.com/edo/edo/internal/kit/socktest"
	"github.com/stretchr/testify/require"
)

func newListener(t *testing.T) (*Reactor, *Listener) {
	r := newReactor(t)
	l, err := r.Listen("127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(l.Close)
	return r, l
}

// dial connects to l. The kernel answers for us, before any Accept.
func dial(t *testing.T, l *Listener) *net.TCPConn {
	client, err := net.Dial("tcp", l.Addr())
	require.NoError(t, err)
	t.Cleanup(func() { _ = client.Close() })
	return client.(*net.TCPConn)
}

func TestStep4_11_AcceptWaitsForEachClient(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		r, l := newListener(t)
		for range 2 {
			accept := l.Accept()
			settle(t, r, accept, "Accept is Ready though no client is waiting.")
			client := dial(t, l)
			conn, err := finish(t, r, "Accept", accept)
			require.False(t, errors.Is(err, syscall.EEXIST), socktest.Local("watch failed with EEXIST: that descriptor is watched already. Did you pass the listener's?\nThe connection's is the new one that unix.Accept returns."))
			require.NoError(t, err, "A client is waiting, and Accept failed.")
			require.True(t, conn != nil && conn.source != nil, "Accept gave no Conn, or one with no source.")
			require.True(t, conn.source.reactor == r && r.table.lookup(conn.source.token) == &conn.source.readiness,
				"The reactor does not watch the new connection, so its events would never come.")

			peer, err := syscall.Getpeername(rawsock.Handle(conn.source.fd))
			require.NoError(t, err, socktest.Local("The Conn's descriptor is not a connection. The listener keeps its own, and unix.Accept returns a new one."))
			require.Equal(t, client.LocalAddr().(*net.TCPAddr).Port, peer.(*syscall.SockaddrInet4).Port, "The Conn is not joined to the client that was waiting.")
		}
	})
}

func TestStep4_11_NothingIsAcceptedBeforeAPoll(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		r, l := newListener(t)
		dial(t, l)
		cx, _ := probe.NewContext()
		for ready := false; !ready; _, ready = l.source.readiness.Poll(cx, Readable).Get() {
			r.Park(0)
		}
		l.Accept()
		require.True(t, socktest.Readable(l.source.fd), "Accept took a connection before it was polled. If that future were dropped, the client would be lost.")
	})
}

func TestStep4_11_ErrorsAreTheResult(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		r, c, peer := newConn(t)
		socktest.Send(t, peer, c.source.fd, "hello")
		notListening := &Listener{source: c.source}
		_, err := finish(t, r, "Accept", notListening.Accept())
		require.ErrorIs(t, err, socktest.EINVAL, socktest.Local("unix.Accept failed, and Accept did not give its error."))

		_, l := newListener(t)
		dial(t, l)
		r = l.source.reactor
		r.poller = fullPoller{r.poller, func(int, Token) {}}
		_, err = finish(t, r, "Accept", l.Accept())
		require.ErrorIs(t, err, syscall.ENOSPC, "watch failed, and Accept did not give its error. The caller would use a Conn with no socket.")
	})
}

func TestStep4_11_ARefusedConnectionIsClosedOnce(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		r, l := newListener(t)
		dial(t, l)
		var heirs []int
		r.poller = fullPoller{r.poller, func(fd int, token Token) {
			// watch wakes the socket's reader once it has closed fd. At that
			// moment, other sockets are opened until one has its number.
			r.table.lookup(token).reader.Register(&hook{func() {
				for len(heirs) < 32 && !slices.Contains(heirs, fd) {
					heir, _, err := rawsock.Listen(netip.MustParseAddrPort("127.0.0.1:0"))
					require.NoError(t, err)
					heirs = append(heirs, heir)
				}
			}})
		}}
		_, _ = finish(t, r, "Accept", l.Accept())
		require.NotEmpty(t, heirs, "watch failed, and the connection's reader was not woken. Set (step 4.5) must wake it.")
		for _, heir := range heirs {
			require.True(t, socktest.IsOpen(heir), "Accept closed another socket. When watch fails, it closes the descriptor itself, and the kernel may give that number to a new socket at once.")
		}
	})
}

// A fullPoller has no room for another socket. It tells onAdd of each that it refuses.
type fullPoller struct {
	multiplexer
	onAdd func(fd int, token Token)
}

func (p fullPoller) add(fd int, token Token) error {
	p.onAdd(fd, token)
	return syscall.ENOSPC
}

func TestStep4_11_CloseEndsAWaitingAccept(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		r, l := newListener(t)
		accept := l.Accept()
		w := settle(t, r, accept, "Accept is Ready though no client is waiting.")
		l.Close()
		require.True(t, w.Wakes() > 0, "Accept returned Pending and nobody holds its waker. Each poll must pass on its own cx.")
		_, err := finish(t, r, "Accept", accept)
		require.ErrorIs(t, err, net.ErrClosed, "An Accept on a closed listener must give pollIO's error.")
	})
}
