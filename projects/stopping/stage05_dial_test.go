package stopping_test

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"runtime"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	waker "github.com/edo/edo/chapters/03-waker"
	reactor "github.com/edo/edo/chapters/04-reactor"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/rawsock"
	"github.com/edo/edo/internal/kit/socktest"
	"github.com/edo/edo/projects/stopping"
)

func newReactor(t *testing.T) *reactor.Reactor {
	r, err := reactor.New()
	require.NoError(t, err)
	t.Cleanup(r.Close)
	return r
}

func listen(t *testing.T) net.Listener {
	l, err := net.Listen("tcp4", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { l.Close() })
	return l
}

// refusing returns the address of a listener that has closed. A connection to it
// stays open, so that no other program is given the port.
func refusing(t *testing.T) string {
	l := listen(t)
	client, err := net.Dial("tcp4", l.Addr().String())
	require.NoError(t, err)
	server, err := l.Accept()
	require.NoError(t, err)
	t.Cleanup(func() { client.Close(); server.Close() })
	l.Close()
	return l.Addr().String()
}

// silent returns the address of a listener whose queue is full, so that the kernel
// answers no new connection. It is as if the listener were far away.
func silent(t *testing.T) string {
	socket := func() int {
		fd, err := rawsock.Socket()
		require.NoError(t, err)
		t.Cleanup(func() { _ = rawsock.Close(fd) })
		require.NoError(t, rawsock.SetNonblock(fd, true))
		return fd
	}
	happens := func(fd int, event int16, milliseconds int) bool {
		for {
			if n, err := rawsock.Poll([]rawsock.PollFd{rawsock.Entry(fd, event)}, milliseconds); !errors.Is(err, rawsock.EINTR) {
				return n > 0
			}
		}
	}
	l, first, second := socket(), socket(), socket()
	require.NoError(t, syscall.Bind(rawsock.Handle(l), &syscall.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}}))
	require.NoError(t, syscall.Listen(rawsock.Handle(l), 0))
	address, err := syscall.Getsockname(rawsock.Handle(l))
	require.NoError(t, err)

	_ = syscall.Connect(rawsock.Handle(first), address) // what follows shows how these two went
	queued := happens(l, rawsock.POLLIN, 2000)
	_ = syscall.Connect(rawsock.Handle(second), address)
	if !queued || happens(second, rawsock.POLLOUT, 50) {
		require.False(t, os.Getenv("CI") == "true" && runtime.GOOS == "linux", "This kernel does not ignore a connection to a full listener.")
		t.Skip("This test needs a kernel that ignores a connection to a full listener, as Linux does.")
	}
	return fmt.Sprintf("127.0.0.1:%d", address.(*syscall.SockaddrInet4).Port)
}

// await parks on r until f is Ready. Unlike Await, it does not drop f.
func await[T any](t *testing.T, r *reactor.Reactor, name string, f future.Future[future.Result[T]]) (T, error) {
	t.Helper()
	harness.IfStuck(name + " never finished, though the kernel has its answer. Is it waiting for the socket to be writable?")
	defer harness.IfStuck("")
	w := start(f)
	for !w.finished() {
		require.False(t, w.woken(), "%s wakes its task after every poll. That is spinning: the reactor will wake it.", name)
		r.Park(waker.Forever)
	}
	return w.value.Value, w.value.Err
}

// startSlowDial returns a Dial that is waiting for its peer.
func startSlowDial(t *testing.T, r *reactor.Reactor, address string) *waiter[future.Result[*reactor.Conn]] {
	t.Helper()
	harness.IfStuck("Dial blocks its thread while the peer does not answer. Was the socket non-blocking before the connect?")
	w := start(stopping.Dial(r, address))
	r.Park(0)
	w.mustWait(t, "A Dial whose peer has not answered")
	return w
}

func TestStopping_05_ADialedConnectionWorks(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		r, l := newReactor(t), listen(t)
		dial := stopping.Dial(r, l.Addr().String())
		conn, err := await(t, r, "Dial", dial)
		require.NoError(t, err, "Dial failed, though the address has a listener.")
		require.NotNil(t, conn, "Dial gave neither a Conn nor an error.")
		future.Drop(dial)

		_, err = await(t, r, "A Write on the new Conn", conn.Write([]byte("hello")))
		require.NoError(t, err, "The new Conn cannot be written to. Did dropping the finished Dial close it? Await drops every future, even after Ready.")
		conn.Close()
		harness.IfStuck("the listener did not get the connection, or its end.")
		peer, err := l.Accept()
		require.NoError(t, err)
		defer peer.Close()
		got, err := io.ReadAll(peer)
		require.NoError(t, err)
		require.Equal(t, "hello", string(got), "The listener must get what was written to the Conn.")
	})
}

func TestStopping_05_ARefusalIsAnError(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		r, address := newReactor(t), refusing(t)
		before := socktest.Open()
		_, err := await(t, r, "A refused Dial", stopping.Dial(r, address))
		require.Error(t, err, "Dial gave a Conn, though nobody listens at the address. A socket also becomes writable when its connect has failed.")
		require.ErrorIs(t, err, socktest.ECONNREFUSED, "The error must wrap the kernel's reason.")
		require.Equal(t, before, socktest.Open(), "A Dial that failed left a descriptor open.")
	})
}

func TestStopping_05_ABadAddressIsAnError(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		r := newReactor(t)
		listen(t) // package net opens its own descriptors at its first use
		before := socktest.Open()
		for _, address := range []string{"127.0.0.1", "not an address", "[::1]:0"} {
			_, err := await(t, r, "A Dial of a bad address", stopping.Dial(r, address))
			require.ErrorContains(t, err, address, "Dial must give an error that quotes a bad address.")
			require.Equal(t, before, socktest.Open(), "A Dial of a bad address left a descriptor open.")
		}
	})
}

func TestStopping_05_WritableIsNotConnected(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		r := newReactor(t)
		w := startSlowDial(t, r, silent(t))
		for range 2 {
			r.RaiseFalseAlarm()
			require.True(t, w.woken(), "The socket was marked as writable, and the waiting Dial was not woken.")
			require.False(t, w.finished(), "After a false alarm Dial is Ready (error: %v), but the peer has not answered. A mark only says that a call is worth trying, and no error so far is not success.", w.value.Err)
			w.mustWait(t, "After a false alarm, a Dial")
		}
		w.drop()
	})
}

func TestStopping_05_ADroppedDialLeavesNothing(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		r, address := newReactor(t), listen(t).Addr().String()
		before := socktest.Open()
		future.Drop(stopping.Dial(r, address))
		require.Equal(t, before, socktest.Open(), "A Dial was dropped before its first poll, and left a descriptor open.")

		address = silent(t)
		before = socktest.Open()
		w := startSlowDial(t, r, address)
		w.drop()
		require.Equal(t, before, socktest.Open(), "A Dial was dropped while it waited, as by a timeout, and left a descriptor open.")
		wakes := w.waker.Wakes()
		r.RaiseFalseAlarm()
		require.Equal(t, wakes, w.waker.Wakes(), "The reactor still watches the socket of a dropped Dial. Only the Conn's Close removes it.")

		listen(t) // gets the number that was just freed
		before = socktest.Open()
		w.drop()
		require.Equal(t, before, socktest.Open(), "A second Drop closed the descriptor's number again. By then it was another socket's.")
	})
}
