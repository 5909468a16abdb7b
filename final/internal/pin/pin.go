// Package pin is Config.PinWorkers. With that option off, none of it runs.
//
// A pinned worker has a thread of its own, bound to one CPU. Go kills the process
// if a coroutine that was made on such a thread is resumed or stopped on another.
// Everything here follows from that rule:
//
//   - A task that starts a coroutine is pinned to its worker: [Worker.Keep].
//   - A pinned task waits in its worker's own queue, where no thief looks: [Set.Schedule].
//   - A coroutine that is dropped elsewhere is sent back to be stopped: [Worker.Do].
package pin

import (
	"sync/atomic"

	"github.com/edo/edo/final/internal/observe"
	"github.com/edo/edo/final/internal/queue"
	"github.com/edo/edo/final/internal/task"
	"github.com/edo/edo/final/internal/wake"
)

// A Set is the pinned workers of one runtime. It stands in front of that runtime's
// scheduler, so the scheduler never sees the wake of a pinned task.
type Set struct {
	rest     task.Scheduler
	observer *observe.Runtime // nil unless tracing is on
	workers  []*Worker
	chores   *task.List // the calls that Do has sent
}

// NewSet returns a set with no workers, which passes unpinned tasks on to rest.
func NewSet(rest task.Scheduler, panics *task.Panics, observer *observe.Runtime) *Set {
	s := &Set{rest: rest, observer: observer}
	s.chores = task.NewList(s, panics)
	return s
}

// Add pins the next worker, given its context and the function that unparks it.
func (s *Set) Add(cx *task.Context, unpark func()) *Worker {
	w := &Worker{set: s, cx: cx, unpark: unpark}
	cx.Spares.Home = w
	s.workers = append(s.workers, w)
	return w
}

// Schedule implements task.Scheduler.
func (s *Set) Schedule(t *task.Task, from *wake.Context) {
	home, pinned := t.Home()
	if !pinned {
		s.rest.Schedule(t, from)
		return
	}
	s.workers[home].Push(t, s.observer.At(from.Thread()))
	s.workers[home].unpark()
}

// Close refuses further chores, and waits until the workers have done the others.
func (s *Set) Close() {
	s.chores.Close()
	s.chores.Wait()
}

// A Worker is what pinning adds to a worker: a thread, and a queue.
type Worker struct {
	set      *Set
	cx       *task.Context
	unpark   func()
	thread   atomic.Int64 // its id; 0 once it has ended, since the kernel reuses ids
	queue    queue.Global // the tasks that may run nowhere else
	ringTurn bool         // see Next
}

// Keep implements coroutine.Home.
func (w *Worker) Keep() { w.cx.Task.Pin(w.cx.Worker) }

// Len returns the number of tasks in w's queue. A nil Worker has none.
func (w *Worker) Len() int {
	if w == nil {
		return 0
	}
	return w.queue.Len()
}

// Push queues t, which is pinned to w. The by parameter is the caller's observer.
func (w *Worker) Push(t *task.Task, by *observe.Thread) {
	t.Report(by, observe.Pinned)
	w.queue.Push(t)
}

// Next takes a task from w's queue and from the worker's ring by turns.
func (w *Worker) Next(ring *queue.Ring[task.Task]) *task.Task {
	ringTurn := w.ringTurn
	w.ringTurn = !ringTurn
	if ringTurn {
		if t := ring.Pop(); t != nil {
			return t
		}
	}
	return w.queue.Pop()
}

// IsCaller reports whether the caller is on w's thread. It is false for a nil Worker.
func (w *Worker) IsCaller() bool { return w != nil && w.thread.Load() == int64(currentThread()) }

// Do implements coroutine.Home.
func (w *Worker) Do(fn func()) {
	if w.IsCaller() {
		fn()
		return
	}
	t := new(task.Task)
	t.Pin(w.cx.Worker)
	t.Detach()
	w.set.chores.Spawn(t, chore(fn), nil)
}

// A chore that was queued is done even if shutdown cancels it. One that comes too
// late is dropped by its sender, with no context: that is the wrong thread for it.
type chore func()

func (fn chore) Poll(*task.Context) bool { fn(); return true }
func (fn chore) Drop(cx *task.Context) {
	if cx != nil {
		fn()
	}
}
func (chore) Discard() {}
