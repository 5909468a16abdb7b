package waker

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/harness"
)

func TestStep3_01_AnIdleTaskIsQueuedAndScheduled(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		harness.IfStuck("An idle task was woken. WakeFrom must not run the task itself: that is for whoever takes it from the scheduler's queue.")
		task, scheduler := taskIn(idle)
		scheduler.onSchedule = func() {
			require.Equal(t, "queued", stateOf(task), "The task reached its scheduler before it was marked queued. Another thread could be running it by the time you change the state.")
		}
		from := newContext()
		task.WakeFrom(from)

		require.NotEmpty(t, scheduler.tasks, "An idle task was woken and never reached its scheduler. It is in no queue, so nothing will poll it.")
		require.Equal(t, 1, len(scheduler.tasks), "One wake queued the task more than once.")
		require.True(t, scheduler.tasks[0] == task, "The scheduler was handed something other than the task that was woken.")
		require.True(t, scheduler.from == from, "The scheduler was not given from. Chapter 6 uses it to keep a task near the one that woke it.")
		require.Equal(t, "queued", stateOf(task), "A task that waits in a run queue must say so, or the next wake will queue it again.")
	})
}

func TestStep3_01_AWakeNeverWaits(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for _, state := range []uint32{queued, running, notified, done} {
			race(t, "3.1", func(s *explore.Scenario) {
				task, _ := toldTaskIn(s, state)
				s.OnLivelock("WakeFrom never returns for a task that is " + stateName(state) + ".\nA wake must not wait for another thread to move. A task that is queued, notified or done needs nothing.")
				s.Go("waker", task.Wake)
			})
		}
	})
}

func TestStep3_01_ManyWakesQueueItOnce(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		task, scheduler := taskIn(idle)
		task.Wake()
		task.Wake()

		require.Equal(t, 1, len(scheduler.tasks), "After two wakes the task is queued twice. Two threads could each take a copy, and poll one future at the same time.")
		require.Equal(t, "queued", stateOf(task), "A second wake has nothing to add: the poll that it asks for is already on its way.")
	})
}

func TestStep3_01_AWakeDuringAPollLeavesANote(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		task, scheduler := taskIn(running)
		for range 2 {
			task.Wake()
			require.Zero(t, len(scheduler.tasks), "A task was queued in the middle of its own poll. Another thread could start a second poll before this one ends.")
			require.Equal(t, "notified", stateOf(task), "A wake during a poll was forgotten. That poll may already have looked and found nothing, so it needs another.")
		}
	})
}

func TestStep3_01_AFinishedTaskStaysFinished(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		task, scheduler := taskIn(done)
		task.Wake()

		require.Zero(t, len(scheduler.tasks), "A finished task was queued. Wakers outlive their tasks, and a future must not be polled after Ready.")
		require.Equal(t, "done", stateOf(task), "A late wake brought a finished task back to life.")
	})
}

func TestStep3_01_TwoThreadsWakeAtOnce(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "3.1", func(s *explore.Scenario) {
			task, scheduler := toldTaskIn(s, idle)
			s.Go("A", task.Wake)
			s.Go("B", task.Wake)
			s.Wait()

			if len(scheduler.tasks) > 1 {
				s.Failf("Two threads woke one idle task, and it was queued twice.\nOnly one of them may win the move from idle to queued.")
			}
			if len(scheduler.tasks) == 0 || stateOf(task) != "queued" {
				s.Failf("Two threads woke one idle task. It should be queued once, but it is %s and was scheduled %d times.", stateOf(task), len(scheduler.tasks))
			}
		})
	})
}

func TestStep3_01_AWakeRacesTheEndOfAPoll(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "3.1", func(s *explore.Scenario) {
			task, scheduler := toldTaskIn(s, running)
			wentIdle := false
			s.Go("waker", task.Wake)
			s.Go("executor", func() {
				wentIdle = task.state.CompareAndSwap(running, idle)
			})
			s.Wait()

			if wentIdle && len(scheduler.tasks) == 0 {
				s.Failf("The wake was lost: the poll ended just as it came, and nobody queued the task.\nThe state can change between any two of your operations on it. After a failed CompareAndSwap, look again.")
			}
			if len(scheduler.tasks) > 1 || !wentIdle && len(scheduler.tasks) > 0 {
				s.Failf("The task will be queued twice. A wake either leaves a note for the executor or queues the task, never both.")
			}
		})
	})
}

func TestStep3_01_AWakeRacesTheLastPoll(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "3.1", func(s *explore.Scenario) {
			task, scheduler := toldTaskIn(s, running)
			s.Go("waker", task.Wake)
			s.Go("executor", func() {
				task.state.Store(done)
			})
			s.Wait()

			if len(scheduler.tasks) > 0 || stateOf(task) != "done" {
				s.Failf("The task finished just as a wake came, and the wake brought it back to life.\nA future must not be polled after Ready.")
			}
		})
	})
}
