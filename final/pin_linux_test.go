package final_test

import (
	"fmt"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/internal/task"
	"github.com/edo/edo/final/timer"
)

var pinned = final.Config{PinWorkers: true}

func TestPinnedWorkersHaveANameAndOneCPUEach(t *testing.T) {
	var before, after unix.CPUSet
	require.NoError(t, unix.SchedGetaffinity(os.Getpid(), &before))
	workers := min(before.Count(), 4)
	rt := runtimetest.New(t, final.Config{PinWorkers: true, Workers: workers, ThreadName: "pinned"})

	var arrived sync.WaitGroup
	arrived.Add(workers)
	names, cpus := map[string]bool{}, map[unix.CPUSet]bool{}
	runtimetest.Run(t, rt, func(co *future.Co) {
		var threads final.JoinSet[int]
		for range workers {
			threads.Spawn(co, future.Async(func(*future.Co) int { arrived.Done(); arrived.Wait(); return unix.Gettid() }))
		}
		for threads.Len() > 0 {
			tid := future.Await(co, threads.Next()).Value
			var set unix.CPUSet
			require.NoError(t, unix.SchedGetaffinity(tid, &set))
			assert.Equal(t, 1, set.Count())
			name, err := os.ReadFile(fmt.Sprintf("/proc/self/task/%d/comm", tid))
			require.NoError(t, err)
			names[string(name)], cpus[set] = true, true
		}
	})
	assert.Len(t, cpus, workers)
	assert.Len(t, names, workers)
	assert.Contains(t, names, "pinned-0\n")
	require.NoError(t, unix.SchedGetaffinity(os.Getpid(), &after))
	assert.Equal(t, before, after, "the process's own affinity")
}

func TestPinnedCoroutinesStayOnTheirThreads(t *testing.T) {
	runtimetest.EachWith(t, pinned, func(t *testing.T, rt *final.Runtime) {
		runtimetest.Run(t, rt, func(co *future.Co) {
			var set final.JoinSet[struct{}]
			for range 100 {
				final.Spawn(co, add(1, 2, time.Hour)) // left for shutdown
				set.Spawn(co, future.Do(func(co *future.Co) {
					tid := unix.Gettid()
					future.Await(co, future.Yield())
					future.Await(co, timer.Timeout(time.Millisecond, add(1, 2, time.Hour)))
					future.Await(co, final.SpawnBlocking(co, unix.Gettid))
					assert.Equal(t, tid, unix.Gettid())
				}))
			}
			for set.Len() > 0 {
				require.NoError(t, future.Await(co, set.Next()).Err)
			}
		})
	})
}

func TestPinnedWorkerSurvivesPanicAndGoexit(t *testing.T) {
	runtimetest.EachWith(t, final.Config{PinWorkers: true, Workers: 1}, func(t *testing.T, rt *final.Runtime) {
		final.Spawn(rt, add(1, 2, time.Hour)) // can only ever be dropped on this thread
		testFailuresAreContained(t, rt)
	})
}

func TestStartedAsyncCannotCrossAPin(t *testing.T) {
	for _, pair := range [][2]final.Config{{pinned, pinned}, {pinned, {}}, {{}, pinned}} {
		from, to := runtimetest.New(t, pair[0]), runtimetest.New(t, pair[1])
		unwound := make(chan *task.Context, 1)
		started := future.Do(func(co *future.Co) {
			defer func() { unwound <- task.Of(co) }()
			future.Await(co, runtimetest.Never())
		})
		_, err := final.BlockOn(from, timer.Timeout(0, future.Borrow(started)))
		require.NoError(t, err)

		_, err = final.BlockOn(to, started)
		assert.ErrorContains(t, err, "Config.PinWorkers")
		assert.Same(t, task.Of(from), receive(t, unwound), "the body unwinds in the runtime that it ran on")
	}
}
