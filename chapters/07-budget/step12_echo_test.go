package budget

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
	reactor "github.com/edo/edo/chapters/04-reactor"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/socktest"
)

const unanswered = "A client sent some bytes, and they never came back."

// echoing returns a future of s.echo on conn.
func echoing(r *rig, conn *reactor.Conn, idleLimit time.Duration) future.Future[int] {
	s := &Server{Runtime: r.Runtime, IdleLimit: idleLimit}
	return executor.Async(func(co *executor.Co) int { return s.echo(co, conn) })
}

func TestStep7_12_ItEchoesUntilTheClientCloses(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		r := newRig(t)
		conn, c := r.connect()
		echo := start(r, echoing(r, conn, time.Hour))
		for _, text := range []string{"good morning", "Edo", strings.Repeat("0123456789", 1000)} {
			r.exchange(c, text, unanswered)
			require.False(t, echo.Sent(), "echo returned, though the client may have more to say.")
		}
		require.NoError(t, c.CloseWrite())
		r.until("The client closed its side, and echo did not return. Read gives io.EOF, inside the timeout's Result.", echo.Sent)
		require.Equal(t, 10_015, echo.Wait(), "echo must return how many bytes it wrote in all.")

		farewell, _ := finish(r, "A Write after echo", conn.Write([]byte("bye")))
		require.NoError(t, farewell.Err, "echo closed conn. That is its caller's job.")
	})
}

func TestStep7_12_ReadAndWriteAreCharged(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		r := newRig(t)
		conn, c := r.connect()
		echo := start(r, echoing(r, conn, time.Hour))
		r.exchange(c, "x", unanswered)
		require.Equal(t, 2, echo.spent, "Echoing one byte must cost two units. Use this chapter's Read and Write: conn.Read and conn.Write are free.")
	})
}

func TestStep7_12_SilenceEndsIt(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		r := newRig(t)
		conn, c := r.connect()
		echo := start(r, echoing(r, conn, time.Minute))
		r.settle()
		for range 3 {
			r.exchange(c, "x", unanswered)
			time.Sleep(time.Minute - time.Millisecond)
			r.settle()
			require.False(t, echo.Sent(), "echo gave up on a client that speaks just before the limit. Each Read gets the whole of s.IdleLimit.")
		}
		time.Sleep(time.Millisecond)
		r.settle()
		require.True(t, echo.Sent(), "The client has been silent for s.IdleLimit, and echo is still waiting.")
		require.Equal(t, 3, echo.Wait(), "After a timeout, too, echo returns how many bytes it wrote.")
	})
}

// stopBeforeWrite has c say text, and runs echo until it has read, and no further.
func (r *rig) stopBeforeWrite(echo future.Future[int], c *client, text string) {
	r.t.Helper()
	c.say(text)
	r.until("echo never read what the client sent.", func() bool {
		cx, left, _ := withBudget(1) // enough for the Read alone
		require.False(r.t, isReady(echo.Poll(cx)), "echo returned before it had written anything.")
		return *left == 0
	})
}

func TestStep7_12_AFailedWriteEndsIt(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		r := newRig(t)
		conn, c := r.connect()
		echo := echoing(r, conn, time.Hour)
		r.stopBeforeWrite(echo, c, "x")
		conn.Close()
		echoed, spent := finish(r, "echo, on a closed connection,", echo)
		require.Equal(t, 1, spent, "A Write failed, and echo went on to read again.")
		require.Zero(t, echoed, "One byte was read, but its Write failed. Count what Write says that it sent.")
	})
}

// descriptor returns where chapter 4 keeps a socket's descriptor.
func descriptor[S *reactor.Conn | *reactor.Listener](socket S) *int {
	return (*int)(reflect.ValueOf(socket).Elem().FieldByName("source").Elem().FieldByName("fd").Addr().UnsafePointer())
}

func TestStep7_12_AWriteThatFailsHalfWayIsCounted(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		r := newRig(t)
		conn, c := r.connect()
		echo := echoing(r, conn, time.Hour)
		r.stopBeforeWrite(echo, c, "hello")
		taken := socktest.FailAfter(t, *descriptor(conn), 3)
		echoed, _ := finish(r, "echo, after a Write that failed,", echo)
		require.Equal(t, taken(), echoed, "A Write sent some of its bytes and then failed. Those were written too, so they count.\nAdd Write's count before you look at its error.")
	})
}

func TestStep7_12_TwoClientsDoNotMix(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		r := newRig(t)
		s := &Server{Runtime: r.Runtime, IdleLimit: time.Hour}
		connect := func(text string) (future.Future[int], *client) {
			conn, c := r.connect()
			echo := executor.Async(func(co *executor.Co) int { return s.echo(co, conn) })
			r.stopBeforeWrite(echo, c, text)
			return echo, c
		}
		first, c := connect("one")
		second, _ := connect("two")
		defer future.Drop(second)
		start(r, first)
		r.until(unanswered, func() bool { return c.listen() >= len("one") })
		require.Equal(t, "one", string(c.heard), "A client got what another client sent. Other tasks run between a Read and its Write, so each call of echo needs a buffer of its own.")
	})
}

func TestStep7_12_AWriteMayWaitForLong(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		r := newRig(t)
		conn, c := r.connect()
		echo := echoing(r, conn, time.Minute)
		r.stopBeforeWrite(echo, c, "x")
		socktest.Clog(t, *descriptor(conn))

		task := start(r, echo)
		r.settle()
		time.Sleep(time.Hour)
		r.settle()
		require.False(t, task.Sent(), "The client was slow to read, and echo gave up in the middle of a Write. s.IdleLimit is only for a read.")
	})
}
