package executor

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/probe"
)

// Await is the next step, so these bodies call co.suspend themselves.

func TestStep2_07_ABodyThatNeverSuspendsNeedsOnePoll(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		cx, waker := probe.NewContext()
		n, ready := Async(func(*Co) int { return 42 }).Poll(cx).Get()
		require.True(t, ready, "The body never suspends, but Poll said Pending. Resume it in every poll, the first too; resume returns false once the body has returned.")
		require.Equal(t, 42, n, "Poll did not return what the body returned. f.value is set only once the body has run.")
		require.Zero(t, waker.Wakes(), "The poll that returned Ready also woke the waker. A finished future must never ask for another poll.")
	})
}

func TestStep2_07_StopIsKept(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		unwound := false
		f := Async(func(co *Co) int {
			defer func() { unwound = true }()
			co.suspend()
			return 0
		})
		cx, _ := probe.NewContext()
		f.Poll(cx)
		require.False(t, unwound, "The coroutine was stopped when Poll returned. It has to live on until the next poll.")
		future.Drop(f)
		require.True(t, unwound, "iter.Pull's second result is not in f.stop. Without it, a body that is abandoned halfway can never be freed.")
	})
}

func TestStep2_07_EachPollRunsOnePiece(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		ran := ""
		f := Async(func(co *Co) string {
			require.True(t, ran == "", "The body began again from the top. The coroutine is what remembers its place, so it must be made only once.")
			ran += "a"
			co.suspend()
			require.True(t, co.yield != nil, "The second poll wiped f.co.yield, so the body cannot suspend again. Set only the field f.co.cx, and not the whole of f.co.")
			ran += "b"
			co.suspend()
			ran += "c"
			return "done"
		})
		cx, waker := probe.NewContext()
		for _, want := range []string{"a", "ab"} {
			_, ready := f.Poll(cx).Get()
			require.Equal(t, want, ran, "Each poll must resume the body once, and so run it as far as its next suspend. These are the pieces that have run.")
			require.False(t, ready, "The body has only suspended, but Poll said Ready.")
		}
		word, ready := f.Poll(cx).Get()
		require.True(t, ready, "The body has no suspend left, but the third poll said Pending.")
		require.Equal(t, "done", word, "Poll did not return what the body returned.")
		require.Zero(t, waker.Wakes(), "Poll woke the waker itself. Only the future that the body is waiting for knows when another poll is worth making.")
	})
}

func TestStep2_07_TheBodySeesEachPollsContext(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		var seen *future.Context
		f := Async(func(co *Co) int {
			for range 3 {
				seen = co.Context()
				co.suspend()
			}
			return 0
		})
		for poll := 1; poll <= 3; poll++ {
			cx, _ := probe.NewContext()
			f.Poll(cx)
			require.True(t, seen == cx, "In poll %d, co.Context() was not that poll's Context. It has to be in place each time, before the body resumes, or wakes go to the wrong waker.", poll)
		}
	})
}

// This one checks supplied code, which the later chapters and the projects rely on.
func TestStep2_07_ARuntimeErrorKeepsTheLineOfTheBody(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		var empty []int
		var line int
		f := &AsyncFuture[int]{body: func(*Co) int {
			_, _, line, _ = runtime.Caller(0)
			return empty[line]
		}}
		defer func() {
			err, _ := recover().(runtime.Error)
			require.ErrorContains(t, err, "index out of range")
			require.ErrorContains(t, err, fmt.Sprintf("step7_async_test.go:%d", line+1))
		}()
		f.run(nil)
	})
}
