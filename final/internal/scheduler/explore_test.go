//go:build explore

package scheduler

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final/internal/task"
	"github.com/edo/edo/internal/kit/explore"
)

// twoWorkers runs the real worker loop. There is no monitor, which would hide
// a lost wake-up. The driver stays locked, since the explorer cannot see into
// it; package idle explores a seat in the driver.
func twoWorkers(s *explore.Scenario) *Scheduler {
	sched, err := assemble(Options{Workers: 2, Budget: 128, GlobalQueueInterval: 31, EventInterval: 61})
	require.NoError(s, err)
	sched.driver.TryLock()
	s.OnDeadlock("a task is queued, and every free worker is asleep")
	s.Daemon("worker 0", sched.workers[0].loop)
	s.Daemon("worker 1", sched.workers[1].loop)
	return sched
}

// A failing schedule ends by unwinding the tasks that are blocked, which they take
// for a panic. Collecting one would report it from a goroutine that the explorer
// does not control, so they are kept.
var unwound = map[*task.Task]bool{}

// spawn is Scheduler.Spawn without the random choice of a list.
func spawn(sched *Scheduler, from *task.Context, body call) {
	sched.workers[0].spawned.Spawn(new(task.Task), call(func(cx *task.Context) {
		unwound[cx.Task] = true
		body(cx)
		delete(unwound, cx.Task)
	}), from)
}

func TestExploreTaskFromOutsideMeetsParkingWorkers(t *testing.T) {
	explore.Check(t, explore.Options{Preemptions: 2}, func(s *explore.Scenario) {
		var ran sync.WaitGroup
		ran.Add(1)
		spawn(twoWorkers(s), nil, func(*task.Context) { ran.Done() })
		ran.Wait()
	})
}

func TestExploreBurstWakesEveryWorker(t *testing.T) {
	explore.Check(t, explore.Options{Preemptions: 2}, func(s *explore.Scenario) {
		var arrived sync.WaitGroup
		arrived.Add(2)
		sched := twoWorkers(s)
		s.Settle()
		for range 2 { // neither ends until both have a worker
			spawn(sched, nil, func(*task.Context) { arrived.Done(); arrived.Wait() })
		}
		arrived.Wait()
	})
}

func TestExploreChildOfABlockedTaskIsStolen(t *testing.T) {
	explore.Check(t, explore.Options{Preemptions: 2}, func(s *explore.Scenario) {
		var ran sync.WaitGroup
		ran.Add(1)
		sched := twoWorkers(s)
		s.Settle()
		spawn(sched, nil, func(cx *task.Context) {
			spawn(sched, cx, func(*task.Context) { ran.Done() })
			ran.Wait()
		})
		ran.Wait()
	})
}
