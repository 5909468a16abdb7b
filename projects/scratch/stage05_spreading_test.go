package scratch_test

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/socktest"
	"github.com/edo/edo/internal/kit/sync"
	"github.com/edo/edo/projects/scratch"
)

// meeting returns a task that blocks its worker until n polls of it run at the
// same moment. Then it closes met.
func meeting(n int32) (attend task, met chan struct{}) {
	var arrived atomic.Int32
	met = make(chan struct{})
	return once(func(*future.Context) {
		if arrived.Add(1) == n {
			close(met)
		}
		<-met
	}), met
}

func TestScratch_05_FourTasksRunAtOnceOnFourWorkers(t *testing.T) {
	harness.Run(t, func(*testing.T) {
		rt := scratch.New(4)
		awaitParked()
		attend, met := meeting(4)
		for range 4 {
			rt.Spawn(nil, attend)
		}
		await(met, "four tasks were spawned from outside, and four workers did not run them at the same moment")

		awaitParked()
		attend, met = meeting(4)
		rt.Spawn(nil, task(func(cx *future.Context) poll {
			for range 3 {
				rt.Spawn(cx, attend)
			}
			return attend(cx)
		}))
		await(met, "a task spawned three more and then blocked its worker. Three workers were free, and did not run them all")

		attend, met = meeting(4)
		wakers := make(chan future.Waker, 3)
		for range 3 {
			first := true
			start(rt, task(func(cx *future.Context) poll {
				if first {
					first = false
					wakers <- cx.Waker()
					return pending()
				}
				return attend(cx)
			}))
		}
		awaitParked()
		rt.Spawn(nil, task(func(cx *future.Context) poll {
			for range 3 {
				cx.Wake(<-wakers)
			}
			return attend(cx)
		}))
		await(met, "a task woke three more with cx.Wake and then blocked its worker. Three workers were free, and did not run them all")
	})
}

func TestScratch_05_NoMorePollsAtOnceThanWorkers(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		rt := scratch.New(3)
		entered := make(chan struct{}, 8)
		for range 8 {
			rt.Spawn(nil, once(func(*future.Context) {
				entered <- struct{}{}
				select {}
			}))
		}
		for range 3 {
			await(entered, "eight tasks were spawned, and three workers did not run three of them at the same moment")
		}
		awaitParked()
		require.Equal(t, 3, 3+len(entered), "more polls run at once than there are workers")
	})
}

func TestScratch_05_ABlockedWorkerHoldsUpNoSleepOrSocket(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		rt := scratch.New(4)
		// Each event blocks one more worker, and the free ones must still see the next.
		entered := make(chan struct{})
		block := once(func(*future.Context) {
			entered <- struct{}{}
			select {}
		})
		var peers []int
		for range 3 {
			ours, peer := socktest.Pair(t)
			peers = append(peers, peer)
			start(rt, future.Then(rt.Readable(ours), func(error) future.Future[struct{}] { return block }))
		}
		for _, peer := range peers {
			awaitParked()
			send(t, peer)
			await(entered, "a worker is blocked and another is free, but nobody is watching the sockets")
		}
		await(start(rt, rt.Sleep(20*time.Millisecond)), "three workers are blocked and one is free, but "+neverWoke)

		rt = scratch.New(2)
		awaitParked()
		rt.Spawn(nil, once(func(cx *future.Context) {
			awaitParked()
			waker := newBell()
			if _, ok := rt.Sleep(20 * time.Millisecond).Poll(cx.WithWaker(waker)).Get(); !ok {
				<-waker.rung
			}
			close(entered)
		}))
		await(entered, "a task began the runtime's first sleep and then blocked its worker. Another worker is free, but nobody is watching the clock")
	})
}

func TestScratch_05_ATaskStaysInItsOwnRuntime(t *testing.T) {
	harness.Run(t, func(*testing.T) {
		first, second := scratch.New(1), scratch.New(1)
		attend, met := meeting(2)
		first.Spawn(nil, task(func(cx *future.Context) poll {
			second.Spawn(cx, attend)
			return attend(cx)
		}))
		await(met, "a task spawned onto a second runtime, with its own cx, and the second runtime never polled the new task")
	})
}

func TestScratch_05_NoScheduleStrandsATask(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		exploreRuntime(t, 2, 1, twoSpawnsAtOnce)
		exploreRuntime(t, 2, 1, spawnWhileTheOtherParks)
	})
}

const stranded = "a task is stranded: it waits in a queue while one worker is blocked and the other sleeps"

// shutGate returns a WaitGroup that blocks until its Done is called.
func shutGate() *sync.WaitGroup {
	gate := new(sync.WaitGroup)
	gate.Add(1)
	return gate
}

func twoSpawnsAtOnce(s *explore.Scenario, rt scratch.Runtime) {
	polls := 0
	for range 2 {
		rt.Spawn(nil, once(func(*future.Context) {
			s.Notef("a task blocks this worker")
			polls++
			shutGate().Wait()
		}))
	}
	s.Settle()
	if polls < 2 {
		s.Failf(stranded)
	}
}

// spawnWhileTheOtherParks holds both workers in a poll, and lets them go together.
// One spawns a task and blocks, while the other runs out of work.
func spawnWhileTheOtherParks(s *explore.Scenario, rt scratch.Runtime) {
	gate, polled := shutGate(), false
	s.Settle()
	rt.Spawn(nil, once(func(*future.Context) { gate.Wait() }))
	s.Settle()
	rt.Spawn(nil, once(func(cx *future.Context) {
		gate.Wait()
		rt.Spawn(cx, once(func(*future.Context) { polled = true }))
		s.Notef("the task that spawned blocks this worker")
		shutGate().Wait()
	}))
	s.Settle()
	gate.Done()
	s.Settle()
	if !polled {
		s.Failf(stranded)
	}
}
