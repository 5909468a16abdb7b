package executor

import (
	"testing"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/probe"
)

// awaiting returns an async function whose whole body is one Await of f.
func awaiting[T any](f future.Future[T]) future.Future[T] {
	return Async(func(co *Co) T { return Await(co, f) })
}

func TestStep2_08_AReadyFutureDoesNotSuspend(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		cx, _ := probe.NewContext()
		n, ready := awaiting(probe.NewScript(t, "The awaited future", 0, 42)).Poll(cx).Get()
		require.True(t, ready, "Await suspended though its future would have been Ready if polled. Nobody has arranged a wake, so the body might never be resumed.")
		require.Equal(t, 42, n, "Await did not return its future's value.")
	})
}

func TestStep2_08_EachPendingSuspends(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		inner := probe.NewScript(t, "The awaited future", 3, "edo")
		outer := awaiting(inner)
		cx, _ := probe.NewContext()
		for poll := 1; poll <= 3; poll++ {
			_, ready := outer.Poll(cx).Get()
			require.Equal(t, poll, inner.Polls(), "Each poll of the body must poll the awaited future once. After a Pending, Await has to suspend, or no other task gets a turn.")
			require.False(t, ready, "Await returned while its future was still Pending. Being resumed does not mean that the value is there.")
		}
		word, ready := outer.Poll(cx).Get()
		require.True(t, ready, "The awaited future is Ready at its fourth poll, but Await did not return.")
		require.Equal(t, "edo", word, "Await did not return its future's value.")
	})
}

func TestStep2_08_TheFutureGetsEachPollsContext(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		inner := probe.NewScript(t, "The awaited future", 2, 42)
		inner.Silent = true
		outer := awaiting(inner)
		for poll := 1; poll <= 3; poll++ {
			cx, waker := probe.NewContext()
			outer.Poll(cx)
			require.True(t, inner.Waker() == future.Waker(waker), "In poll %d the awaited future did not get that poll's Context. A Context from before a suspend is stale (out of date), and its waker may be the wrong one.", poll)
			require.Zero(t, waker.Wakes(), "Await woke the waker itself. Only the awaited future knows when another poll is worth making.")
		}
	})
}

func TestStep2_08_AwaitsNest(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		sum, polls := probe.Drive(t, "The async function", Async(func(co *Co) int {
			x := Await(co, awaiting(probe.NewScript(t, "The first future", 2, 40)))
			y := Await(co, probe.NewScript(t, "The second future", 3, 2))
			return x + y
		}))
		require.Equal(t, 42, sum, "Two awaits in a row gave the wrong sum.")
		require.Equal(t, 6, polls, "The body must be Pending exactly when what it awaits is: five times here. The numbers count the body's polls.")
	})
}

func TestStep2_08_AnAbandonedBodyGoesNoFurther(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		const carriedOn = "The body was dropped in the middle of an Await, and kept running. Pause with co.suspend, not co.yield: it unwinds a body that will never be resumed."
		abandoned := false
		outer := Async(func(co *Co) int {
			n := Await(co, future.Func[int](func(*future.Context) future.Poll[int] {
				require.False(t, abandoned, carriedOn)
				return future.Pending[int]()
			}))
			require.False(t, abandoned, carriedOn)
			return n
		})
		cx, _ := probe.NewContext()
		outer.Poll(cx)
		abandoned = true
		future.Drop(outer)
	})
}

func TestStep2_08_TheFutureIsDropped(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		cx, _ := probe.NewContext()
		finished := probe.NewScript(t, "The awaited future", 0, 42)
		awaiting(finished).Poll(cx)
		require.True(t, finished.Drops() > 0, "Await returned without dropping its future. It needs to defer future.Drop(f).")

		unfinished := probe.NewScript(t, "The awaited future", probe.Never, 42)
		outer := awaiting(unfinished)
		outer.Poll(cx)
		future.Drop(outer)
		require.True(t, unfinished.Drops() > 0, "The body was abandoned in the middle of an Await, and the awaited future was not dropped. Only a deferred call runs then.")
	})
}

func TestStep2_08_ALongWaitIsDroppedOnce(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		inner := probe.NewScript(t, "The awaited future", 9, 42)
		probe.Drive(t, "The async function", awaiting(inner))
		require.Equal(t, 1, inner.Drops(), "A future that took ten polls must still be dropped once. Is the defer inside the loop? Each pass would add another, and they would pile up for as long as the wait lasts.")
	})
}

func TestStep2_08_TheContextKeepsWhatItCarries(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		inner := probe.NewScript(t, "The awaited future", 1, 42)
		outer := awaiting(inner)
		for poll := range 2 {
			cx, _ := probe.NewContext()
			outer.Poll(probe.WithCargo(cx))
			require.True(t, probe.HasCargo(inner.Contexts()[poll]), "The awaited future was given a new Context with the same waker. Pass on co.Context() itself: from chapter 6 on, it carries more than the waker.")
		}
	})
}

func TestStep2_08_AFutureThatPanicsIsDropped(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		inner := probe.NewScript(t, "The awaited future", probe.Never, 42)
		inner.OnPoll = func(*future.Context) { panic("a bug in the awaited future") }
		cx, _ := probe.NewContext()
		require.Panics(t, func() { awaiting(inner).Poll(cx) }, "The awaited future panicked, and Await hid the panic.")
		require.Equal(t, 1, inner.Drops(), "The awaited future panicked in its first poll, and it must still be dropped once. Does the defer come before that poll?")
	})
}
