package stopping_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	waker "github.com/edo/edo/chapters/03-waker"
	budget "github.com/edo/edo/chapters/07-budget"
	"github.com/edo/edo/internal/kit/atomic"
	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/projects/stopping"
)

// A runQueue is a scheduler whose tasks run only when the test says so.
type runQueue struct {
	tasks []*waker.Task
	from  *future.Context // of the latest Schedule
}

func (q *runQueue) Schedule(t *waker.Task, from *future.Context) {
	q.tasks, q.from = append(q.tasks, t), from
}

func (q *runQueue) runNext() {
	t := q.tasks[0]
	q.tasks = q.tasks[1:]
	if again := t.Run(future.NewContext(future.NoWaker{})); again {
		q.Schedule(t, nil)
	}
}

// drain runs tasks until none is queued.
func (q *runQueue) drain(t require.TestingT) {
	for polls := 0; len(q.tasks) > 0; polls++ {
		require.True(t, polls < 200, "A task is polled again and again, and never ends or sleeps.")
		q.runNext()
	}
}

func mustBeCanceled[T any](t *testing.T, join *waiter[future.Result[T]]) {
	t.Helper()
	require.True(t, join.finished(), "The task was aborted, and whoever awaits its handle still sleeps.")
	require.ErrorIs(t, join.value.Err, stopping.ErrCanceled, "The task was aborted before it could finish.")
}

func TestStopping_03_TheHandleGivesTheValue(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		q, v := new(runQueue), new(parcel)
		work := asleep(t, "the task's future", v)
		h := stopping.Spawn(q, nil, work)
		require.Zero(t, work.Polls(), "Spawn polled the future itself. That is the scheduler's job.")
		q.drain(t)
		require.NotZero(t, work.Polls(), "Spawn did not give the scheduler a task that polls the future.")

		join := start(h)
		join.mustWait(t, "The handle of an unfinished task")
		join.poll()
		work.Finish()
		q.drain(t)
		h.Abort()
		q.drain(t)
		require.True(t, join.finished(), "The task has finished, but its handle has not. Was the waker of its latest poll woken?")
		require.NoError(t, join.value.Err, "The task had finished before Abort was called, so it keeps its value.")
		require.Same(t, v, join.value.Value, "The handle must give the future's value.")
		h.Drop()
		require.Zero(t, v.drops, "The handle gave its value away, and then dropped it too. Await drops every future, even after Ready.")
	})
}

func TestStopping_03_TheSchedulerLearnsWhoSpawned(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		q, from := new(runQueue), future.NewContext(future.NoWaker{})
		stopping.Spawn(q, from, ready(0))
		require.True(t, q.from == from, "Spawn did not pass from to the scheduler. Chapter 6 needs it to start the task on the worker that spawned it.")
	})
}

func TestStopping_03_AbortEndsATaskThatIsNotRunning(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for i := range tries {
			q, work := new(runQueue), asleep(t, "the task's future", (*parcel)(nil))
			h := stopping.Spawn(q, nil, work)
			state := "waiting for its first poll"
			if i%2 == 0 {
				q.drain(t)
				state = "asleep"
			}
			join, polls := start(h), work.Polls()
			h.Abort()
			h.Abort()
			q.drain(t)
			require.NotZero(t, work.Drops(), "The task was %s when it was aborted, and its future has not been dropped. Nothing else will wake it.", state)
			require.Equal(t, polls, work.Polls(), "The task was %s when it was aborted, and its future was polled after that.", state)
			mustBeCanceled(t, join)
			h.Abort()
			h.Drop()
			q.drain(t)
			require.Equal(t, 1, work.Drops(), "The future of an aborted task must be dropped once.")
		}
	})
}

func TestStopping_03_ATaskThatNeverWaitsCanBeAborted(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		q := new(runQueue)
		h := stopping.Spawn(q, nil, future.Func[int](func(cx *future.Context) future.Poll[int] {
			for range budget.PerPoll + 1 {
				if _, ready := budget.Charge(ready(0)).Poll(cx).Get(); !ready {
					return future.Pending[int]()
				}
			}
			t.Fatal("The task has no budget. If it never had to wait, its poll would never end, and nothing could abort it.")
			return future.Ready(0)
		}))
		require.NotEmpty(t, q.tasks, "Spawn gave the scheduler no task.")
		q.runNext()
		h.Abort()
		q.drain(t)
		mustBeCanceled(t, start(h))
	})
}

func TestStopping_03_ADroppedHandleLeavesTheTaskRunning(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		q, v := new(runQueue), new(parcel)
		work := asleep(t, "the task's future", v)
		h := stopping.Spawn(q, nil, work)
		h.Drop()
		q.drain(t)
		require.Zero(t, work.Drops(), "Dropping the handle ended the task. It must go on.")
		work.Finish()
		q.drain(t)
		h.Drop()
		require.Equal(t, 1, v.drops, "The handle was dropped, and then the task finished. Nobody can take the value, so it must be dropped, once.")

		v = new(parcel)
		h = stopping.Spawn(q, nil, ready(v))
		q.drain(t)
		h.Drop()
		h.Drop()
		q.drain(t)
		require.Equal(t, 1, v.drops, "The task finished, and then its handle was dropped, twice. The value must be dropped, once.")

		work = asleep(t, "the task's future", new(parcel))
		h = stopping.Spawn(q, nil, work)
		q.drain(t)
		h.Drop()
		h.Abort()
		q.drain(t)
		require.Equal(t, 1, work.Drops(), "Abort must still work after the handle has been dropped.")

		h = stopping.Spawn(q, nil, asleep(t, "the task's future", new(parcel)))
		h.Abort()
		q.drain(t)
		h.Drop() // an aborted task has no value to drop
	})
}

