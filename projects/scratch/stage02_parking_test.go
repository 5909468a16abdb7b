package scratch_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/atomic"
	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/socktest"
	"github.com/edo/edo/internal/kit/sync"
	"github.com/edo/edo/projects/scratch"
)

func TestScratch_02_AnIdleRuntimeRests(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		pause() // Go opens its own descriptors for its first timer
		before := socktest.Open()
		rt := scratch.New(3)
		start(rt, task(func(*future.Context) poll { return pending() }))
		awaitQuiet()
		require.Equal(t, before, socktest.Open(), "open no descriptor before the first Sleep, Readable or Writable: the explorer makes thousands of runtimes")
		inTask(rt, func(*future.Context) {})
	})
}

func TestScratch_02_NotEvenASlowTick(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		exploreRuntime(t, 2, 0, func(s *explore.Scenario, _ scratch.Runtime) {
			s.Settle()
			clock := sync.NewCond(new(sync.Mutex)) // its waits move the explorer's clock
			clock.L.Lock()
			for d, ours := time.Microsecond, 1; d < 24*time.Hour; d, ours = d*2, ours+1 {
				if clock.WaitFor(d); s.Timeouts() > ours {
					s.Rejectf("an idle worker waits with a time limit. That is a tick: with nothing to wait for, wait with no limit")
				}
			}
		})
	})
}

func TestScratch_02_ASpawnWhileTheWorkerParksIsNotLost(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		exploreRuntime(t, 1, 2, func(s *explore.Scenario, rt scratch.Runtime) {
			polled := false
			rt.Spawn(nil, once(func(*future.Context) { polled = true }))
			s.Settle()
			if !polled {
				s.Failf("a wake was lost: a task was spawned, but the worker sleeps and has not polled it")
			}
		})
	})
}

func TestScratch_02_AWakeAtAnyMomentIsNotLost(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for workers := 1; workers <= 2; workers++ {
			exploreRuntime(t, workers, 3-workers, wakeAtAnyMoment)
		}
	})
}

func TestScratch_02_TwoPollsOfATaskNeverOverlap(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		exploreRuntime(t, 2, 1, func(s *explore.Scenario, rt scratch.Runtime) {
			polls, polling := 0, false
			rt.Spawn(nil, task(func(cx *future.Context) poll {
				require.False(s, polling, "a task was woken during its poll, and a second worker polled it at the same time")
				if polls++; polls > 1 {
					return ready()
				}
				polling = true
				cx.Waker().Wake()
				sync.Gosched()
				polling = false
				return pending()
			}))
			s.Settle()
			require.Equal(s, 2, polls, "a task that wakes itself once must be polled twice")
		})
	})
}

// wakeAtAnyMoment wakes a task twice. The second wake falls before, in or after
// the poll that the first one brings.
func wakeAtAnyMoment(s *explore.Scenario, rt scratch.Runtime) {
	var (
		waker             future.Waker
		sent              atomic.Bool
		polling, finished bool
	)
	rt.Spawn(nil, task(func(cx *future.Context) poll {
		require.False(s, polling, "two workers poll one task at the same time")
		require.False(s, finished, "a task was polled after Ready")
		polling, waker = true, cx.Waker()
		finished = sent.Load() // other threads may move here
		polling = false
		if finished {
			return ready()
		}
		s.Notef("the task returns Pending")
		return pending()
	}))
	s.Settle()
	if waker == nil {
		s.Failf("a wake was lost: a task was spawned, but every worker sleeps and none has polled it")
	}
	waker.Wake()
	sent.Store(true)
	waker.Wake()
	s.Settle()
	if !finished {
		s.Failf("a wake was lost: every worker sleeps, and no poll began after the last Wake")
	}
}
