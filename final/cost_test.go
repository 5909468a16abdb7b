//go:build !race

// The race detector changes what is allocated.

package final_test

import (
	"context"
	"errors"
	"net"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/internal/task"
	"github.com/edo/edo/final/socket"
	"github.com/edo/edo/final/timer"
)

// sleeper is an async add, written as a state machine with its leaf in place.
type sleeper struct {
	a, b  int
	sleep timer.Timer
}

func (s *sleeper) Poll(cx *future.Context) future.Poll[int] {
	if _, ready := s.sleep.Poll(cx).Get(); !ready {
		return future.Pending[int]()
	}
	return future.Ready(s.a + s.b)
}

func (s *sleeper) Drop() { s.sleep.Drop() }

func liveBytes() int {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestSleepingTasksFitIn200BytesEach(t *testing.T) { testSleepers(t, 50_000) }

func testSleepers(t *testing.T, tasks int) {
	rt := runtimetest.New(t, final.Config{Workers: 2})
	timers := task.Of(rt).Clock
	before, goroutines := liveBytes(), runtime.NumGoroutine()
	runtimetest.Run(t, rt, func(co *future.Co) {
		for i := range tasks {
			final.Spawn(co, &sleeper{a: i, sleep: *timer.Sleep(time.Hour + time.Duration(i)*time.Millisecond)})
		}
		until(co, func() bool { return timers.Len() == tasks })
	})
	each := (liveBytes() - before) / tasks
	t.Logf("%d bytes a task", each)
	assert.LessOrEqual(t, each, 200)
	assert.Less(t, runtime.NumGoroutine(), goroutines+10)

	require.NoError(t, rt.Close())
	assert.Zero(t, timers.Len())
	assert.Less(t, liveBytes()-before, 1<<20, "bytes still held")
	runtime.KeepAlive(rt)
}

func TestSpawnAllocatesOnceAndWakesAndPollsNever(t *testing.T) {
	runtimetest.EachWith(t, oneWorker, func(t *testing.T, rt *final.Runtime) {
		l, err := socket.Listen(rt, "tcp", "127.0.0.1:0")
		require.NoError(t, err)
		client, err := net.Dial("tcp", l.Addr().String())
		require.NoError(t, err)
		defer client.Close()

		runtimetest.Run(t, rt, func(co *future.Co) {
			conn, err := future.Try(co, l.Accept())
			require.NoError(t, err)
			var (
				ready, buf = value(1), []byte{0}
				yield      future.Yielder
				sleep      timer.Timer
				read       socket.Read
				write      socket.Write
			)
			allocs := func(step func()) int { return int(testing.AllocsPerRun(20, step)) }

			assert.Equal(t, 1, allocs(func() { future.Await(co, final.Spawn(co, ready)) }), "spawn and join")
			assert.Zero(t, allocs(func() { yield = *future.Yield(); future.Await(co, &yield) }), "yield")
			assert.Zero(t, allocs(func() { sleep = *timer.Sleep(1); future.Await(co, &sleep) }), "sleep")
			assert.Zero(t, allocs(func() {
				_, _ = client.Write(buf)
				read, write = *conn.Read(buf), *conn.Write(buf)
				future.Await(co, &read)
				future.Await(co, &write)
			}), "read and write")
		})
	})
}

func TestAnExpiredTimeoutAllocatesNoMoreThanOneThatFinishes(t *testing.T) {
	runtimetest.Run(t, runtimetest.Paused(t), func(co *future.Co) {
		allocs := func(limit time.Duration, want error) float64 {
			return testing.AllocsPerRun(20, func() {
				if _, err := future.Try(co, timer.Timeout(limit, add(1, 2, time.Minute))); !errors.Is(err, want) {
					t.Errorf("with %v the error is %v", limit, err)
				}
			})
		}
		assert.LessOrEqual(t, allocs(time.Second, context.DeadlineExceeded), allocs(time.Hour, nil))
	})
}

func TestCoroutinesAreReusedButNotHoarded(t *testing.T) {
	runtimetest.EachWith(t, oneWorker, func(t *testing.T, rt *final.Runtime) {
		runtimetest.Run(t, rt, func(co *future.Co) {
			allocs := testing.AllocsPerRun(20, func() {
				future.Await(co, final.Spawn(co, future.Async(func(*future.Co) int { return 1 })))
			})
			assert.Equal(t, 2, int(allocs), "the future and the handle")

			before := runtime.NumGoroutine()
			var burst final.JoinSet[int]
			for range 500 {
				burst.Spawn(co, add(1, 2, time.Millisecond))
			}
			for burst.Len() > 0 {
				future.Await(co, burst.Next())
			}
			assert.Less(t, runtime.NumGoroutine(), before+40)
		})
	})
}
