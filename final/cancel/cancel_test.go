package cancel_test

import (
	"context"
	"runtime"
	"testing"
	"time"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/bridge"
	"github.com/edo/edo/final/cancel"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/internal/wait/waittest"
	"github.com/edo/edo/final/timer"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestDoneIsALeaf(t *testing.T) {
	waittest.CheckLeaf(t, "Done", func() waittest.Leaf[struct{}] {
		parent := cancel.New(context.Background())
		child := parent.Child()
		return waittest.Leaf[struct{}]{
			Future:  child.Done(),
			Satisfy: func() { parent.Cancel(nil) },
			Reenter: func() { child.Child() },
		}
	})
}

func TestCancelGoesDownTheTreeAndNeverUp(t *testing.T) {
	root := cancel.New(t.Context())
	left, right := root.Child(), root.Child()
	leaf := left.Child()
	left.Cancel(nil)
	assert.Equal(t, []bool{false, true, true, false}, []bool{root.Canceled(), left.Canceled(), leaf.Canceled(), right.Canceled()})
	assert.True(t, left.Child().Canceled(), "a child that is born late")
	assert.ErrorIs(t, leaf.Context().Err(), context.Canceled)
	assert.NoError(t, t.Context().Err())
}

func TestParentForgetsACanceledChild(t *testing.T) {
	parent := cancel.New(t.Context())
	child := weak.Make(parent.Child())
	child.Value().Cancel(nil)
	runtime.GC()
	assert.Nil(t, child.Value())
	runtime.KeepAlive(parent)
}

func TestEveryWaiterWakesThoughChildrenAreBornDuringTheCancel(t *testing.T) {
	runtimetest.Each(t, func(t *testing.T, rt *final.Runtime) {
		runtimetest.Run(t, rt, func(co *future.Co) {
			for range 200 {
				ctx, end := context.WithCancel(t.Context())
				root := cancel.New(ctx)
				var waiters final.JoinSet[struct{}]
				for i := range 20 {
					waiters.Spawn(co, future.Do(func(co *future.Co) { future.Await(co, root.Child().Child().Done()) }))
					if i == 10 {
						go end()
					}
				}
				for waiters.Len() > 0 {
					require.NoError(t, future.Await(co, waiters.Next()).Err)
				}
				end()
			}
		})
	})
}

func TestContextKeepsItsDeadlineError(t *testing.T) {
	ctx, end := context.WithTimeout(t.Context(), time.Millisecond)
	defer end()
	child := cancel.New(ctx).Child()
	runtimetest.Run(t, runtimetest.Paused(t), func(co *future.Co) { future.Await(co, child.Done()) })
	assert.ErrorIs(t, child.Context().Err(), context.DeadlineExceeded)
}

func TestWaiterRunsBeforeAPausedClockJumps(t *testing.T) {
	check := func(co *future.Co, name string, wait future.Future[struct{}], end func()) {
		waiter := final.Spawn(co, timer.Timeout(time.Hour, wait))
		future.Await(co, timer.Sleep(time.Second))
		began := timer.Now(co)
		end()
		require.NoError(t, future.Await(co, waiter).Err)
		require.Zero(t, timer.Now(co).Sub(began), name)
	}
	runtimetest.Run(t, runtimetest.Paused(t), func(co *future.Co) {
		for range 200 {
			token := cancel.New(context.Background())
			check(co, "token to token", token.Child().Done(), func() { token.Cancel(co) })

			ctx, end := context.WithCancel(t.Context())
			check(co, "context to token", cancel.New(ctx).Child().Done(), end)

			token = cancel.New(context.Background())
			ended := future.Map(bridge.Done(token.Child().Context()), func(error) (_ struct{}) { return })
			check(co, "token to context", ended, func() { token.Cancel(co) })
		}
	})
}

func TestWaitersWakeInTheSameOrderEveryTime(t *testing.T) {
	runtimetest.Run(t, runtimetest.Paused(t), func(co *future.Co) {
		for range 100 {
			root := cancel.New(t.Context())
			var waiters final.JoinSet[int]
			for i := range 5 {
				waiters.Spawn(co, future.Map(root.Child().Done(), func(struct{}) int { return i }))
			}
			future.Await(co, timer.Sleep(time.Second))
			root.Cancel(nil)
			for i, ended := range future.Await(co, waiters.Drain(time.Second)) {
				require.Equal(t, future.Ok(i), ended)
			}
		}
	})
}
