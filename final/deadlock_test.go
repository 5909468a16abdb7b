package final_test

import (
	"context"
	"errors"
	"net"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/bridge"
	"github.com/edo/edo/final/cancel"
	"github.com/edo/edo/final/channel"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/lock"
	"github.com/edo/edo/final/socket"
	"github.com/edo/edo/final/timer"
)

func lockBoth(first, second *lock.Mutex) future.Future[struct{}] {
	return future.Do(func(co *future.Co) {
		defer future.Await(co, first.Lock()).Unlock(co)
		future.Await(co, timer.Sleep(time.Hour))
		future.Await(co, second.Lock()).Unlock(co)
	})
}

// outlast starts f on a paused runtime of its own, and returns a check that it has not failed.
func outlast[T any](t *testing.T, f func(rt *final.Runtime) future.Future[T]) (check func()) {
	rt := runtimetest.Paused(t)
	waiting := f(rt)
	var ended sync.WaitGroup
	ended.Go(func() {
		_, err := final.BlockOn(rt, waiting)
		assert.NoError(t, err)
	})
	return ended.Wait
}

func TestPausedRuntimeReportsADeadlockButNotAWaitThatMayEnd(t *testing.T) {
	t.Parallel()
	ctx, end := context.WithCancel(t.Context())
	var listener *socket.Listener
	checks := []func(){
		outlast(t, func(*final.Runtime) future.Future[error] { return bridge.Done(ctx) }),
		outlast(t, func(*final.Runtime) future.Future[future.Result[struct{}]] {
			return bridge.NewReceiver(ctx.Done()).Recv()
		}),
		outlast(t, func(rt *final.Runtime) future.Future[future.Result[struct{}]] {
			return final.SpawnBlocking(rt, func() struct{} { return <-ctx.Done() })
		}),
		outlast(t, func(rt *final.Runtime) future.Future[future.Result[error]] { // a job that a goroutine starts later
			tx, rx := channel.Oneshot[error]()
			time.AfterFunc(10*time.Millisecond, func() { final.SpawnBlocking(rt, func() error { <-ctx.Done(); return tx.Send(nil, nil) }) })
			return rx
		}),
		outlast(t, func(rt *final.Runtime) (_ future.Future[future.Result[*socket.Conn]]) {
			var err error
			listener, err = socket.Listen(rt, "tcp", "127.0.0.1:0")
			require.NoError(t, err)
			return listener.Accept()
		}),
	}

	rt := runtimetest.Paused(t)
	tx, rx := channel.Oneshot[int]()
	time.AfterFunc(100*time.Millisecond, func() { assert.NoError(t, tx.Send(nil, 1)) })
	got, err := final.BlockOn(rt, rx)
	require.NoError(t, err, "a goroutine may still wake a task")
	require.Equal(t, future.Ok(1), got)

	final.Spawn(rt, cancel.New(t.Context()).Done())
	var a, b lock.Mutex
	other := final.Spawn(rt, lockBoth(&a, &b))
	_, err = final.BlockOn(rt, lockBoth(&b, &a))
	require.ErrorIs(t, err, final.ErrDeadlock)
	assert.Regexp(t, `2 tasks:\n +final_test\.\S*lockBoth .*deadlock_test\.go:\d+\n +lock\.`, err.Error())
	freed, err := final.BlockOn(rt, other)
	assert.NoError(t, errors.Join(err, freed.Err), "the dropped future gave up its lock")

	end()
	client, err := net.Dial("tcp", listener.Addr().String())
	require.NoError(t, err)
	defer client.Close()
	for _, check := range checks {
		check()
	}
}
