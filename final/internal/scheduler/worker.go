package scheduler

import (
	"sync/atomic"
	"time"

	"golang.org/x/sys/cpu"

	"github.com/edo/edo/final/internal/idle"
	"github.com/edo/edo/final/internal/observe"
	"github.com/edo/edo/final/internal/pin"
	"github.com/edo/edo/final/internal/queue"
	"github.com/edo/edo/final/internal/task"
	"github.com/edo/edo/final/internal/wake"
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
	seat    *idle.Seat
	spawned *task.List
	pinned  *pin.Worker // nil unless Config.PinWorkers is set

	// These are the worker's alone.
	cx          *task.Context
	observer    *observe.Thread // nil unless tracing is on
	searching   bool
	stoleAt     time.Time     // see restIfThrashing
	useLIFO     bool          // the next wake may go to the LIFO slot
	untilGlobal int           // turns of the loop until the global queue goes first
	untilEvents int           // turns of the loop until the driver is polled
	woken       []*wake.Waker // the driver's buffer
	ready       int           // how many of woken waited for a socket

	_ cpu.CacheLinePad // or the next worker would share the cache line
}

// loop finds a task and runs it, again and again, until the runtime stops.
func (w *worker) loop() {
	for w.shared.gate.pass(w) {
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
			w.endSearch()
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
		return w.pinned.Next(w.ring)
	}
	if t := w.ring.Pop(); t != nil {
		return t
	}
	share := min(s.global.Len()/len(s.workers), w.ring.Room()/2)
	return s.global.Refill(w.ring, share, w.observer)
}

// run polls t, and then what t woke, while its data is still in the cache. The
// whole chain shares one budget.
func (w *worker) run(t *task.Task) {
	w.cx.Budget, w.useLIFO = w.shared.opts.Budget, w.shared.opts.LIFOSlot
	for polls := 1; t != nil; polls++ {
		yielded := t.Run(w.cx)
		if polls > maxLIFOPolls || w.cx.Budget <= 0 {
			if woken := w.lifo.Swap(nil); woken != nil {
				w.sendBack(woken, w.queued()) // ahead of t, which may have yielded to let it run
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
}

// schedule queues a task that was woken on this worker. Filling the LIFO slot
// wakes no other worker: this one expects to get there first.
func (w *worker) schedule(t *task.Task) {
	if w.useLIFO {
		t.Report(w.observer, observe.LIFO)
		t = w.lifo.Swap(t)
	}
	if t != nil {
		w.push(t)
		w.shared.notify()
	}
}

// requeue queues a task that was woken during its own poll. It is letting others
// go first, so I/O, timers and the global queue are checked before its next poll.
func (w *worker) requeue(t *task.Task) {
	ahead := w.queued()
	w.untilEvents = min(w.untilEvents, ahead+1)
	w.untilGlobal = min(w.untilGlobal, ahead+1)

	if _, pinned := t.Home(); pinned {
		w.pinned.Push(t, w.observer)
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
	t.Report(w.observer, observe.Ring)
	if !w.ring.Push(t) {
		w.shared.global.Overflow(w.ring, t, w.observer)
	}
}
