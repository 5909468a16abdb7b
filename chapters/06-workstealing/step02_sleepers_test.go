package workstealing

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	waker "github.com/edo/edo/chapters/03-waker"
	"github.com/edo/edo/internal/kit/atomic"
	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/probe"
)

func TestStep6_02_NotifyWakesOneSleeper(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		var s sleepers
		s.notify()
		requireUnlocked(t, &s.mu, "after a notify that found nobody")

		a, parkerA := fakeSleeper()
		b, parkerB := fakeSleeper()
		s.asleep = roll{a, b}
		parkerA.onUnpark = func() { requireUnlocked(t, &s.mu, "during Unpark") }
		parkerB.onUnpark = parkerA.onUnpark
		s.notify()
		require.Equal(t, 1, parkerA.unparks+parkerB.unparks, "One task needs one worker: notify must unpark exactly one of the two sleepers.")
		require.Equal(t, 1, len(s.asleep), "The woken worker must leave the list at once, or the next task's wake goes to it too.")
		s.notify()
		require.Equal(t, []int{1, 1}, []int{parkerA.unparks, parkerB.unparks}, "Two notifies must wake two different workers.")
	})
}

func TestStep6_02_SleepParksUnlessThereIsWork(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for _, work := range []bool{false, true} {
			other, _ := fakeSleeper()
			late, _ := fakeSleeper()
			s := sleepers{asleep: roll{other}}
			w, parker := fakeSleeper()
			others := 1
			anotherJoins := func() {
				if others == 1 && slices.Contains(s.asleep, w) {
					s.asleep.push(late)
					others++
				}
			}
			parker.onPark = func() {
				requireUnlocked(t, &s.mu, "during Park")
				require.True(t, slices.Contains(s.asleep, w), "The worker is parked, and is not on the list. No notify can find it.")
				anotherJoins()
			}
			s.sleep(w, func() bool {
				requireUnlocked(t, &s.mu, "during hasWork")
				anotherJoins()
				return work
			})
			if work {
				require.Empty(t, parker.parks, "hasWork said that there is a task, but the worker went to sleep anyway.")
			} else {
				require.Equal(t, []time.Duration{waker.Forever}, parker.parks, "With no work, the worker must park once, with the timeout Forever.")
			}
			requireUnlocked(t, &s.mu, "after sleep")
			require.False(t, slices.Contains(s.asleep, w), "The worker is awake but still on the list, so a later notify would be wasted on it.")
			require.Equal(t, others, len(s.asleep), "Other workers are asleep, and must stay on the list. Did sleep take off only w?")
		}
	})
}

// idleBounds allows five times the schedules that our own solutions have.
var idleBounds = explore.Options{Preemptions: 2, MaxSchedules: 100_000}

// takeOneEach starts workers that each want one task, and a thread that queues
// one for each. A count takes the place of the queue.
func takeOneEach(x *explore.Scenario, idle idlers, workers int) {
	var queued atomic.Int32
	take := func() bool {
		for n := queued.Load(); n > 0; n = queued.Load() {
			if queued.CompareAndSwap(n, n-1) {
				return true
			}
		}
		return false
	}
	hasWork := func() bool { return queued.Load() > 0 }
	for i := range workers {
		w := &sleeper{parker: waker.NewCondParker()}
		x.Go(workerName(i), func() {
			for !take() {
				idle.beginSearch(w)
				idle.sleep(w, hasWork)
			}
			idle.endSearch(w)
		})
	}
	x.Go("spawner", func() {
		for range workers {
			queued.Add(1)
			idle.notify()
		}
	})
}

func TestStep6_02_NoScheduleStrandsATask(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		explore.Explorable(t, "6.2")
		for _, workers := range []int{1, 2} {
			explore.Check(t, idleBounds, func(x *explore.Scenario) {
				x.OnDeadlock("work is stranded: a task is queued, and a worker sleeps.\nDid the worker take its last look for work before it was on the list?")
				takeOneEach(x, new(sleepers), workers)
			})
		}
	})
}

func TestStep6_02_TheListIsUsedOnlyUnderItsLock(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		explore.Check(t, explore.Options{Preemptions: 1}, func(x *explore.Scenario) {
			s := new(sleepers)
			w, _ := fakeSleeper()
			x.Go("worker", func() { s.sleep(w, func() bool { return false }) })
			x.Go("spawner", s.notify)
			watchUnderLock(x, &s.mu, "The list of sleepers", func() int { return len(s.asleep) })
		})
	})
}

func TestStep6_02_TheListIsReadOnlyUnderItsLock(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		explore.Check(t, explore.Options{Preemptions: 1}, func(x *explore.Scenario) {
			w, parker := fakeSleeper()
			s := &sleepers{asleep: roll{w}}
			probe.Disturb(x, &s.mu, "the list", &s.asleep)
			x.Go("spawner", func() { s.notify(); x.Notef("notify returns") })
			if x.Wait(); parker.unparks == 0 {
				x.Failf("notify read the list while another thread held its lock. That is a data race: even len needs the lock.")
			}
		})
	})
}
