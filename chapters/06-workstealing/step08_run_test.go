package workstealing

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	waker "github.com/edo/edo/chapters/03-waker"
	"github.com/edo/edo/internal/kit/harness"
)

// runFresh has w run a new task.
func runFresh(w *worker, poll func(*future.Context) bool) {
	spawn(w.scheduler, nil, poll)
	w.run(w.scheduler.global.pop())
}

// chain returns a task that adds its name to the diary and spawns the rest of
// the chain.
func (d *diary) chain(s *Stealing, names string) func(*future.Context) bool {
	return func(cx *future.Context) bool {
		d.polls += names[:1]
		if len(names) > 1 {
			spawn(s, cx, d.chain(s, names[1:]))
		}
		return true
	}
}

func TestStep6_08_RunsTheSlotUpToTheCap(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		harness.IfStuck("run never returned. Is a task taken out of the slot before it is run?")
		s, idle := stopped(1)
		w := s.workers[0]
		for _, names := range []string{"a", "ab", "abcd", "abcd", "abcdefgh"} {
			var d diary
			runFresh(w, d.chain(s, names))
			want := names[:min(len(names), 1+lifoCap)]
			if len(d.polls) > 1+lifoCap {
				t.Fatalf("Each task woke the next, and run ran %q without a break. It must stop after the first and %d from the slot.\nTwo tasks that wake each other would starve the rest.", d.polls, lifoCap)
			}
			require.Equal(t, want, d.polls, "Each task of %q wakes the next. run must run the first with w.cx, and then up to %d from the slot.", names, lifoCap)
			require.True(t, w.lifo == nil, "A task is still in the slot. No thief can see it there, and the worker may go to sleep without running it.")
			if want == names {
				require.Zero(t, w.local.len(), "The whole chain %q has run, so there is nothing to requeue.", names)
			}
		}
		require.Equal(t, 1, w.local.len(), "The task that was in the slot at the cap must go to the local queue, once. Otherwise it is lost.")
		require.Equal(t, 5+1, len(idle.calls), "Five spawns from outside notify, and so must the move to the local queue: use requeue.")
	})
}

func TestStep6_08_ATaskThatWakesItselfGoesToTheBack(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s, idle := stopped(1)
		w := s.workers[0]
		var d diary
		var b *waker.Task
		runFresh(w, func(cx *future.Context) bool {
			spawn(s, cx, d.task("b", 2))
			b = w.lifo
			return d.task("a", 2)(cx)
		})
		require.False(t, b != nil && w.lifo == b && d.polls == "a", "Task a spawned b and woke itself, and run returned with b still in the slot. After it requeues a task, run must go on to the slot.")
		require.Equal(t, "ab", d.polls, "Task a spawned b, and each woke itself. A task that has just had its turn never takes the slot.")
		require.Equal(t, 2, w.local.len(), "Run returned true for both tasks, so both belong in the local queue.")
		require.Equal(t, "notify notify notify", strings.Join(idle.calls, " "), "The spawn from outside notifies, and so must each of the two moves to the local queue: use requeue.")
	})
}
