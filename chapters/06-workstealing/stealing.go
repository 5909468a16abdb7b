package workstealing

import (
	"math/rand/v2"
	"slices"

	future "github.com/edo/edo/chapters/01-future"
	waker "github.com/edo/edo/chapters/03-waker"
)

const (
	// globalInterval is how often, in ticks, a busy worker serves the global queue.
	globalInterval = 31
	// lifoCap is how many tasks may run from the LIFO slot in a row.
	lifoCap = 3
)

// Stealing is a waker.Scheduler in which each worker has a queue of its own.
type Stealing struct {
	*crew
	workers []*worker
	global  lockedQueue // for tasks woken from outside the workers
	idle    idlers
	useLIFO bool
}

// A worker is one thread of a Stealing scheduler. Other threads may steal from
// its local queue, and use nothing else of it.
type worker struct {
	scheduler *Stealing
	local     localQueue
	lifo      *waker.Task // the task to run next, or nil
	tick      int         // turns of the work loop
	random    *rand.Rand
	sleeper   *sleeper
	cx        *future.Context // for its polls; carries this worker under currentWorker
}

// currentWorker is how a wake finds the worker that it was made on.
var currentWorker future.Key[*worker]

// requeue puts t at the back of w's local queue, where it can be stolen, and
// tells the idle workers.
func (w *worker) requeue(t *waker.Task) {
	w.local.push(t)
	w.scheduler.idle.notify()
}

// Config sets up a Stealing scheduler.
type Config struct {
	Workers int
	Driver  waker.Parker // one idle worker at a time sleeps on it
	NoLIFO  bool         // turns the LIFO slot off
}

// NewStealing starts the second sitting's scheduler: a locked queue for each
// worker, and a sleeper woken for every task.
func NewStealing(config Config) *Stealing {
	return assemble(config, new(sleepers), func(*Stealing) localQueue { return new(lockedQueue) }).start()
}

// NewLockFree starts the third sitting's scheduler: a ring for each worker, and
// no sleeper woken while another worker is searching.
func NewLockFree(config Config) *Stealing {
	idle := &searchers{workers: int32(config.Workers)}
	return assemble(config, idle, func(s *Stealing) localQueue { return newRing(ringSize, &s.global) }).start()
}

func assemble(config Config, idle idlers, newQueue func(*Stealing) localQueue) *Stealing {
	s := &Stealing{crew: newCrew(config.Workers, config.Driver), idle: idle, useLIFO: !config.NoLIFO}
	for i, member := range s.members {
		w := &worker{
			scheduler: s,
			local:     newQueue(s),
			random:    rand.New(rand.NewPCG(uint64(i), 0)), // seeded, so that a test can replay a run
			sleeper:   member,
		}
		w.cx = currentWorker.With(workerContext(i), w)
		s.workers = append(s.workers, w)
	}
	return s
}

func (s *Stealing) start() *Stealing {
	for _, w := range s.workers {
		s.running.Go(w.work)
	}
	return s
}

// hasWork reports whether any queue holds a task.
func (s *Stealing) hasWork() bool {
	return s.global.len() > 0 || slices.ContainsFunc(s.workers, func(w *worker) bool { return w.local.len() > 0 })
}
