//go:build linux && !edo_poll

package reactor

import (
	"testing"

	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/socktest"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

func descriptors(b bell) []int { return []int{b.fd} }

// news asks epoll what it has to report, without waiting.
func news(t *testing.T, p *poller) []unix.EpollEvent {
	buffer := make([]unix.EpollEvent, 8)
	n, err := unix.EpollWait(p.epoll, buffer, 0)
	require.NoError(t, err)
	return buffer[:n]
}

func TestStep4_02_AddWatchesBothDirectionsUnderTheToken(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		p := newPoller(t)
		ours, peer := socktest.Pair(t)
		socktest.Send(t, peer, ours, "hello")
		require.NoError(t, p.add(ours, Token{Index: 700, Generation: 3}), "epoll refused to add a good socket.")

		events := news(t, p)
		require.True(t, len(events) == 1, "The socket has data and room, but epoll reports nothing for it. It is not being watched.")
		require.True(t, events[0].Events&unix.EPOLLIN != 0, "epoll did not report the socket's data. A task that waits to read would wait for ever.")
		require.True(t, events[0].Events&unix.EPOLLOUT != 0, "epoll did not report the socket's room. A task that waits to write would wait for ever.")
		require.Equal(t, 700, int(events[0].Fd), "The event's Fd field does not hold the token's Index. Despite its name, the field is ours to fill, and is how we learn whom an event is for.")
		require.Equal(t, 3, int(events[0].Pad), "The event's Pad field does not hold the token's Generation.")
	})
}

func TestStep4_02_EachChangeIsReportedOnce(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		p := newPoller(t)
		ours, peer := socktest.Pair(t)
		require.NoError(t, p.add(ours, Token{}))
		news(t, p) // a new socket has room

		require.True(t, len(news(t, p)) == 0, "epoll reported the same idle socket twice, so it is level-triggered. An idle socket is always writable, and the reactor would never sleep.")
		socktest.Send(t, peer, ours, "hello")
		require.True(t, len(news(t, p)) == 1, "Data arrived and epoll did not report it. The watch must last beyond the first event.")
	})
}

func TestStep4_02_RemoveEndsTheWatch(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		p := newPoller(t)
		ours, peer := socktest.Pair(t)
		require.NoError(t, p.add(ours, Token{}))
		require.NoError(t, p.remove(ours), "epoll refused to remove a socket that it was watching.")

		_, err := unix.Write(peer, []byte("hello"))
		require.NoError(t, err, "remove closed the socket. That is its owner's job, and a second close could hit somebody else's descriptor.")
		require.True(t, len(news(t, p)) == 0, "epoll still reports a socket that was removed.")
	})
}

func TestStep4_02_TheKernelsErrorsAreReturned(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		p := newPoller(t)
		ours, _ := socktest.Pair(t)
		require.ErrorIs(t, p.add(-1, Token{}), unix.EBADF, "add hid the kernel's error. Its caller would wait on a descriptor that nobody watches.")
		require.ErrorIs(t, p.remove(ours), unix.ENOENT, "remove hid the kernel's error for a socket that was never added.")
	})
}
