package scheduler

import (
	"time"

	"github.com/edo/edo/final/internal/wake"
)

// deadlockAfter is how long, in real time, a runtime with a paused clock may have
// nothing to wait for. It is not zero, since any goroutine may still call a waker.
const deadlockAfter = 3 * time.Second

// waitPaused is waitInDriver for a paused clock. It blocks in at most one turn of the
// driver, and in no turn after another: the first may have used up an interrupt.
func (w *worker) waitPaused(untilTimer time.Duration) {
	s := w.shared
	switch {
	case s.pool.Busy(): // a job wakes its joiner before the pool stops being busy, so look here first
		w.turnDriver(wake.Forever)
	case untilTimer != wake.Forever:
		w.jump(untilTimer)
	case s.awaitsOutside():
		w.turnDriver(wake.Forever)
	default:
		w.waitOrReportDeadlock()
	}
}

// jump moves the clock to the next timer, unless there is anything else to do.
func (w *worker) jump(untilTimer time.Duration) {
	s := w.shared
	w.turnDriver(0)
	for len(w.woken) == 0 && !s.driver.quiet() {
		w.turnDriver(0)
	}
	s.driver.clock.Look()
	if len(w.woken) == 0 && w.queued() == 0 && !s.hasWork() {
		s.driver.clock.Advance(untilTimer)
		w.woken = s.driver.clock.Expire(w.woken)
	}
}

// awaitsOutside reports whether a goroutine or another process is expected to wake a task.
func (s *Scheduler) awaitsOutside() bool {
	return s.driver.clock.Look() || s.driver.reactor != nil && s.driver.reactor.Len() > 0
}

func (w *worker) waitOrReportDeadlock() {
	s, began := w.shared, time.Now()
	w.turnDriver(deadlockAfter)
	if time.Since(began) >= deadlockAfter && !s.pool.Busy() && !s.awaitsOutside() && !s.hasWork() {
		select {
		case s.deadlocks <- struct{}{}:
		default:
		}
	}
}
