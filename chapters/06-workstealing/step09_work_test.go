package workstealing

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	waker "github.com/edo/edo/chapters/03-waker"
	reactor "github.com/edo/edo/chapters/04-reactor"
	"github.com/edo/edo/internal/kit/atomic"
	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/harness"
)

func TestStep6_09_AnIdleWorkerSleepsUntilClosed(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		startsAndStops(t, func() func() { return NewStealing(Config{Workers: 1, Driver: waker.NewCondParker()}).Close })
	})
}

// queueChecked puts a task in q that checks that w is not searching when it runs.
func (d *diary) queueChecked(t *testing.T, w *worker, q localQueue, name, story string) {
	spawn(w.scheduler, nil, func(*future.Context) bool {
		d.polls += name
		require.False(t, w.sleeper.searching, "%s It ran the task while it still counted as searching.\nThe third sitting relies on a searcher to find new tasks, and wakes nobody else for them.", story)
		return true
	})
	q.push(w.scheduler.global.pop())
}

func TestStep6_09_OwnWorkThenStealThenSleep(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		harness.IfStuck("The worker ran out of tasks that it may take, and never got as far as idle.sleep.")
		for _, refuse := range []bool{true, false} {
			s, idle := stopped(2)
			w := s.workers[0]
			var d diary
			d.queueChecked(t, w, w.local, "a", "The worker had a task in its own queue.")
			d.queueChecked(t, w, s.workers[1].local, "b", "The worker stole a task.")
			idle.refuse = refuse
			idle.onSleep = func(who *sleeper, hasWork func() bool) {
				require.Same(t, w.sleeper, who, "The worker must sleep as w.sleeper.")
				fill(s.workers[1].local, "A")
				require.True(t, hasWork(), "Another worker's queue has a task, and the hasWork given to sleep does not see it.")
				s.closed.Store(true)
			}
			w.work()
			if refuse {
				require.NotContains(t, d.polls, "b", "The worker stole a task without permission from beginSearch. The third sitting relies on that to limit the thieves.")
				require.Equal(t, "a", d.polls, "The worker may not steal, but it must still run the task in its own queue before it sleeps.")
			} else {
				require.Equal(t, "ab", d.polls, "The worker had task a, and another worker had b. It must run its own, and then steal, before it sleeps.")
			}
		}
	})
}

func TestStep6_09_AWorkerMayWakeUpSearching(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s, idle := stopped(1)
		w := s.workers[0]
		var d diary
		idle.onSleep = func(*sleeper, func() bool) {
			d.queueChecked(t, w, &s.global, "a", "The worker woke up as a searcher, and found a task in the global queue, with no need to steal.")
			w.sleeper.searching = true
			idle.onSleep = func(*sleeper, func() bool) { s.closed.Store(true) }
		}
		w.work()
		require.Equal(t, "a", d.polls, "A task was queued while the worker slept. When it wakes, it must look for work again.")
	})
}

func TestStep6_09_AFruitlessSearchEndsInSleep(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s, idle := stopped(2)
		idle.onSleep = func(w *sleeper, _ func() bool) {
			w.searching = true
			idle.onSleep = func(*sleeper, func() bool) { s.closed.Store(true) }
		}
		s.workers[0].work()
		require.False(t, slices.Contains(idle.calls, "endSearch"), "The worker had no task, and called endSearch. In the third sitting that wakes another worker, which would do the same:\nidle workers would wake each other for ever. A search that finds nothing is ended by sleep.")
	})
}

func TestStep6_09_ABusyWorkerLooksOutside(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s, idle := stopped(1)
		w := s.workers[0]
		idle.onSleep = func(*sleeper, func() bool) { s.closed.Store(true) }
		var d diary
		var ticks, driverAt []int
		s.driver.parker = &fakeParker{onPark: func() { driverAt = append(driverAt, w.tick) }}
		busy := d.task("a", 3*reactor.EventInterval+10)
		spawn(s, nil, func(cx *future.Context) bool {
			ticks = append(ticks, w.tick)
			return busy(cx)
		})
		spawn(s, nil, d.chain(s, "bc"))
		w.work()
		require.True(t, len(ticks) > 1, "Task a woke itself, and was never run again. Does work call w.run? A bare t.Run requeues nothing, and leaves the slot full.")
		require.InDelta(t, len(ticks), ticks[len(ticks)-1]-ticks[0], 1, "w.tick must go up by one for each task that the worker takes from a queue. next shares out its turns by it.")
		require.GreaterOrEqual(t, len(driverAt), 3, "The worker was busy for three whole intervals, and looked at the driver too seldom. Busy tasks would starve sockets and timers.")
		for i := 1; i < len(driverAt); i++ {
			require.Equal(t, reactor.EventInterval, driverAt[i]-driverAt[i-1], "This many ticks must pass between two looks at the driver. Each look is a system call.")
		}
		at := strings.Index(d.polls, "bc")
		require.True(t, 0 < at && at <= globalInterval, "While task a kept the worker busy, b waited in the global queue. It must run within %d ticks, with c straight after it from the slot.\nDoes work get its tasks from w.next?", globalInterval)
	})
}

