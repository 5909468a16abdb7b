package final_test

import (
	"context"
	"net"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/futuretest"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/internal/runtimetest/processtest"
	"github.com/edo/edo/final/socket"
	"github.com/edo/edo/final/timer"
)

// outcome returns the error of a task that must have ended.
func outcome[T any](t *testing.T, h *final.JoinHandle[T]) error {
	t.Helper()
	r, ready := futuretest.New(h).Poll()
	require.True(t, ready, "the task has not ended")
	return r.Err
}

func TestSpawnAfterShutdownIsCanceled(t *testing.T) {
	runtimetest.Each(t, func(t *testing.T, rt *final.Runtime) {
		require.NoError(t, rt.Close())
		var held resource
		never := func() future.Future[struct{}] {
			return future.OnDrop(future.Do(func(*future.Co) { t.Error("the task ran") }), held.Drop)
		}
		assert.ErrorIs(t, outcome(t, final.Spawn(rt, never())), final.ErrCanceled)
		assert.ErrorIs(t, outcome(t, final.SpawnBlocking(rt, func() int { t.Error("the job ran"); return 0 })), final.ErrCanceled)
		_, err := final.BlockOn(rt, never())
		assert.ErrorIs(t, err, final.ErrCanceled)
		assert.EqualValues(t, 2, held.drops.Load())

		_, err = socket.Listen(rt, "tcp", "127.0.0.1:0")
		assert.ErrorIs(t, err, net.ErrClosed)
	})
}

func TestShutdownWithALongLimitLeavesNothing(t *testing.T) {
	for _, config := range []final.Config{{Workers: 4}, {CurrentThread: true}} {
		goroutines, descriptors := goleak.IgnoreCurrent(), processtest.Descriptors(t)
		config.BlockingKeepAlive = time.Hour
		rt := runtimetest.New(t, config)
		var held resource
		var started atomic.Int32
		runtimetest.Run(t, rt, func(co *future.Co) {
			future.Await(co, final.SpawnBlocking(co, func() int { return 0 })) // leaves an idle thread
			for range 20 {
				l, err := socket.Listen(co, "tcp", "127.0.0.1:0")
				require.NoError(t, err)
				final.Spawn(co, future.Do(func(co *future.Co) {
					defer held.Drop()
					defer final.Spawn(co, future.OnDrop(runtimetest.Never(), held.Drop)).Drop()
					defer func() { final.Spawn(co, future.OnDrop(runtimetest.Never(), held.Drop)) }()
					started.Add(1)
					future.Await(co, timer.Timeout(time.Hour, l.Accept()))
				}))
			}
			until(co, func() bool { return started.Load() == 20 })
		})

		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		require.NoError(t, rt.Shutdown(ctx))
		cancel()
		assert.EqualValues(t, 60, held.drops.Load())
		assert.Equal(t, descriptors, processtest.Descriptors(t))
		goleak.VerifyNone(t, goroutines)
	}
}

func TestShutdownLimitLeavesAStragglerButCancelsTheRest(t *testing.T) {
	runtimetest.EachWith(t, final.Config{MaxBlockingThreads: 1}, func(t *testing.T, rt *final.Runtime) {
		started, release := make(chan struct{}), make(chan struct{})
		straggler := final.SpawnBlocking(rt, func() int { close(started); <-release; return 0 })
		queued := final.SpawnBlocking(rt, func() int { t.Error("the queued job ran"); return 0 })
		sleeper := final.Spawn(rt, timer.Sleep(time.Hour))
		receive(t, started)

		ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		require.ErrorIs(t, rt.Shutdown(ctx), context.DeadlineExceeded)
		eventually(t, func() bool { return queued.Done() && sleeper.Done() }, "the others are canceled")
		assert.ErrorIs(t, outcome(t, queued), final.ErrCanceled)
		assert.ErrorIs(t, outcome(t, sleeper), final.ErrCanceled)

		close(release)
		require.NoError(t, rt.Close())
		assert.NoError(t, outcome(t, straggler))
		assert.NoError(t, rt.Shutdown(ctx), "a runtime that has stopped needs no time")
	})
}

func TestShutdownOutlivesCleanupsThatFail(t *testing.T) {
	for _, pin := range []bool{false, runtime.GOOS == "linux"} {
		var reports atomic.Int32
		config := final.Config{PinWorkers: pin, OnPanic: func(*final.PanicError) { reports.Add(1) }}
		runtimetest.EachWith(t, config, func(t *testing.T, rt *final.Runtime) {
			var waiting atomic.Int32
			for _, fail := range slices.Repeat([]func(){explode, runtime.Goexit}, 10) {
				final.Spawn(rt, future.Do(func(co *future.Co) {
					defer fail()
					waiting.Add(1)
					future.Await(co, runtimetest.Never())
				})).Drop()
			}
			runtimetest.Run(t, rt, func(co *future.Co) { until(co, func() bool { return waiting.Load() == 20 }) })
			require.NoError(t, rt.Close())
			assert.EqualValues(t, 20, reports.Swap(0))
		})
	}
}

func TestShutdownRacesWithSpawnAbortAndBlockOn(t *testing.T) {
	for range 15 {
		runtimetest.Each(t, func(t *testing.T, rt *final.Runtime) {
			var made, ended atomic.Int32
			work := func(d time.Duration) future.Future[int] {
				made.Add(1)
				end := func() { ended.Add(1) }
				return future.OnDrop(future.Map(timer.Timeout(time.Millisecond, add(1, 2, d)), func(future.Result[int]) int { end(); return 0 }), end)
			}
			var callers sync.WaitGroup
			for range 4 {
				callers.Go(func() {
					for err := error(nil); err == nil; {
						final.Spawn(rt, work(time.Hour))
						final.Spawn(rt, work(time.Hour)).Abort()
						final.SpawnBlocking(rt, func() int { return 0 })
						_, err = final.BlockOn(rt, work(0))
					}
				})
			}
			eventually(t, func() bool { return made.Load() > 100 }, "work begins")
			callers.Go(func() { assert.NoError(t, rt.Close()) })
			require.NoError(t, rt.Close())
			callers.Wait()
			assert.Equal(t, made.Load(), ended.Load())
		})
	}
}
