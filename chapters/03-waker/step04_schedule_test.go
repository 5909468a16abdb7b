package waker

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/harness"
)

func TestStep3_04_ScheduleTakesTheLock(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "3.4", func(s *explore.Scenario) {
			e := NewExecutor(fakeParker{})
			checkLocking(s, "Schedule", &e.mu, func() { e.Schedule(new(Task), nil) })
		})
	})
}

func TestStep3_04_TasksJoinTheBackOfTheQueue(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		unparked := false
		e := NewExecutor(fakeParker{onUnpark: func() { unparked = true }})
		tasks := []*Task{new(Task), new(Task), new(Task)}
		e.Schedule(tasks[0], nil)
		require.True(t, unparked, "Schedule did not unpark the executor. If it is asleep, it will never see the task.")
		e.Schedule(tasks[1], newContext())
		e.Schedule(tasks[2], nil)

		require.Equal(t, len(tasks), e.queue.Len(), "Each Schedule must add its task to the queue, once.")
		for i, want := range tasks {
			got, _ := e.queue.Pop()
			require.True(t, got == want, "Task %d is out of place. Tasks take their turns in the order in which they were woken.", i+1)
		}
	})
}

func TestStep3_04_ScheduleRacesAnExecutorGoingToSleep(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "3.4", func(s *explore.Scenario) {
			e := NewExecutor(NewCondParker())
			waiting := func() int {
				e.mu.Lock()
				defer e.mu.Unlock()
				s.Notef("sees %d queued", e.queue.Len())
				return e.queue.Len()
			}
			s.OnDeadlock("the executor sleeps while there is work.\nIt used up the Unpark, looked at the queue too soon, and parked again.")
			s.Go("executor", func() {
				for waiting() == 0 {
					e.parker.Park(Forever)
				}
			})
			s.Go("waker", func() { e.Schedule(new(Task), nil) })
		})
	})
}

func TestStep3_04_AWakeMayComeFromAnotherExecutor(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		unparked := false
		e := NewExecutor(fakeParker{onUnpark: func() { unparked = true }})
		e.Schedule(new(Task), newContext())
		require.True(t, unparked, "A wake from inside a poll left the executor asleep. That poll may be on another executor's thread.")
	})
}

func TestStep3_04_ScheduleRacesAnExecutorEmptyingItsQueue(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "3.4", func(s *explore.Scenario) {
			e := NewExecutor(NewCondParker())
			e.queue.Push(new(Task))
			take := func() bool {
				e.mu.Lock()
				defer e.mu.Unlock()
				_, ok := e.queue.Pop()
				s.Notef("finds a task: %t", ok)
				return ok
			}
			s.OnDeadlock("the executor sleeps while there is work.\nIt had a task when Schedule began, but it ran out of tasks before Schedule ended.")
			s.Go("executor", func() {
				for range 2 {
					for !take() {
						e.parker.Park(Forever)
					}
				}
			})
			s.Go("waker", func() { e.Schedule(new(Task), nil) })
		})
	})
}