// A watched future takes time over its Poll and its Drop, so that the explorer can
// switch threads in the middle of either.
type watched struct {
	s     *explore.Scenario
	value *parcel // what it gives at its first poll; if nil, it never finishes
	hook  func()  // if not nil, runs inside Poll and Drop

	progress                   atomic.Int32
	polling, finished, dropped bool
	drops                      int
}

func (f *watched) work(what string) {
	f.s.Notef("the future's %s begins", what)
	f.progress.Add(1)
	if f.hook != nil {
		f.hook()
	}
	f.s.Notef("the future's %s ends", what)
}

func (f *watched) Poll(*future.Context) future.Poll[*parcel] {
	if f.drops > 0 || f.finished {
		f.s.Failf("The task's future was polled after it had finished or had been dropped.")
	}
	f.polling = true
	f.work("Poll")
	f.polling, f.finished = false, f.value != nil
	if f.finished {
		return future.Ready(f.value)
	}
	return future.Pending[*parcel]()
}

func (f *watched) Drop() {
	if f.polling {
		f.s.Failf("The task's future was dropped in the middle of its own poll.")
	}
	if f.drops++; f.drops > 1 && !f.finished {
		f.s.Failf("The future of an aborted task was dropped twice.")
	}
	f.work("Drop")
	f.dropped = true
}

// checkEnd checks how a task ended, once it has been aborted.
func (f *watched) checkEnd(join *waiter[future.Result[*parcel]]) {
	switch {
	case !join.finished():
		f.s.Failf("The abort or a wake was lost: the task was aborted, and whoever awaits its handle still sleeps.")
	case join.value.Err == nil && f.finished && join.value.Value == f.value:
		f.value.receipts++
	case !errors.Is(join.value.Err, stopping.ErrCanceled):
		f.s.Failf("The handle gave neither the future's value nor ErrCanceled, but %+v.", join.value)
	case !f.finished && !f.dropped:
		f.s.Failf("The handle gave ErrCanceled before the future's Drop had returned.")
	}
}

func TestStopping_03_ATaskMayAbortItself(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "stopping.3", func(s *explore.Scenario) {
			q, f := new(runQueue), &watched{s: s}
			s.OnDeadlock("Abort waits for a poll or a drop to end.\nThis task calls Abort from its own Poll, and from its own Drop.")
			h := stopping.Spawn(q, nil, f)
			f.hook = h.Abort
			q.drain(s)
			f.checkEnd(start(h))

			s.OnDeadlock("a waker or a value's Drop was called with a lock held.\nThey may run any code, and these drop the handle.")
			h = stopping.Spawn(q, nil, ready(&parcel{onDrop: func() { h.Drop() }}))
			h.Poll(future.NewContext(&hook{h.Drop}))
			q.drain(s)
		})
	})
}

func TestStopping_03_AbortRacesAPoll(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for _, finishes := range []bool{false, true} {
			race(t, "stopping.3", func(s *explore.Scenario) {
				q, f := new(runQueue), &watched{s: s}
				if finishes {
					f.value = new(parcel)
				}
				h := stopping.Spawn(q, nil, f)
				join := start(h)
				s.Go("worker", func() { q.drain(s) })
				s.Go("aborter", h.Abort)
				s.Wait()
				q.drain(s)
				f.checkEnd(join)
				if join.drop(); f.finished {
					f.value.checkFate(s)
				}
			})
		}
		race(t, "stopping.3", func(s *explore.Scenario) {
			q, f := new(runQueue), &watched{s: s}
			h := stopping.Spawn(q, nil, f)
			q.drain(s)
			s.Go("aborter A", h.Abort)
			s.Go("aborter B", h.Abort)
			s.Wait()
			q.drain(s)
			f.checkEnd(start(h))
		})
	})
}

func TestStopping_03_TheEndRacesTheHandle(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "stopping.3", func(s *explore.Scenario) {
			q, f := new(runQueue), &watched{s: s}
			h := stopping.Spawn(q, nil, f)
			var join *waiter[future.Result[*parcel]]
			s.Go("worker", func() {
				h.Abort()
				q.drain(s)
			})
			s.Go("joiner", func() {
				if join = start(h); join.ready {
					f.checkEnd(join)
				}
			})
			s.Wait()
			f.checkEnd(join)
		})
		race(t, "stopping.3", func(s *explore.Scenario) {
			q, v := new(runQueue), new(parcel)
			h := stopping.Spawn(q, nil, ready(v))
			s.Go("worker", func() { q.drain(s) })
			s.Go("dropper", h.Drop)
			s.Wait()
			q.drain(s)
			v.checkFate(s)
		})
	})
}
