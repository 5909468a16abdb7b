package workstealing

import (
	future "github.com/edo/edo/chapters/01-future"
	waker "github.com/edo/edo/chapters/03-waker"
	reactor "github.com/edo/edo/chapters/04-reactor"
)

// Shared is a waker.Scheduler whose workers all take from one queue.
type Shared struct {
	*crew
	queue lockedQueue
	idle  sleepers
}

// Schedule gives t a turn after the tasks that are queued already, and does not
// leave it stranded. Any thread may call it.
//
//edo:step 6.3
func (s *Shared) Schedule(t *waker.Task, from *future.Context) {
	s.queue.push(t)
	s.idle.notify()
}

// work is the main loop of the worker w, whose polls get cx.
//
//   - Tasks run in the order of the queue. One that is woken during its own poll
//     gets another turn, after the others.
//   - With nothing to run, the worker sleeps. No task is lost or stranded.
//   - While it stays busy, it polls the driver once every reactor.EventInterval
//     tasks.
//   - Once s.closed is set, it starts no task and no sleep, and returns.
//
//edo:step 6.3
func (s *Shared) work(w *sleeper, cx *future.Context) {
	hasWork := func() bool { return s.queue.len() > 0 }
	for tick := 1; !s.closed.Load(); tick++ {
		if tick%reactor.EventInterval == 0 {
			s.pollDriver()
		}
		if t := s.queue.pop(); t == nil {
			s.idle.sleep(w, hasWork)
		} else if again := t.Run(cx); again {
			s.Schedule(t, nil)
		}
	}
}
