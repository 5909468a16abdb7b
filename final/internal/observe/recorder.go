// Package observe watches a runtime, for package trace.
//
// A watched task has its body and its waker wrapped by a [Record], which so sees
// every poll and every wake. What is left for the scheduler to report is where it
// puts a task, when it parks, and what the driver found: see [Thread].
//
// When tracing is off nothing is wrapped, and the scheduler's *Runtime and *Thread
// are nil. Each hook is then inlined to one test for nil.
package observe

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/edo/edo/final/internal/task"
)

// A Recorder watches any number of runtimes. The zero Recorder keeps no events.
type Recorder struct {
	log    log
	lastID atomic.Uint64 // of tasks and spans

	mu       sync.Mutex
	runtimes []*Runtime
}

// A Seal puts a Recorder in a public type without adding to that type's API.
type Seal struct{ recorder Recorder }

func (s *Seal) unseal() *Recorder { return &s.recorder }

// Of returns the Recorder of a type that embeds a Seal.
func Of(s interface{ unseal() *Recorder }) *Recorder { return s.unseal() }

// Keep makes room for so many events, in a recorder that is not yet in use.
func (r *Recorder) Keep(events int) { r.log.room.Store(int64(events)) }

// Events returns the events that there was room for, and the number of the rest.
func (r *Recorder) Events() (events []Event, dropped uint64) { return r.log.read() }

// Runtimes returns the runtimes in order of ID.
func (r *Recorder) Runtimes() []*Runtime {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.runtimes)
}

// A Subject is what a runtime tells of itself.
type Subject struct {
	Name                      string
	Workers, RingSize, Budget int
	Identity                  any           // the Runtime field of its contexts
	Depths                    func() Depths // safe from any goroutine
}

// Depths says how much is waiting at one moment.
type Depths struct {
	Workers       []int
	Global        int
	Threads, Jobs int // of the blocking pool
}

// A Runtime is the observer of one scheduler.
type Runtime struct {
	Subject
	ID      int32     // from 1
	Threads []*Thread // the workers, and then the one that stands for everybody else

	CrossWakes atomic.Uint64

	recorder   *Recorder
	lastThread atomic.Int32

	mu      sync.Mutex
	live    map[*Record]struct{}
	blocked []Status // the latest tasks to have ended after blocking a worker
}

// Watch returns the observer for a new runtime, or nil if r is.
func (r *Recorder) Watch(subject Subject) *Runtime {
	if r == nil {
		return nil
	}
	rt := &Runtime{Subject: subject, recorder: r, live: map[*Record]struct{}{}}
	for range subject.Workers + 1 {
		rt.Threads = append(rt.Threads, rt.newThread(new(Counts)))
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.runtimes) == 0 {
		r.log.started = time.Now()
	}
	r.runtimes = append(r.runtimes, rt)
	rt.ID = int32(len(r.runtimes))
	return rt
}

func (rt *Runtime) newThread(counts *Counts) *Thread {
	return &Thread{Counts: counts, id: rt.lastThread.Add(1), runtime: rt}
}

func (rt *Runtime) outside() *Thread { return rt.Threads[rt.Workers] }

// Worker makes cx the context of the given worker, and returns that one's observer.
func (rt *Runtime) Worker(cx *task.Context, id int) *Thread {
	if rt == nil {
		return nil
	}
	cx.Probe = rt.Threads[id]
	return rt.Threads[id]
}

// PoolThread makes cx the context of a new thread of the blocking pool. Those come
// and go, so they have no counts of their own.
func (rt *Runtime) PoolThread(cx *task.Context) *task.Context {
	if rt != nil {
		cx.Probe = rt.newThread(rt.outside().Counts)
	}
	return cx
}

// At returns the observer for what the owner of cx, which may be nil, does to this
// runtime.
func (rt *Runtime) At(cx *task.Context) *Thread {
	if rt == nil {
		return nil
	}
	return rt.at(cx)
}

func (rt *Runtime) at(cx *task.Context) *Thread {
	if cx != nil {
		if th, ok := cx.Probe.(*Thread); ok && th.runtime.recorder == rt.recorder {
			return th
		}
	}
	return rt.outside()
}

// Spawn returns the body that t, a new task for the workers, should start on.
func (rt *Runtime) Spawn(t *task.Task, body task.Body, from *task.Context) task.Body {
	if rt == nil {
		return body
	}
	return rt.spawn(t, body, from)
}

// SpawnBlocking is Spawn for a job, which has only one queue to go to.
func (rt *Runtime) SpawnBlocking(t *task.Task, body task.Body, from *task.Context) task.Body {
	if rt == nil {
		return body
	}
	r := rt.spawn(t, body, from)
	r.queued(rt.at(from), Place{Queue: Blocking})
	return r
}
