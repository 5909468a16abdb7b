package workstealing

import (
	future "github.com/edo/edo/chapters/01-future"
	waker "github.com/edo/edo/chapters/03-waker"
	reactor "github.com/edo/edo/chapters/04-reactor"
)

// next takes a task from w's local queue or, if that is empty, from the global
// one. When w.tick is a multiple of globalInterval it tries them in the other
// order. If both are empty it returns nil. It does not change w.tick.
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

// Schedule decides where a woken task goes.
//
//   - If from carries no worker under currentWorker, or another scheduler's, t
//     goes to the global queue, and then s.idle is notified.
//   - If not, and s.useLIFO is false, that worker requeues t.
//   - Otherwise t takes that worker's LIFO slot, and a task that was there is
//     requeued. Filling an empty slot notifies nobody.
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

// run runs t with w.cx, and after it whatever is in the LIFO slot, and so on, up
// to lifoCap tasks from the slot. A task that is in the slot after that is
// requeued, so the slot is always empty when run returns. A task whose Run
// returns true is requeued as well; it never takes the slot.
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

// work is one worker's main loop. Until the scheduler is closed, each turn adds one
// to w.tick, calls pollDriver if the tick is a multiple of
// reactor.EventInterval, and looks for a task: with next, or, if that finds
// none, with steal, if idle.beginSearch allows. With a task, it calls
// idle.endSearch and then run. With none, it calls idle.sleep, with the
// scheduler's hasWork.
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
