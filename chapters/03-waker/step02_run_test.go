package waker

import (
	"testing"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/atomic"
	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/harness"
)

func TestStep3_02_ThePollGetsTheTaskAsItsWaker(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		var key future.Key[string]
		task, _ := taskIn(queued)
		polls := 0
		task.poll = func(cx *future.Context) bool {
			polls++
			require.Equal(t, 1, polls, "Run polled the task more than once. Other tasks are waiting for their turn.")
			require.Equal(t, "running", stateOf(task), "The task must be running before its poll begins. A wake that finds it queued does nothing.")
			require.True(t, cx != nil && cx.Waker() == future.Waker(task), "The poll's waker is not the task, so nothing that the future wakes will queue it again.")
			carried, _ := key.From(cx)
			require.Equal(t, "kept", carried, "The poll's Context has lost what the caller's carried. Chapters 6 and 7 send things down that way.")
			return false
		}
		task.Run(key.With(newContext(), "kept"))
		require.Equal(t, 1, polls, "Run did not poll the task.")
	})
}

func TestStep3_02_HowAPollEnds(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for _, c := range []struct {
			woken, finished, again bool
			state, why             string
		}{
			{state: "idle", why: "A task that is Pending, and was not woken, goes idle and stays out of the queue. That is how this executor saves CPU."},
			{woken: true, again: true, state: "queued", why: "The task was woken during its poll, so it must be queued again, by Run's caller, and its state must say so. No second wake is coming."},
			{finished: true, state: "done", why: "A task that finished is done, so that no late wake can have it polled again."},
			{woken: true, finished: true, state: "done", why: "A task that finished is done, even if it was woken during that last poll."},
		} {
			task, scheduler := taskIn(queued)
			polls := 0
			task.poll = func(*future.Context) bool {
				polls++
				require.Equal(t, 1, polls, "Run polled a woken task again at once. One that always wakes itself would keep the thread for ever.")
				if c.woken {
					task.Wake()
				}
				return c.finished
			}
			again := task.Run(newContext())

			require.Zero(t, len(scheduler.tasks), "Run called the scheduler. Its caller puts the task back, and knows best where.")
			require.Equal(t, c.state, stateOf(task), c.why)
			require.Equal(t, c.again, again, "Run's result is wrong. "+c.why)
		}
	})
}

func TestStep3_02_AWakeRacesRun(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "3.2", func(s *explore.Scenario) {
			task, scheduler := toldTaskIn(s, queued)
			var news atomic.Bool
			var seen, again bool
			task.poll = func(*future.Context) bool {
				seen = news.Load()
				return false
			}
			s.Go("executor", func() { again = task.Run(newContext()) })
			s.Go("waker", func() {
				news.Store(true)
				task.Wake()
			})
			s.Wait()

			if !seen && !again && len(scheduler.tasks) == 0 {
				s.Failf("The wake was lost: the poll missed the event, and the task is in no queue.\nA wake can come between any two of Run's operations.")
			}
			checkQueuedAtMostOnce(s, again, scheduler)
		})
	})
}

func TestStep3_02_ASecondWakeRacesTheRequeue(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "3.2", func(s *explore.Scenario) {
			task, scheduler := toldTaskIn(s, queued)
			task.poll = func(*future.Context) bool {
				task.Wake()
				return false
			}
			again := false
			s.Go("executor", func() { again = task.Run(newContext()) })
			s.Go("waker", task.Wake)
			s.Wait()
			checkQueuedAtMostOnce(s, again, scheduler)
		})
	})
}

func checkQueuedAtMostOnce(s *explore.Scenario, again bool, scheduler *recorder) {
	if again && len(scheduler.tasks) > 0 {
		s.Failf("The task is queued twice: by a wake, and by Run's caller.\nFrom the moment it is idle, it belongs to whoever wakes it.")
	}
}
