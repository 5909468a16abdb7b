// Package scheduler runs tasks on workers. Begin with the loop in worker.go.
//
// This file has what the workers share. The current-thread flavour is the same
// scheduler with one worker, behind a gate that BlockOn opens.
package scheduler

import (
	"context"
	"math/rand/v2"
	"runtime/pprof"
	"slices"
	"sync"
	"time"

	"github.com/edo/edo/final/internal/blocking"
	"github.com/edo/edo/final/internal/idle"
	"github.com/edo/edo/final/internal/observe"
	"github.com/edo/edo/final/internal/pin"
	"github.com/edo/edo/final/internal/queue"
	"github.com/edo/edo/final/internal/task"
	"github.com/edo/edo/final/internal/wake"
)

// Options are a final.Config that has been checked and filled in.
type Options struct {
	Workers, Budget, GlobalQueueInterval, EventInterval, MaxBlockingThreads int
	CurrentThread, PinWorkers, LIFOSlot, IO, Time, PausedClock              bool

	BlockingKeepAlive time.Duration
	ThreadName        string
	OnPanic           func(*task.Panic)
	Recorder          *observe.Recorder // nil unless tracing is on
}

// A Scheduler is a whole runtime: workers, driver and blocking pool.
type Scheduler struct {
	opts     Options
	outside  *task.Context
	workers  []*worker
	global   queue.Global
	sleepers *idle.Sleepers
	gate     *gate
	driver   *driver
	pool     *blocking.Pool
	observer *observe.Runtime // nil unless tracing is on
	pins     *pin.Set         // nil unless Config.PinWorkers is set

	jobs   *task.List // the blocking pool's tasks
	panics *task.Panics

	deadlocks chan struct{} // from the worker to a call of BlockOn; nil unless the clock is paused

	running  sync.WaitGroup // the workers and the monitor
	stopping sync.Once
	stopped  chan struct{}
}

// New starts a scheduler.
func New(opts Options) (*Scheduler, error) {
	s, err := assemble(opts)
	if err != nil {
		return nil, err
	}
	for _, w := range s.workers {
		if err := w.start(); err != nil {
			<-s.Shutdown()
			return nil, err
		}
	}
	if opts.Workers > 1 {
		s.running.Go(s.monitor)
	}
	return s, nil
}

// assemble makes the parts of a scheduler, and starts none of them.
func assemble(opts Options) (*Scheduler, error) {
	s := &Scheduler{
		opts:     opts,
		sleepers: idle.NewSleepers(opts.Workers),
		gate:     newGate(!opts.CurrentThread),
		panics:   task.NewPanics(opts.OnPanic),
		stopped:  make(chan struct{}),
	}
	var err error
	if s.driver, err = newDriver(opts); err != nil {
		return nil, err
	}
	s.outside = task.NewOutside(task.Services{Spawner: s, Clock: s.driver.clock, Reactor: s.driver.reactor})
	s.pool = blocking.New(blocking.Options{
		Limit:     opts.MaxBlockingThreads,
		KeepAlive: opts.BlockingKeepAlive,
		Context:   func() *task.Context { return s.newContext(s.observer.PoolThread()) },
		Label:     func() { label(opts.ThreadName + "-blocking") },
		Drained: func() {
			if opts.PausedClock {
				s.driver.Interrupt() // the clock may jump again
			}
		},
	})
	s.jobs = task.NewList(s.pool, s.panics)
	if opts.PausedClock {
		s.deadlocks = make(chan struct{})
	}
	s.watch()
	if opts.PinWorkers {
		s.pins = pin.NewSet(s, s.panics, s.observer)
	}
	for id := range opts.Workers {
		s.workers = append(s.workers, newWorker(s, id))
	}
	s.observer.Started(s)
	return s, nil
}

// Outside returns the context for callers that are not on a worker.
func (s *Scheduler) Outside() *task.Context { return s.outside }

// Pool returns the blocking pool.
func (s *Scheduler) Pool() *blocking.Pool { return s.pool }

func (s *Scheduler) newContext(observer *observe.Thread) *task.Context {
	cx := s.outside.Inside()
	cx.Observer = observer
	return cx
}

// label names the calling goroutine in profiles.
func label(name string) {
	pprof.SetGoroutineLabels(pprof.WithLabels(context.Background(), pprof.Labels("thread", name)))
}

// Spawn starts t on the workers. Each has a list of its own, to spread the locking.
func (s *Scheduler) Spawn(t *task.Task, body task.Body, from *task.Context) {
	w := s.workerOf(from.Base())
	if w == nil {
		w = s.workers[rand.N(len(s.workers))]
	}
	if s.observer != nil {
		body = task.Watch(s.observer, s.outside, t, body, from)
	}
	w.spawned.Spawn(t, body, from)
}

// SpawnBlocking starts t on the blocking pool.
func (s *Scheduler) SpawnBlocking(t *task.Task, body task.Body, from *task.Context) {
	if s.observer != nil {
		body = task.Watch(s.observer, s.outside, t, body, from)
		t.Report(s.observer.At(from.Base().Thread()), observe.Blocking)
	}
	s.jobs.Spawn(t, body, from)
}

// Schedule implements task.Scheduler: it chooses the queue for a task that was woken.
func (s *Scheduler) Schedule(t *task.Task, from *wake.Context) {
	if w := s.workerOf(from); w != nil {
		w.schedule(t)
	} else {
		t.Report(s.observer.At(from.Thread()), observe.Global)
		s.global.Push(t)
		s.notify()
	}
}

// workerOf returns the worker that owns cx, if it is one of ours.
func (s *Scheduler) workerOf(cx *wake.Context) *worker {
	if cx != nil && cx.Worker < len(s.workers) {
		if w := s.workers[cx.Worker]; &w.cx.Context == cx {
			return w
		}
	}
	return nil
}

// notify wakes a worker to search, unless one is searching already.
func (s *Scheduler) notify() {
	if s.sleepers.NeedsSearcher() {
		s.wakeSearcher()
	}
}

func (s *Scheduler) wakeSearcher() {
	if id, ok := s.sleepers.Wake(); ok {
		s.workers[id].seat.Unpark()
	}
}

// hasWork reports whether there is a task that a searcher could take. Tasks move
// from the global queue to rings with no notify, so it looks in that order.
func (s *Scheduler) hasWork() bool {
	return s.global.Len() > 0 || slices.ContainsFunc(s.workers, func(w *worker) bool { return w.ring.Len() > 0 })
}
