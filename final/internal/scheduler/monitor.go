package scheduler

import (
	"time"

	"github.com/edo/edo/final/internal/observe"
	"github.com/edo/edo/final/internal/task"
)

const monitorPeriod = 2 * time.Millisecond

// monitor makes up for two bets that a worker places on its next poll being short.
// It wakes nobody for the task in its LIFO slot, and nobody to take over the
// driver when it leaves. If the poll blocks instead, both would be stranded while
// other workers sleep.
//
// Like Go's sysmon, it looks at intervals, which costs the fast path nothing. It
// sleeps for as long as all the workers do.
func (s *Scheduler) monitor() {
	label(s.opts.ThreadName + "-monitor")
	lastSeen := make([]*task.Task, len(s.workers))
	for s.gate.pass() {
		time.Sleep(monitorPeriod)
		for i, w := range s.workers {
			// A task that has merely come back to the slot is moved too, harmlessly.
			t := w.lifo.Load()
			if t != nil && t == lastSeen[i] && w.lifo.CompareAndSwap(t, nil) {
				s.observer.At(nil).Queue(t, observe.Global)
				s.global.Push(t)
			}
			lastSeen[i] = t
		}
		if s.hasWork() || !s.driver.locked.Load() {
			s.notify() // a worker that finds no task parks in the driver
		}
		s.idle.WaitUntilBusy()
	}
}
