package budget

import (
	"net"
	"testing"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	waker "github.com/edo/edo/chapters/03-waker"
	"github.com/edo/edo/internal/kit/harness"
)

// checkRefused checks that f, which could finish, does not with an empty budget.
func checkRefused[T any](t *testing.T, name string, f future.Future[T]) {
	t.Helper()
	cx, _, w := withBudget(0)
	require.False(t, isReady(f.Poll(cx)), "%s completed with an empty budget, so a loop of them could keep its worker for ever. Is it wrapped in Charge?", name)
	require.True(t, w.Wakes() > 0, "%s does not ask the budget before it waits. Is it wrapped in Charge?", name)
}

// charged runs f to its end, and checks that it is refused by an empty budget and
// costs one unit of a full one.
func charged[T any](r *rig, name string, f future.Future[T]) T {
	r.t.Helper()
	checkRefused(r.t, name, f)
	v, spent := finish(r, name, f)
	require.Equal(r.t, 1, spent, "%s must cost one unit.", name)
	return v
}

func TestStep7_04_ChannelsAreCharged(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		r, c := newRig(t), waker.NewChannel[string](1)
		charged(r, "Send", Send(c, "hello"))
		require.Equal(t, "hello", charged(r, "Recv", Recv(c)), "Recv must give what Send was given.")
	})
}

func TestStep7_04_SocketsAreCharged(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		r := newRig(t)
		c := r.dial()
		accepted := charged(r, "Accept", Accept(r.listener))
		require.NoError(t, accepted.Err, "Accept failed, with a client waiting.")
		conn := accepted.Value

		c.say("?")
		buffer := make([]byte, 8)
		require.Equal(t, future.Result[int]{Value: 1}, charged(r, "Read", Read(conn, buffer)), "The client sent one byte.")
		require.Equal(t, "?", string(buffer[:1]), "Read must fill the buffer that it was given.")

		require.Equal(t, future.Result[int]{Value: 1}, charged(r, "Write", Write(conn, []byte("!"))), "Write was given one byte.")
		r.until("The client never got the byte that Write was given.", func() bool { return c.listen() > 0 })
		require.Equal(t, "!", string(c.heard), "The client must get what Write was given.")

		conn.Close()
		require.ErrorIs(t, charged(r, "A Read that fails", Read(conn, buffer)).Err, net.ErrClosed, "Read must pass chapter 4's error on.")
	})
}

func TestStep7_04_ALongWriteKeepsItsPlace(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		r := newRig(t)
		conn, c := r.connect()
		data := make([]byte, 8<<20) // more than the kernel will take at once
		write := start(r, Write(conn, data))
		r.until("A long Write never finished, though the client read all that came.", func() bool {
			require.LessOrEqual(t, c.listen(), len(data), "The client got more than was written. c.Write's future remembers how much has gone, so make it once, not in each poll.")
			return write.Sent() && len(c.heard) == len(data)
		})
		require.Equal(t, 1, write.spent, "A Write costs one unit, however many polls it takes.")
	})
}
