package final_test

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/internal/scheduler"
	"github.com/edo/edo/final/internal/task"
	"github.com/edo/edo/final/timer"
)

func poolThreads(s future.Scope) int {
	return task.Of(s).Spawner.(*scheduler.Scheduler).Pool().Threads()
}

func TestPoolGrowsTo512ThenQueuesAndShrinksWhenIdle(t *testing.T) {
	runtimetest.EachWith(t, final.Config{BlockingKeepAlive: 5 * time.Millisecond}, func(t *testing.T, rt *final.Runtime) {
		runtimetest.Run(t, rt, func(co *future.Co) {
			require.Zero(t, poolThreads(co))
			var started atomic.Int32
			released := make(chan struct{})
			release := sync.OnceFunc(func() { close(released) })
			defer release()
			var jobs final.JoinSet[int]
			for range 600 {
				jobs.Add(final.SpawnBlocking(co, func() int { started.Add(1); <-released; return 1 }))
			}
			until(co, func() bool { return started.Load() >= 512 })
			future.Await(co, timer.Sleep(5*time.Millisecond))
			assert.EqualValues(t, 512, started.Load())

			release()
			sum := 0
			for jobs.Len() > 0 {
				sum += future.Await(co, jobs.Next()).Value
			}
			assert.Equal(t, 600, sum)
			until(co, func() bool { return poolThreads(co) == 0 })
		})
	})
}

func TestQueuedJobsRunInOrderUnlessAborted(t *testing.T) {
	runtimetest.EachWith(t, final.Config{MaxBlockingThreads: 1}, func(t *testing.T, rt *final.Runtime) {
		runtimetest.Run(t, rt, func(co *future.Co) {
			started, release := make(chan struct{}), make(chan struct{})
			running := final.SpawnBlocking(co, func() int { close(started); <-release; return 7 })
			var ran []int
			var queued [4]*final.JoinHandle[int]
			for i := range queued {
				queued[i] = final.SpawnBlocking(co, func() int { ran = append(ran, i); return 0 })
			}
			receive(t, started)
			running.Abort()
			queued[1].Abort()
			close(release)

			assert.Equal(t, future.Result[int]{Value: 7}, future.Await(co, running))
			assert.ErrorIs(t, future.Await(co, queued[1]).Err, final.ErrCanceled)
			future.Await(co, queued[3])
			assert.Equal(t, []int{0, 2, 3}, ran)
		})
	})
}

func TestJobIsNotLostToAThreadThatIsExpiring(t *testing.T) {
	rt := runtimetest.New(t, final.Config{MaxBlockingThreads: 1, BlockingKeepAlive: time.Nanosecond})
	runtimetest.Run(t, rt, func(co *future.Co) {
		for i := range 300 {
			require.Equal(t, i, future.Await(co, final.SpawnBlocking(co, func() int { return i })).Value)
		}
	})
}