func TestStep6_09_StopsWithTasksStillQueued(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s, idle := stopped(1)
		idle.onSleep = func(*sleeper, func() bool) {}
		var d diary
		spawn(s, nil, func(*future.Context) bool { s.closed.Store(true); return true })
		spawn(s, nil, d.task("a", 1))
		s.workers[0].work()
		require.Empty(t, d.polls, "A task ran after the scheduler was closed. With a queue that never empties, Close would never return.")
	})
}

func TestStep6_09_ABusyWorkerLeavesATakenDriverAlone(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s, _ := stopped(1)
		checkBusyWorker(t, s.crew, s, s.workers[0].work)
	})
}

func TestStep6_09_CloseMayComeDuringALook(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for _, tick := range []int{reactor.EventInterval - 1, reactor.EventInterval} {
			explore.Check(t, explore.Options{Preemptions: 1}, func(x *explore.Scenario) {
				x.OnDeadlock("the scheduler was closed, but a worker went to sleep.\nA Park on the worker's own parker uses up Close's Unpark, even with a zero timeout. pollDriver does not.")
				s := assemble(Config{Workers: 1, Driver: waker.NewCondParker()}, new(sleepers), lockedQueues)
				showSeats(x, s.crew)
				s.workers[0].tick = tick
				x.Go(workerName(0), s.workers[0].work)
				x.Go("closer", s.Close)
			})
		}
	})
}

// exploreWhole runs a scheduler of two workers under every schedule with one
// preemption: first with tasks from outside, then with one that must be stolen.
func exploreWhole(t *testing.T, idle func() idlers, newQueue func(*Stealing) localQueue) {
	start := func(x *explore.Scenario) *Stealing {
		s := assemble(Config{Workers: 2, Driver: waker.NewCondParker()}, idle(), newQueue)
		showSeats(x, s.crew)
		for i, w := range s.workers {
			x.Daemon(workerName(i), w.work)
		}
		return s
	}
	explore.Check(t, explore.Options{Preemptions: 1}, func(x *explore.Scenario) {
		s := start(x)
		var h hogs
		x.Go("spawner", func() {
			spawn(s, nil, h.poll)
			spawn(s, nil, h.poll)
		})
		h.mustStart(x, 2)
	})
	explore.Check(t, explore.Options{Preemptions: 1}, func(x *explore.Scenario) {
		s := start(x)
		var h hogs
		var d diary
		spawn(s, nil, func(cx *future.Context) bool {
			for _, name := range "abcd" {
				spawn(s, cx, d.task(string(name), 1))
			}
			spawn(s, cx, h.poll) // takes the slot, and then the worker
			return true
		})
		h.mustStart(x, 1)
		if sorted(d.polls) != "abcd" {
			x.Failf("One worker is stuck with tasks abcd queued behind it. The other must run each once, but it ran %q.", d.polls)
		}
	})
}

func TestStep6_09_EveryScheduleUsesBothWorkers(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		explore.Explorable(t, "6.5", "6.6", "6.7", "6.8", "6.9")
		exploreWhole(t, func() idlers { return new(sleepers) }, lockedQueues)
	})
}

// runCrowd has real threads run more tasks than a ring holds, each several times.
func runCrowd(t *testing.T, s *Stealing) {
	harness.IfStuck("Some of a thousand tasks never finished: one was lost, or is stranded in a queue while the workers sleep.")
	const tasks, pollsEach = 1000, 5
	var polls atomic.Int32
	var finished waker.Oneshot[int]
	spawn(s, nil, func(cx *future.Context) bool {
		for range tasks {
			poll := new(diary).task("", pollsEach)
			spawn(s, cx, func(cx *future.Context) bool {
				if polls.Add(1) == tasks*pollsEach {
					finished.Send(cx, 0)
				}
				return poll(cx)
			})
		}
		return true
	})
	finished.Wait()
	s.Close()
	require.EqualValues(t, tasks*pollsEach, polls.Load(), "A task was polled after it had finished: it was in two queues at once.")
}

func TestStep6_09_RunsOnRealThreads(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		runCrowd(t, NewStealing(Config{Workers: 4, Driver: waker.NewCondParker()}))
	})
}
