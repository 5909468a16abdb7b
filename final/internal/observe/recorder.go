// Package observe keeps the history of a runtime, for package trace. It knows no
// task and no scheduler: they tell it what happens.
//
// Each task has a [Record], which hears of every poll and every wake from
// task/watched.go. The scheduler reports the rest: where it puts a task, when it
// parks, and what the driver found. See [Thread].
//
// When tracing is off there are no records, and the scheduler's *Runtime and *Thread
// are nil. Each hook is then inlined to one test for nil.
package observe

import (
	"slices"
	"sync"
	"sync/atomic"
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

// Keep makes room for the given number of events, in a recorder that is not yet in use.
func (r *Recorder) Keep(events int) { r.log.room.Store(int64(events)) }

// Events returns the events that there was room for, and the number of the rest.
func (r *Recorder) Events() (events []Event, dropped uint64) { return r.log.read() }

// Runtimes returns the runtimes in order of ID.
func (r *Recorder) Runtimes() []*Runtime {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.runtimes)
}

// A Runtime is the observer of one scheduler.
type Runtime struct {
	Subject
	ID      int32     // from 1
	Threads []*Thread // the workers, and then the one that stands for everybody else

	CrossWakes atomic.Uint64

	recorder   *Recorder
	lastThread atomic.Int32

	mu        sync.Mutex
	scheduler Scheduler
	live      map[*Record]struct{}
	blocked   []Status // the latest tasks to have ended after blocking a worker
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
		r.log.started = stopwatch()
	}
	r.runtimes = append(r.runtimes, rt)
	rt.ID = int32(len(r.runtimes))
	return rt
}

func (rt *Runtime) newThread(counts *Counts) *Thread {
	return &Thread{Counts: counts, id: rt.lastThread.Add(1), runtime: rt}
}

func (rt *Runtime) outside() *Thread { return rt.Threads[rt.Workers] }

// Worker returns the observer of the given worker, or nil if rt is nil.
func (rt *Runtime) Worker(id int) *Thread {
	if rt == nil {
		return nil
	}
	return rt.Threads[id]
}

// PoolThread returns the observer of a new thread of the blocking pool, or nil if rt
// is nil. Those threads come and go, so they have no counts of their own.
func (rt *Runtime) PoolThread() *Thread {
	if rt == nil {
		return nil
	}
	return rt.newThread(rt.outside().Counts)
}

// At returns the observer for what a caller does to this runtime, or nil if rt is nil.
// The caller's own observer may be nil, or may belong to another recorder.
func (rt *Runtime) At(caller *Thread) *Thread {
	switch {
	case rt == nil:
		return nil
	case caller != nil && caller.runtime.recorder == rt.recorder:
		return caller
	}
	return rt.outside()
}
