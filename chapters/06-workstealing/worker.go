package workstealing

import (
	future "github.com/edo/edo/chapters/01-future"
	waker "github.com/edo/edo/chapters/03-waker"
	reactor "github.com/edo/edo/chapters/04-reactor"
)

// next takes a task from w's local queue or from the global one, and returns nil
// only if both are empty. It is called once a tick, and leaves w.tick alone.
//
// Neither queue starves, but the global queue's lock is expensive: while both have
// tasks, it gets just one turn in any globalInterval ticks in a row.
//
//edo:step 6.6
func (w *worker) next() *waker.Task {
	first, second := w.local, localQueue(&w.scheduler.global)
	if w.tick%globalInterval == 0 {
		first, second = second, first
	}
	if t := first.pop(); t != nil {
		return t
	}
	return second.pop()
}

// Schedule finds a place for t. Any thread may call it: from is the Context of the
// poll that woke t, or nil.
//
// A task that is woken on one of s's workers stays with that worker, and any other
// goes to the global queue. If s.useLIFO is set, the task that a worker woke last
// is the one in its LIFO slot. No task is lost. One sleeper is notified for each
// task that it could come and take, and for no other.
//
//edo:step 6.7
func (s *Stealing) Schedule(t *waker.Task, from *future.Context) {
	w, ok := currentWorker.From(from)
	if !ok || w.scheduler != s {
		s.global.push(t)
		s.idle.notify()
		return
	}
	if s.useLIFO {
		t, w.lifo = w.lifo, t
	}
	if t != nil {
		w.requeue(t)
	}
}

// run gives t a turn, with w.cx. A task that a turn leaves in the LIFO slot has
// the very next turn, up to lifoCap such tasks in one call. A task that was woken
// during its own poll has had its turn, and waits behind the local queue.
//
// When run returns, every task that still needs a turn is where a thief can take
// it, and one sleeper has been notified for each.
//
//edo:step 6.8
func (w *worker) run(t *waker.Task) {
	for fromSlot := 0; t != nil; fromSlot++ {
		if fromSlot > lifoCap {
			w.requeue(t)
			return
		}
		if again := t.Run(w.cx); again {
			w.requeue(t)
		}
		t, w.lifo = w.lifo, nil
	}
}

// work is one worker's main loop. Once the scheduler is closed, it takes no more
// tasks from any queue, and returns. Until then:
//
//   - The worker steals only when it has no other way to get a task, and sleeps
//     only when it cannot steal one. No task is lost or stranded.
//   - It keeps the rules of idlers, as w.sleeper.
//   - While it stays busy, w.tick goes up by one for each task that it takes from
//     a queue, and it polls the driver once every reactor.EventInterval ticks.
//
//edo:step 6.9
func (w *worker) work() {
	s := w.scheduler
	for !s.closed.Load() {
		w.tick++
		if w.tick%reactor.EventInterval == 0 {
			s.pollDriver()
		}
		t := w.next()
		if t == nil && s.idle.beginSearch(w.sleeper) {
			t = w.steal()
		}
		if t == nil {
			s.idle.sleep(w.sleeper, s.hasWork)
			continue
		}
		s.idle.endSearch(w.sleeper)
		w.run(t)
	}
}
