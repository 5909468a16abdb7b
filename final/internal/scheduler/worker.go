package scheduler

import (
	"sync/atomic"
	"time"

	"golang.org/x/sys/cpu"

	"github.com/edo/edo/final/internal/idle"
	"github.com/edo/edo/final/internal/observe"
	"github.com/edo/edo/final/internal/queue"
	"github.com/edo/edo/final/internal/task"
)

const (
	ringSize = 256

	// maxLIFOPolls is how many tasks in a row may come from the LIFO slot. Without
	// a cap, two tasks that wake each other would starve the ring.
	maxLIFOPolls = 3
)

// A worker is one goroutine that polls tasks.
type worker struct {
	id     int
	shared *Scheduler

	// Other goroutines use these too.
	ring    *queue.Ring[task.Task]
	lifo    atomic.Pointer[task.Task] // the task woken last; only the monitor steals it
	pinned  queue.Global              // tasks that may run nowhere else
	parker  *idle.Parker
	spawned *task.List

	// These are the worker's alone.
	cx          *task.Context
	observer    *observe.Thread // nil unless tracing is on
	searching   bool
	stoleAt     time.Time    // see restIfThrashing
	useLIFO     bool         // the next wake may go to the LIFO slot
	pinnedFirst bool         // whether the pinned queue's turn comes before the ring's
	untilGlobal int          // turns of the loop until the global queue goes first
	untilEvents int          // turns of the loop until the driver is polled
	woken       []*task.Task // the driver's buffer
	ready       int          // how many of woken waited for a socket

	_ cpu.CacheLinePad // or the next worker would share the line
}

// loop is the heart of the runtime.
func (w *worker) loop() {
	for w.shared.gate.pass() {
		if w.untilEvents--; w.untilEvents <= 0 {
			w.pollDriver()
		}
		t := w.next()
		if t == nil {
			t = w.steal()
		}
		if t == nil {
			w.park()
			continue
		}
		if w.searching {
			w.stopSearching()
		}
		w.run(t)
	}
}

// next returns a task from this worker's own queues or the global one, or nil.
func (w *worker) next() *task.Task {
	s := w.shared
	if w.untilGlobal--; w.untilGlobal <= 0 {
		w.untilGlobal = s.opts.GlobalQueueInterval
		if t := s.global.Pop(); t != nil {
			return t
		}
	}
	if w.lifo.Load() != nil { // the driver put it there
		if t := w.lifo.Swap(nil); t != nil {
			return t
		}
	}
	if w.pinned.Len() > 0 {
		return w.pinnedOrRing()
	}
	if t := w.ring.Pop(); t != nil {
		return t
	}
	share := min(s.global.Len()/len(s.workers), w.ring.Room()/2)
	return s.global.Refill(w.ring, share, w.observer)
}

// pinnedOrRing takes from the two by turns.
func (w *worker) pinnedOrRing() *task.Task {
	if w.pinnedFirst = !w.pinnedFirst; !w.pinnedFirst {
		if t := w.ring.Pop(); t != nil {
			return t
		}
	}
	return w.pinned.Pop()
}

// run polls t, and then what t woke, while that is still warm in the cache. The
// whole chain shares one budget.
func (w *worker) run(t *task.Task) {
	w.cx.Budget, w.useLIFO = w.shared.opts.Budget, w.shared.opts.LIFOSlot
	for polls := 1; t != nil; polls++ {
		yielded := t.Run(w.cx)
		if polls > maxLIFOPolls || w.cx.Budget <= 0 {
			if woken := w.lifo.Swap(nil); woken != nil {
				w.sendBack(woken, w.queued()) // ahead of t, which may be making way for it
			}
		}
		if yielded {
			w.requeue(t)
		}
		if w.lifo.Load() == nil {
			break
		}
		t = w.lifo.Swap(nil)
	}
	w.cx.Task = nil
}

// schedule queues a task that was woken on this worker. Filling the LIFO slot
// wakes no other worker: this one expects to get there first.
func (w *worker) schedule(t *task.Task) {
	if w.useLIFO {
		w.observer.Queue(t, observe.LIFO)
		t = w.lifo.Swap(t)
	}
	if t != nil {
		w.push(t)
		w.shared.notify()
	}
}

// requeue queues a task that was woken during its own poll. It is making way, so
// I/O, timers and the global queue get a look before it comes round again.
func (w *worker) requeue(t *task.Task) {
	ahead := w.queued()
	w.untilEvents = min(w.untilEvents, ahead+1)
	w.untilGlobal = min(w.untilGlobal, ahead+1)

	if _, pinned := t.Home(); pinned {
		w.observer.Queue(t, observe.Pinned)
		w.pinned.Push(t)
	} else {
		w.sendBack(t, ahead)
	}
}

// sendBack puts t at the back of the ring, between polls. If nothing is ahead of it,
// this worker is about to run it, and a second would only wake to find nothing.
func (w *worker) sendBack(t *task.Task, ahead int) {
	w.push(t)
	if ahead > 0 || w.lifo.Load() != nil {
		w.shared.notify()
	}
}

func (w *worker) queued() int { return w.ring.Len() + w.pinned.Len() }

func (w *worker) push(t *task.Task) {
	w.observer.Queue(t, observe.Ring)
	if !w.ring.Push(t) {
		w.shared.global.Overflow(w.ring, t, w.observer)
	}
}
