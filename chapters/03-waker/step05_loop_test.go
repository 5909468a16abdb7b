package waker

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
	"github.com/edo/edo/internal/kit/atomic"
	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/sync"
)

// start wakes a new task on e, whose every poll calls poll.
func start(e *Executor, poll func(self *Task) (finished bool)) *Task {
	task := &Task{scheduler: e}
	task.poll = func(*future.Context) bool { return poll(task) }
	task.Wake()
	return task
}

// neverParks returns an executor that fails the test if it parks.
func neverParks(t *testing.T, why string) *Executor {
	return NewExecutor(fakeParker{onPark: func(time.Duration) { t.Fatal(why) }})
}

func TestStep3_05_TheQueueMayBeEmpty(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		harness.IfStuck("RunNext was called with an empty queue. There is no task to run, so it must just return false.")
		e := neverParks(t, "RunNext parked. Only RunUntil decides when to sleep.")
		require.False(t, e.RunNext(), "RunNext reported a task, but the queue is empty.")
	})
}

func TestStep3_05_AQueuedTaskIsRun(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		harness.IfStuck("RunNext was called with one task in the queue. That task's Run needs a Context that is not nil.")
		e := neverParks(t, "RunNext parked. Only RunUntil decides when to sleep.")
		task := start(e, func(*Task) bool { return true })
		e.RunNext()
		require.Equal(t, "done", stateOf(task), "The task finishes in its first poll, but RunNext has not left it done. Only the task's Run keeps its state true.")
	})
}

func TestStep3_05_RunNextTakesTheLock(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "3.5", func(s *explore.Scenario) {
			e := NewExecutor(fakeParker{onPark: func(time.Duration) {}})
			checkLocking(s, "RunNext, with an empty queue,", &e.mu, func() { e.RunNext() })
		})
	})
}

func TestStep3_05_TheLockIsHeldForThePushButNotThePoll(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "3.5", func(s *explore.Scenario) {
			e := NewExecutor(fakeParker{onPark: func(time.Duration) {}})
			polls := 0
			task := start(e, func(self *Task) bool {
				if polls++; polls > 1 {
					s.Rejectf("RunNext polled twice. It gives one task one turn, so that its caller can decide whether to go on.")
				}
				self.Wake()
				// The test keeps the lock, to see if RunNext asks for it again.
				if !e.mu.TryLock() {
					s.Rejectf("RunNext holds the lock during a poll.\nA poll that woke another task would wait in Schedule for ever.")
				}
				return false
			})
			explore.Show(s, &task.state, stateName)
			checkWaitsFor(s, "RunNext, with a task to put back,", "The push after Run needs the lock too.", &e.mu, func() {
				e.RunNext()
				if polls == 0 || e.queue.Len() == 0 {
					s.Rejectf("A task that wakes itself must be run, and then put back in the queue.\nIt is marked queued, so no later wake will put it there.")
				}
			})
		})
	})
}

func TestStep3_05_OnlyWokenTasksArePolled(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		e := neverParks(t, "RunNext parked. Only RunUntil decides when to sleep.")
		polls := 0
		task := start(e, func(*Task) bool {
			polls++
			return polls == 2
		})
		for want := 1; want <= 2; want++ {
			require.True(t, e.RunNext(), "RunNext must report true when there was a task, finished or not.")
			require.Equal(t, want, polls, "Each wake must cause one poll of the task.")
			require.Zero(t, e.queue.Len(), "A task that nobody woke is back in the queue. That is chapter 2's busy loop again.")
			task.Wake()
		}
	})
}

func TestStep3_05_AWokenTaskGoesToTheBack(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		e := neverParks(t, "RunNext parked. Only RunUntil decides when to sleep.")
		order := ""
		for _, name := range []string{"a", "b", "c"} {
			start(e, func(self *Task) bool {
				order += name
				self.Wake()
				return false
			})
		}
		for range 6 {
			require.True(t, e.RunNext(), "RunNext must report true when there was a task, even one that goes back in the queue.")
		}
		require.Equal(t, "abcabc", order, "Three tasks that keep waking themselves must take turns, one for each RunNext.")
	})
}

