package scheduler

import (
	"time"

	"github.com/edo/edo/final/internal/observe"
	"github.com/edo/edo/final/internal/task"
)

const monitorPeriod = 2 * time.Millisecond

// monitor corrects two bets that a worker makes, both that its next poll will be
// short. It wakes nobody for the task in its LIFO slot, and nobody to take over the
// driver when it leaves. If the poll blocks instead, that task and the driver would
// wait for it while other workers sleep.
//
// Like Go's sysmon, it looks at intervals, which costs the fast path nothing. It
// sleeps for as long as all the workers do.
func (s *Scheduler) monitor() {
	label(s.opts.ThreadName + "-monitor")
	lastSeen := make([]*task.Task, len(s.workers))
	for s.gate.pass(nil) {
		time.Sleep(monitorPeriod)
		for i, w := range s.workers {
			// A task that has only come back to the slot is moved too, harmlessly.
			t := w.lifo.Load()
			if t != nil && t == lastSeen[i] && w.lifo.CompareAndSwap(t, nil) {
				t.Report(s.observer.At(nil), observe.Global)
				s.global.Push(t)
			}
			lastSeen[i] = t
		}
		if s.hasWork() || !s.driver.locked.Load() {
			s.notify() // a worker that finds no task parks in the driver
		}
		s.sleepers.WaitUntilBusy()
	}
}
