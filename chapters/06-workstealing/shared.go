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

// Schedule puts t at the back of the queue, and then notifies a sleeper.
//
//edo:step 6.3
func (s *Shared) Schedule(t *waker.Task, from *future.Context) {
	s.queue.push(t)
	s.idle.notify()
}

// work is one worker's main loop. Until s.closed is set, which it checks before
// each task and each sleep, it takes a task, runs it with cx, and queues it
// again if Run says so, with or without a notify. With no task to take it calls
// s.idle.sleep, whose hasWork must look at the queue on each call, and take
// nothing out. While it stays busy, it calls s.pollDriver once every
// reactor.EventInterval tasks.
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