func TestStep3_05_RunUntilStopsWhenItIsTold(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for wanted := range 4 {
			polls := 0
			e := NewExecutor(fakeParker{onPark: func(time.Duration) {
				require.True(t, polls < wanted, "RunUntil parked with finished already true, and nothing may ever unpark it. Any poll may be the one that finishes the work.")
				t.Fatal("RunUntil parked with a task in the queue, and nothing may ever unpark it. One Unpark may stand for many tasks.")
			}})
			for range 3 {
				start(e, func(*Task) bool {
					polls++
					return true
				})
			}
			e.RunUntil(patiently(t, func() bool { return polls >= wanted }))
			require.Equal(t, wanted, polls, "RunUntil must ask finished before each task, and go on until the answer is yes.")
		}
	})
}

func TestStep3_05_RunUntilParksWhenThereIsNothingToDo(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		var task *Task
		parks, polls := 0, 0
		e := NewExecutor(fakeParker{onPark: func(timeout time.Duration) {
			require.True(t, timeout == Forever, "RunUntil parked with a timeout. Every wake unparks it, so it has no reason to wake by itself and check.")
			parks++
			require.LessOrEqual(t, parks, 3, "RunUntil keeps parking, though there is a task in the queue.")
			if parks == 3 { // the first two return with no work, as a Park may
				task.Wake()
			}
		}})
		task = start(e, func(*Task) bool {
			polls++
			return polls == 2
		})
		e.RunUntil(patiently(t, func() bool { return polls == 2 }))
		require.Equal(t, 2, polls, "RunUntil returned too soon. A Park may end with no work to do, and then it must park again.")
	})
}

func TestStep3_05_RunUntilMayFinishDuringAPark(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		finished := false
		e := NewExecutor(fakeParker{onPark: func(time.Duration) {
			require.False(t, finished, "finished became true while RunUntil slept, and it parked again. Another thread can end the work with no task to run.")
			finished = true
		}})
		e.RunUntil(patiently(t, func() bool { return finished }))
		require.True(t, finished, "RunUntil returned before finished was true. An empty queue only means that every task is waiting.")
	})
}

// patiently wraps finished, and ends the test if it is called too many times.
func patiently(t *testing.T, finished func() bool) func() bool {
	asked := 0
	return func() bool {
		asked++
		require.Less(t, asked, 1000, "RunUntil keeps looping without running a task or parking. That keeps a core busy.")
		return finished()
	}
}

func TestStep3_05_RunUntilLooksAtTheQueueUnderTheLock(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "3.5", func(s *explore.Scenario) {
			e := NewExecutor(fakeParker{onPark: func(time.Duration) {
				s.Rejectf("RunUntil looked at the queue while another thread held mu, and parked on what it saw.\nEven Len needs the lock. RunNext's result already says whether the queue was empty.")
			}})
			polls := 0
			for range 2 {
				task := start(e, func(*Task) bool {
					polls++
					return true
				})
				explore.Show(s, &task.state, stateName)
			}
			s.Go("executor", func() { e.RunUntil(func() bool { return polls == 2 }) })
			// Whoever holds mu may leave the queue in any state until it unlocks.
			s.Go("other", func() {
				e.mu.Lock()
				queue := e.queue
				e.queue = executor.Queue[*Task]{}
				sync.Gosched()
				e.queue = queue
				e.mu.Unlock()
			})
		})
	})
}

// The explorer runs one thread at a time, which hides everything from the race
// detector. This test gives it two real ones to watch.
func TestStep3_05_TasksComeFromARealThread(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		const tasks = 5
		e := NewExecutor(NewCondParker())
		polls := 0
		go func() {
			for range tasks {
				time.Sleep(time.Millisecond)
				start(e, func(*Task) bool {
					polls++
					return true
				})
			}
		}()
		harness.IfStuck("One thread is in RunUntil, and another is scheduling tasks. Each use of the queue needs the lock, and each task must be run.")
		e.RunUntil(func() bool { return polls == tasks })
		require.Equal(t, tasks, polls, "RunUntil returned before every task had been polled.")
	})
}

func TestStep3_05_AWakeRacesTheWholeLoop(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "3.5", func(s *explore.Scenario) {
			e := NewExecutor(NewCondParker())
			var news atomic.Bool
			seen := false
			task := start(e, func(*Task) bool {
				seen = news.Load()
				return seen
			})
			explore.Show(s, &task.state, stateName)
			s.OnDeadlock("the task was woken, but the executor never polled it again.")
			s.Go("executor", func() { e.RunUntil(func() bool { return seen }) })
			s.Go("waker", func() {
				news.Store(true)
				task.Wake()
			})
		})
	})
}
