package sched

import (
	"runtime"
	"unsafe"
)

// A Barrier holds a thread back until its operation can happen.
type Barrier interface {
	Open() bool
	// Why ends the sentence "<waiter> ...", for a barrier that is shut.
	Why(waiter *Thread) string
}

// An Op is a kind of operation.
type Op uint8

// The kinds of operation.
const (
	Load Op = iota + 1
	Store
	Update
	Lock
	Unlock
	Park
	Signal
	Start
	Yield
)

// An Effect is what an operation did to the object that it worked on.
type Effect uint8

const (
	Looked  Effect = iota // nothing: a load, a failed swap
	Passed                // took or released a lock, as a loop that only waits may do
	Changed               // anything else
)

// Before begins an operation. It returns when it is the caller's turn and the
// barrier, if there is one, is open.
func (r *Run) Before(op Op, object unsafe.Pointer, barrier Barrier) {
	if r.over {
		r.late(barrier)
		return
	}
	repeat := op == Load && r.spin.repeats(object)
	if !repeat {
		r.Block(barrier)
	}
	const prime = 1099511628211
	r.trace = (r.trace ^ uint64(op) ^ uint64(r.running.ID)<<8) * prime
}

// Block is a point that the caller passes only when the barrier is open.
func (r *Run) Block(barrier Barrier) {
	if r.over {
		r.late(barrier)
		return
	}
	t := r.running
	if r.Story != nil && barrier != nil {
		t.site = callSite()
	}
	t.barrier = barrier
	r.choose()
	if r.running != t {
		t.suspend()
	}
	t.barrier, t.alarm = nil, nil
}

// After ends an operation. It calls describe only if the run keeps a Story.
func (r *Run) After(object unsafe.Pointer, effect Effect, describe func() string) {
	if r.over {
		return
	}
	r.Record(effect, describe)
	repeat := effect == Looked && r.spin.repeats(object)
	if r.spin.count(object, effect) {
		r.GiveWay()
	} else if repeat {
		return
	}
	r.Block(nil)
}

// Record is After without the point, for an operation that goes on to Block.
func (r *Run) Record(effect Effect, describe func() string) {
	if r.over {
		return
	}
	if r.Story != nil {
		kind := Did
		if effect == Looked {
			kind = Saw
		}
		r.tell(kind, describe())
	}
	if r.Steps++; r.Steps > r.MaxSteps {
		r.Fail(Livelock, "")
	}
}

// late replaces a point while a thread unwinds. The thread's defers may do a little
// work, but they cannot wait, because no other thread will move.
func (r *Run) late(barrier Barrier) {
	if r.lateSteps++; r.lateSteps > fullSlice || barrier != nil && !barrier.Open() {
		runtime.Goexit()
	}
}
