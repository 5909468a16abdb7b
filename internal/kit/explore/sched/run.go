// Package sched runs threads one at a time, in an order that its caller picks.
// Packages sync and atomic report their operations to it; package explore picks the order.
//
// A thread is a coroutine, and only one is ever running, so nothing here needs
// a lock. A thread alternates between plain code and operations, and may lose
// its turn at a point: just before an operation, or just after.
package sched

import (
	"sync/atomic"
	"time"
)

var current atomic.Pointer[Run]

// Current returns the run in progress, or nil outside an exploration.
func Current() *Run { return current.Load() }

// A Run is one pass through a scenario, under one schedule.
type Run struct {
	Pick     func(Point) int // returns one of the point's Ready threads
	MaxSteps int
	Story    *Story // nil unless the run is recorded, which is slow

	Threads     []*Thread
	Steps       int // operations so far
	Preemptions int
	Timeouts    int
	Switches    []Switch
	Failure     *Failure

	pool    *Pool
	running *Thread // nil when the run has ended
	points  int
	trace   uint64
	spin    spin
	now     time.Duration

	over      bool // the threads that are left are being unwound
	lateSteps int  // operations by the thread that is being unwound
}

// A Point is a moment at which the running thread may change.
type Point struct {
	Index   int
	Running int
	Ready   Set    // who may move; if Running is in the set, picking another is a preemption
	Trace   uint64 // a hash of who has done what
}

// A Switch gives the turn to another thread at the point with the given index.
type Switch struct{ Point, Thread int }

// A Set holds threads by ID, one bit each.
type Set uint64

const maxThreads = 64

// Has reports whether the thread is in the set.
func (s Set) Has(id int) bool { return s&(1<<id) != 0 }

// Execute runs main as thread 0 until it returns or the run fails, and then
// unwinds the threads that are left.
func (r *Run) Execute(pool *Pool, name string, main func()) {
	if !current.CompareAndSwap(nil, r) {
		panic("explore: another exploration is still running")
	}
	defer current.Store(nil)

	r.pool = pool
	r.running = r.Go(name, main)
	for r.running != nil {
		t := r.running
		t.resume()
		if t.done {
			if t.ID == 0 {
				r.tellPrints()
				break
			}
			r.choose()
		}
	}
	r.over = true
	// Last started, first unwound: the scenario's own defers run after all else.
	for i := len(r.Threads) - 1; i >= 0; i-- {
		r.running, r.lateSteps = r.Threads[i], 0
		r.running.unwind()
	}
}

// Running returns the thread whose turn it is.
func (r *Run) Running() *Thread { return r.running }

// choose passes the turn on, or ends the run if nobody can take it.
func (r *Run) choose() {
	r.tellPrints()
	ready := r.ready()
	for ready == 0 {
		if !r.rest() && !r.expire() {
			r.End(Deadlock, "")
			return
		}
		ready = r.ready()
	}
	from := r.running.ID
	to := r.Pick(Point{r.points, from, ready, r.trace})
	if r.Failure != nil {
		return
	}
	if to != from {
		if ready.Has(from) {
			r.Preemptions++
			r.tell(Preempted, "")
		}
		r.Switches = append(r.Switches, Switch{r.points, to})
		r.running = r.Threads[to]
		r.spin = spin{}
		for _, t := range r.Threads {
			t.behind &^= 1 << to
		}
	}
	r.points++
}

// ready returns the threads that can move and have not given way to one that can.
func (r *Run) ready() Set {
	var able, ready Set
	for _, t := range r.Threads {
		if t.able() {
			able |= 1 << t.ID
		}
	}
	for _, t := range r.Threads {
		if t.behind&able == 0 {
			ready |= 1 << t.ID
		}
	}
	return ready & able
}
