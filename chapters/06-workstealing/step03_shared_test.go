package workstealing

import (
	"testing"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	waker "github.com/edo/edo/chapters/03-waker"
	reactor "github.com/edo/edo/chapters/04-reactor"
	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/harness"
)

// workUntilIdle is a worker of s, on the test's own thread, until it first parks.
func workUntilIdle(s *Shared) {
	w, parker := fakeSleeper()
	parker.onPark = func() { s.closed.Store(true) }
	s.work(w, workerContext(7))
}

// startsAndStops explores a scheduler that has nothing to do.
func startsAndStops(t *testing.T, start func() (stop func())) {
	explore.Check(t, explore.Options{MaxSteps: 500}, func(x *explore.Scenario) {
		x.OnLivelock("a worker with nothing to do loops without end, and never sleeps")
		stop := start()
		x.Settle()
		x.OnDeadlock("the scheduler was closed, but a worker went back to sleep")
		stop()
	})
}

func TestStep6_03_ScheduleQueuesThenNotifies(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s := &Shared{crew: newCrew(1, new(fakeParker))}
		s.queue.push(task('A'))
		w, parker := fakeSleeper()
		s.idle.asleep.push(w)
		parker.onUnpark = func() {
			require.Equal(t, 2, s.queue.len(), "The worker was woken before the task was queued. It could look, find nothing, and go back to sleep.")
		}
		s.Schedule(task('B'), nil)
		require.Equal(t, "AB", drain(&s.queue), "The task must join the back of the queue, once.")
		require.Equal(t, 1, parker.unparks, "A task was queued while a worker slept, and nobody woke the worker.")
	})
}

func TestStep6_03_AnIdleWorkerSleepsUntilClosed(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		startsAndStops(t, func() func() { return NewShared(1, waker.NewCondParker()).Close })
	})
}

func TestStep6_03_RunsTasksInTurn(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		harness.IfStuck("The worker never ran out of work. Does it take tasks off the queue, and put back only those whose Run says so?")
		s := &Shared{crew: newCrew(1, new(fakeParker))}
		var d diary
		spawn(s, nil, d.task("a", 3))
		spawn(s, nil, d.task("b", 2))
		spawn(s, nil, func(cx *future.Context) bool {
			d.polls += "c"
			number, _ := WorkerOf(cx)
			require.Equal(t, 7, number, "The task was not run with the Context that work was given.")
			return false // and nothing wakes it
		})
		workUntilIdle(s)
		require.Equal(t, "abcaba", d.polls, "Tasks a and b wake themselves, and c does not. A task goes to the back of the queue when its Run returns true, and only then.")
	})
}

func TestStep6_03_StopsWithTasksStillQueued(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s := &Shared{crew: newCrew(1, new(fakeParker))}
		var d diary
		spawn(s, nil, func(*future.Context) bool { s.closed.Store(true); return true })
		spawn(s, nil, d.task("a", 1))
		workUntilIdle(s)
		require.Empty(t, d.polls, "A task ran after the scheduler was closed. With a queue that never empties, Close would never return.")
	})
}

func TestStep6_03_ABusyWorkerPollsTheDriver(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		driver := new(fakeParker)
		s := &Shared{crew: newCrew(1, driver)}
		var d diary
		var at []int
		driver.onPark = func() { at = append(at, len(d.polls)) }
		spawn(s, nil, d.task("a", 3*reactor.EventInterval+10))
		workUntilIdle(s)
		require.GreaterOrEqual(t, len(at), 3, "The worker was busy for three whole intervals, and looked at the driver too seldom. Busy tasks would starve sockets and timers.")
		for i := 1; i < len(at); i++ {
			require.Equal(t, reactor.EventInterval, at[i]-at[i-1], "This many tasks must run between two looks at the driver. Each look is a system call.")
		}
	})
}

func TestStep6_03_TheSecondLookTakesNothing(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		explore.Explorable(t, "6.3")
		explore.Check(t, explore.Options{Preemptions: 1}, func(x *explore.Scenario) {
			s := &Shared{crew: newCrew(1, waker.NewCondParker())}
			showSeats(x, s.crew)
			var d diary
			x.Daemon(workerName(0), func() { s.work(s.members[0], workerContext(0)) })
			x.Go("spawner", func() { spawn(s, nil, d.task("a", 1)) })
			if x.Wait(); d.polls == "" && s.queue.len() == 0 {
				x.Rejectf("A task arrived as the worker was going to sleep. It was taken from the queue, and never run.\nDoes hasWork pop? It must only look: use s.queue.len.")
			}
		})
	})
}

func TestStep6_03_EveryScheduleUsesBothWorkers(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		explore.Explorable(t, "6.3")
		explore.Check(t, explore.Options{Preemptions: 1}, func(x *explore.Scenario) {
			s := &Shared{crew: newCrew(2, waker.NewCondParker())}
			showSeats(x, s.crew)
			for i, w := range s.members {
				x.Daemon(workerName(i), func() { s.work(w, workerContext(i)) })
			}
			var h hogs
			x.Go("spawner", func() {
				spawn(s, nil, h.poll)
				spawn(s, nil, h.poll)
			})
			h.mustStart(x, 2)
		})
	})
}

// checkBusyWorker has work run a busy task of s, while another worker sleeps on c's driver.
func checkBusyWorker(t *testing.T, c *crew, s waker.Scheduler, work func()) {
	const advice = "\npollDriver looks at the driver only if it is free."
	harness.IfStuck("A busy worker waits for the driver while another worker has it, so its own tasks do not run." + advice)
	c.driver.parker = &fakeParker{onPark: func() {
		t.Fatal("A busy worker parked on the driver, though another worker has it. Only one thread may park on it at a time." + advice)
	}}
	c.driver.mu.Lock()
	busy := new(diary).task("", 2*reactor.EventInterval)
	spawn(s, nil, func(cx *future.Context) bool {
		c.closed.Store(busy(cx))
		return c.closed.Load()
	})
	work()
}

func TestStep6_03_ABusyWorkerLeavesATakenDriverAlone(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s := &Shared{crew: newCrew(1, new(fakeParker))}
		checkBusyWorker(t, s.crew, s, func() { workUntilIdle(s) })
	})
}
