package scheduler

import (
	"time"

	"github.com/edo/edo/final/internal/observe"
	"github.com/edo/edo/final/internal/task"
)

// leastEvents lets sockets be served even while the ring is always full.
const leastEvents = 32

// park sleeps until there may be work. Package idle has the argument that no
// wake-up is lost.
func (w *worker) park() {
	s := w.shared
	s.sleepers.Sleep(w.id, w.searching)
	if s.hasWork() {
		s.notify()
	}
	w.observer.Note(observe.Park)
	w.seat.Park(w.waitInDriver)
	w.observer.Note(observe.Unpark)
	w.searching = s.sleepers.Resume(w.id)
	w.dispatch()
}

func (w *worker) waitInDriver() {
	s := w.shared
	w.untilEvents = s.opts.EventInterval
	if timeout := s.driver.timeout(); s.opts.PausedClock && timeout > 0 {
		w.waitPaused(timeout)
	} else {
		w.turnDriver(timeout)
	}
}

// pollDriver looks for I/O and timers without waiting, so that a worker that is
// never idle does not starve them. If the driver is taken, another worker is doing this.
func (w *worker) pollDriver() {
	s := w.shared
	w.untilEvents = s.opts.EventInterval
	if s.driver.TryLock() {
		w.turnDriver(0)
		s.driver.Unlock()
		w.dispatch()
	}
}

// turnDriver asks for no more events than the ring has room for. The rest keep their
// order in the kernel. In the global queue, every newer event would overtake them.
func (w *worker) turnDriver(timeout time.Duration) {
	w.woken, w.ready = w.shared.driver.turn(timeout, max(w.ring.Room(), leastEvents), w.woken)
}

// dispatch wakes the tasks that the driver found. The first takes the LIFO slot,
// so a lone event wakes no second worker. But it overtakes no queued task, or a
// steady stream of events could starve them.
func (w *worker) dispatch() {
	for i, waker := range w.woken {
		w.useLIFO = w.shared.opts.LIFOSlot && i == 0 && w.queued() == 0
		if w.observer != nil {
			w.observer.Found(task.RecordOf(waker), i < w.ready)
		}
		waker.Wake(w.cx.Base())
	}
	clear(w.woken)
	w.woken = w.woken[:0]
}
