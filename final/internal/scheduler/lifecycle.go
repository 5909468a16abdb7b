package scheduler

import (
	"fmt"

	"github.com/edo/edo/final/dump"
	"github.com/edo/edo/final/internal/coroutine"
	"github.com/edo/edo/final/internal/idle"
	"github.com/edo/edo/final/internal/queue"
	"github.com/edo/edo/final/internal/task"
	"github.com/edo/edo/final/internal/thread"
	"github.com/edo/edo/final/internal/wake"
)

func newWorker(s *Scheduler, id int) *worker {
	w := &worker{
		id:          id,
		shared:      s,
		ring:        queue.NewRing[task.Task](ringSize),
		seat:        idle.NewSeat(s.driver),
		cx:          s.newContext(s.observer.Worker(id)),
		observer:    s.observer.Worker(id),
		untilGlobal: s.opts.GlobalQueueInterval,
		untilEvents: s.opts.EventInterval,
	}
	w.cx.Worker, w.cx.Spares = id, new(coroutine.Spares)
	var wakes task.Scheduler = s
	if s.pins != nil {
		wakes, w.pinned = s.pins, s.pins.Add(w.cx, w.seat.Unpark)
	}
	w.spawned = s.jobs.Sibling(wakes)
	return w
}

func (w *worker) name() string { return fmt.Sprintf("%s-%d", w.shared.opts.ThreadName, w.id) }

func (w *worker) start() error {
	s := w.shared
	s.running.Add(1)
	if w.pinned == nil {
		go w.main()
		return nil
	}
	if err := w.pinned.Start(w.name(), w.main); err != nil {
		s.running.Done()
		return fmt.Errorf("Config.PinWorkers: %w", err)
	}
	return nil
}

// main runs the loop, and starts it again if a task calls runtime.Goexit.
func (w *worker) main() {
	returned := false
	defer func() {
		switch p := recover(); {
		case p != nil:
			panic(p) // from Config.OnPanic, or a bug of ours: tasks' panics stop in Run
		case returned:
			w.shared.running.Done()
		case w.pinned == nil:
			go w.main()
		default:
			// This thread would die with its goroutine, and the coroutines that are
			// bound to it could never run again. So the Goexit is kept waiting.
			w.main()
		}
	}()
	label(w.name())
	thread.AsTask(w.loop)
	w.cx.Spares.Close()
	returned = true
}

// BlockOn spawns t and waits until it completes. At a deadlock it aborts t, and returns
// the dump from just before that.
func (s *Scheduler) BlockOn(t *task.Task, body task.Body) (deadlock *dump.Snapshot) {
	done := make(chan struct{})
	t.Join(wake.NewRelay(func(*wake.Context) {
		s.gate.hold(-1) // by the worker itself, so that it polls nothing more
		close(done)
	}))
	s.Spawn(t, body, nil)
	s.gate.hold(1) // only now, or a paused clock might see no work and jump
	select {
	case <-done:
	case <-s.deadlocks:
		deadlock = new(s.Dump())
		t.Abort()
		<-done
	}
	return deadlock
}

// Shutdown begins to stop the runtime, and returns a channel that is closed when
// it has stopped.
func (s *Scheduler) Shutdown() <-chan struct{} {
	s.stopping.Do(func() { go thread.AsJob(s.shutdown) })
	return s.stopped
}

// shutdown aborts every task, and lets the workers drop them in the usual way.
func (s *Scheduler) shutdown() {
	defer close(s.stopped)

	live := s.jobs.Close()
	for _, w := range s.workers {
		live = append(live, w.spawned.Close()...)
	}
	for _, t := range live {
		t.Abort()
	}
	s.pool.Close()

	s.gate.hold(1)
	for _, w := range s.workers {
		w.spawned.Wait()
	}
	if s.pins != nil {
		s.pins.Close()
	}

	s.gate.shutForever()
	for _, w := range s.workers {
		w.seat.Unpark()
	}
	s.running.Wait()
	if s.driver.reactor != nil {
		s.driver.reactor.Close()
	}

	s.jobs.Wait()
	s.pool.Wait()
	s.panics.Flush()
	s.observer.Stopped()
}
