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

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/blocking"
	"github.com/edo/edo/final/internal/clock"
	"github.com/edo/edo/final/internal/idle"
	"github.com/edo/edo/final/internal/observe"
	"github.com/edo/edo/final/internal/queue"
	"github.com/edo/edo/final/internal/reactor"
	"github.com/edo/edo/final/internal/task"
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
	idle     *idle.Set
	gate     *gate
	driver   *driver
	pool     *blocking.Pool
	observer *observe.Runtime // nil unless tracing is on

	jobs   *task.List // the blocking pool's tasks
	chores *task.List // what pinned workers are asked to do for each other
	panics *task.Panics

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
		opts:    opts,
		idle:    idle.NewSet(opts.Workers),
		gate:    newGate(!opts.CurrentThread),
		panics:  task.NewPanics(opts.OnPanic),
		stopped: make(chan struct{}),
	}
	var err error
	if s.driver, err = newDriver(opts); err != nil {
		return nil, err
	}
	s.outside = task.NewOutside(s)
	s.pool = blocking.New(blocking.Options{
		Limit:     opts.MaxBlockingThreads,
		KeepAlive: opts.BlockingKeepAlive,
		Context:   func() *task.Context { return s.observer.PoolThread(s.newContext()) },
		Label:     func() { label(opts.ThreadName + "-blocking") },
		Drained: func() {
			if opts.PausedClock {
				s.driver.Interrupt() // the clock may jump again
			}
		},
	})
	s.jobs = task.NewList(s.pool, s.panics)
	s.chores = task.NewList(s, s.panics)
	for id := range opts.Workers {
		s.workers = append(s.workers, newWorker(s, id))
	}
	s.watch()
	return s, nil
}

// Of returns the scheduler of the runtime behind cx. It panics if there is none.
func Of(cx *task.Context) *Scheduler {
	s, ok := cx.Runtime.(*Scheduler)
	if !ok {
		panic("edo: cannot spawn without a runtime, as under futuretest")
	}
	return s
}

// Outside returns the context for callers that are not on a worker.
func (s *Scheduler) Outside() *task.Context { return s.outside }

// Clock returns the time driver, or nil. See clock.Of.
func (s *Scheduler) Clock() *clock.Clock { return s.driver.clock }

// Reactor returns the I/O driver, or nil. See reactor.Of.
func (s *Scheduler) Reactor() *reactor.Reactor { return s.driver.reactor }

// Pool returns the blocking pool.
func (s *Scheduler) Pool() *blocking.Pool { return s.pool }

func (s *Scheduler) newContext() *task.Context { return s.outside.Inside(new(future.Context)) }

// label names the calling goroutine in profiles.
func label(name string) {
	pprof.SetGoroutineLabels(pprof.WithLabels(context.Background(), pprof.Labels("thread", name)))
}

// Spawn starts t on the workers. Each has a list of its own, to spread the locking.
func (s *Scheduler) Spawn(t *task.Task, body task.Body, from *task.Context) {
	w := s.workerOf(from)
	if w == nil {
		w = s.workers[rand.N(len(s.workers))]
	}
	w.spawned.Spawn(t, s.observer.Spawn(t, body, from), from)
}

// SpawnBlocking starts t on the blocking pool.
func (s *Scheduler) SpawnBlocking(t *task.Task, body task.Body, from *task.Context) {
	s.jobs.Spawn(t, s.observer.SpawnBlocking(t, body, from), from)
}

// Schedule implements task.Scheduler: it is where every wake ends up.
func (s *Scheduler) Schedule(t *task.Task, from *task.Context) {
	if home, pinned := t.Home(); pinned {
		s.observer.At(from).Queue(t, observe.Pinned)
		s.workers[home].pinned.Push(t)
		s.workers[home].parker.Unpark()
	} else if w := s.workerOf(from); w != nil {
		w.schedule(t)
	} else {
		s.observer.At(from).Queue(t, observe.Global)
		s.global.Push(t)
		s.notify()
	}
}

// workerOf returns the worker that owns cx, if it is one of ours.
func (s *Scheduler) workerOf(cx *task.Context) *worker {
	if cx != nil {
		if w, ok := cx.Worker.(*worker); ok && w.shared == s {
			return w
		}
	}
	return nil
}

// notify wakes a worker to search, unless one is searching already.
func (s *Scheduler) notify() {
	if !s.idle.NeedsSearcher() {
		return
	}
	if id, ok := s.idle.Wake(); ok {
		s.workers[id].parker.Unpark()
	}
}

// hasWork reports whether there is a task that a searcher could take. Tasks move
// from the global queue to rings with no notify, so it looks in that order.
func (s *Scheduler) hasWork() bool {
	return s.global.Len() > 0 || slices.ContainsFunc(s.workers, func(w *worker) bool { return w.ring.Len() > 0 })
}
