package bridge_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/bridge"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/timer"
)

// seenAtOnce checks that no time passes, and no wake is late, between a wait's end and its task.
func seenAtOnce[T any](t *testing.T, name string, fresh func() (wait future.Future[T], end func())) {
	t.Run(name, func(t *testing.T) {
		runtimetest.Run(t, runtimetest.Paused(t), func(co *future.Co) {
			for range 200 {
				wait, end := fresh()
				waiter := final.Spawn(co, timer.Timeout(time.Hour, wait))
				future.Await(co, timer.Sleep(time.Second))
				began := timer.Now(co)
				end()
				require.NoError(t, future.Await(co, waiter).Err)
				require.Zero(t, timer.Now(co).Sub(began))
			}
		})
		for range 200 {
			wait, end := fresh()
			task := waiting(t, wait)
			require.False(t, task.Woken())
			end()
			require.True(t, task.Woken())
			_, ready := task.Poll()
			require.True(t, ready)
		}
	})
}

func TestPausedClockSeesWhatATaskDidToAContextOrAGoChannel(t *testing.T) {
	seenAtOnce(t, "cancel", func() (future.Future[error], func()) {
		ctx, cancel := context.WithCancel(t.Context())
		return bridge.Done(ctx), cancel
	})
	seenAtOnce(t, "close", func() (future.Future[future.Result[int]], func()) {
		c := make(chan int)
		return bridge.NewReceiver(c).Recv(), func() { close(c) }
	})
	seenAtOnce(t, "send", func() (future.Future[future.Result[int]], func()) {
		c := make(chan int, 1)
		return bridge.NewReceiver(c).Recv(), func() { c <- 1 }
	})
	seenAtOnce(t, "receive", func() (future.Future[error], func()) {
		c := make(chan int, 1)
		c <- 1
		return bridge.Send(c, 2), func() { <-c }
	})
}

func TestWaitThatIsOverButNotPolledLetsAPausedClockJump(t *testing.T) {
	runtimetest.Run(t, runtimetest.Paused(t), func(co *future.Co) {
		ctx, cancel := context.WithCancel(t.Context())
		done := bridge.Done(ctx)
		future.Await(co, future.Select(future.Borrow(done), timer.Sleep(time.Second)))
		cancel()
		future.Await(co, timer.Sleep(time.Hour))
		assert.ErrorIs(t, future.Await(co, done), context.Canceled)
	})
}
