package workstealing

import (
	"testing"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/harness"
)

func TestStep6_07_AWakeFromOutsideGoesGlobal(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		foreign, _ := stopped(1)
		for _, c := range []struct {
			where string
			from  *future.Context
		}{
			{"outside any poll", nil},
			{"a poll on no worker", future.NewContext(future.NoWaker{})},
			{"another scheduler's worker", foreign.workers[0].cx},
		} {
			harness.IfStuck("The wake came from " + c.where + ".")
			s, idle := stopped(1)
			idle.onNotify = func() {
				require.Equal(t, 1, s.global.len(), "A worker was notified while the task was not in the global queue. It could look, find nothing, and go back to sleep.")
			}
			s.Schedule(task('A'), c.from)
			require.Equal(t, "A", drain(&s.global), "The wake came from %s, so the task belongs in the global queue. Only a scheduler's own workers may run its tasks.", c.where)
			require.Equal(t, []string{"notify"}, idle.calls, "All the workers may be asleep, so one must be notified.")
			for _, w := range []*worker{s.workers[0], foreign.workers[0]} {
				require.Equal(t, ".", spell(w.lifo)+drain(w.local), "The task went to a worker as well as to the global queue, and would run twice.")
			}
		}
	})
}

func TestStep6_07_TheLatestWakeTakesTheSlot(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s, idle := stopped(2)
		w := s.workers[1]
		s.Schedule(task('A'), w.cx)
		require.Equal(t, "A", spell(w.lifo), "A task woken on a worker takes that worker's LIFO slot.")
		require.Zero(t, w.local.len(), "The slot was empty, so nothing belongs in the local queue. Was nil pushed, or the task as well?")
		require.Empty(t, idle.calls, "Nobody else can take a task from the slot, so there is no point in waking anybody.")

		queuedAtNotify := 0
		idle.onNotify = func() { queuedAtNotify = w.local.len() }
		s.Schedule(task('B'), w.cx)
		s.Schedule(task('C'), w.cx)
		require.Equal(t, "C", spell(w.lifo), "A, B and C were woken in that order. The latest has the slot: last in, first out.")
		require.Equal(t, "AB", drain(w.local), "A task that loses the slot goes to the back of the local queue. Otherwise it is lost for ever.")
		require.Equal(t, []string{"notify", "notify"}, idle.calls, "Two tasks became stealable, and idle workers must be notified of each.")
		require.Equal(t, 2, queuedAtNotify, "A worker was notified before the task was in the local queue. It could look, find nothing, and go back to sleep.")
		require.Empty(t, drain(&s.global), "A wake on a worker must not touch the global queue.")
	})
}

func TestStep6_07_TheSlotCanBeTurnedOff(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s, idle := stopped(2)
		s.useLIFO = false
		w := s.workers[1]
		s.Schedule(task('A'), w.cx)
		s.Schedule(task('B'), w.cx)
		require.Equal(t, ".", spell(w.lifo), "useLIFO is false, so the slot must stay empty.")
		require.Equal(t, "AB", drain(w.local), "Without the slot, a task woken on a worker goes to the back of its local queue.")
		require.Equal(t, []string{"notify", "notify"}, idle.calls, "Two tasks became stealable, and idle workers must be notified of each.")
	})
}

func TestStep6_07_APollsContextIsNotTheWorkersOwn(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s, _ := stopped(2)
		w := s.workers[1]
		s.Schedule(task('A'), w.cx.WithWaker(task('B')))
		require.Equal(t, "A", spell(w.lifo), "The wake came from a task on this worker, and did not stay there. Run makes a new Context for each poll,\nso from is never w.cx itself. It carries the worker under the key currentWorker.")
	})
}
