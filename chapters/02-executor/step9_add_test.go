package executor

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/probe"
)

func TestStep2_09_AddsAfterTheDelay(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		harness.IfStuck("A poll of AsyncAdd did not return. A body may wait only by Await, which hands the thread back.")
		start := time.Now()
		add := AsyncAdd(40, 2, time.Second)
		require.True(t, time.Since(start) == 0, "AsyncAdd waited before it returned. It only makes the future; the waiting belongs in the body.")
		defer future.Drop(add)
		time.Sleep(time.Hour) // the delay counts from the first poll

		for _, pause := range []time.Duration{time.Second - time.Nanosecond, time.Nanosecond} {
			cx, waker := probe.NewContext()
			start = time.Now()
			_, ready := add.Poll(cx).Get()
			require.True(t, time.Since(start) == 0, "The poll took %v. A body that calls time.Sleep stops the executor, and every other task with it.", time.Since(start))
			require.False(t, ready, "AsyncAdd was Ready before its delay had passed. A sleep that is made but never awaited does nothing.")
			require.True(t, waker.Wakes() > 0, "AsyncAdd returned Pending and nobody woke its waker. SpinSleep would have done that.")
			time.Sleep(pause)
		}
		cx, _ := probe.NewContext()
		sum, ready := add.Poll(cx).Get()
		require.True(t, ready, "AsyncAdd is still Pending a whole delay after its first poll.")
		require.Equal(t, 42, sum, "AsyncAdd(40, 2) finished with the wrong sum.")
	})
}

func TestStep2_09_IsAnAsyncFunction(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		add := AsyncAdd(1, 2, 0)
		_, isAsync := add.(*AsyncFuture[int])
		require.True(t, isAsync, "AsyncAdd returned a %T. The point of this step is to avoid a hand-written Poll, by using Async.", add)
		sum, polls := probe.Drive(t, "AsyncAdd with no delay", add)
		require.Equal(t, 3, sum, "AsyncAdd(1, 2) finished with the wrong sum.")
		require.Equal(t, 1, polls, "With no delay, AsyncAdd has nothing to wait for. The numbers count its polls.")
	})
}

func TestStep2_09_AThousandTakeTheTimeOfOne(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		var e Executor
		handles := make([]*JoinHandle[int], 1000)
		for i := range handles {
			handles[i] = Spawn(&e, AsyncAdd(i, 1, time.Second))
		}
		for range handles { // one turn for each task starts every clock
			e.RunNext()
		}
		time.Sleep(time.Second)
		for range handles {
			e.RunNext()
		}
		for i, handle := range handles {
			require.True(t, handle.finished, "Add %d of a thousand had not finished after one delay. They should all wait at the same time.", i)
			require.Equal(t, i+1, handle.value, "Add %d of a thousand has the wrong sum. Do the adds share a variable?", i)
		}
	})
}
