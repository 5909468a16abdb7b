package task

import (
	"runtime"
	"sync/atomic"
)

// State is the one word through which wakers, workers and the join handle agree
// on a task. Each transition writes it at most once, and tells its caller what to
// do next.
//
// Exactly one caller is told to enqueue the task for each time it is polled. So
// a task is in at most one queue and on at most one worker, wakes merge, and a
// wake during a poll is kept.
//
// A waker does the same for a task that is queued as for one that is running, so
// no bit tells those apart. The zero State is a new task, on its way to a queue.
type State struct{ bits atomic.Uint32 }

const (
	idle     = 1 << iota // in no queue and on no worker: the next wake must enqueue it
	notified             // woken while it was not idle
	complete             // the result is stored; it is never idle again
	canceled             // the next worker to take it drops it instead
	detached             // the handle has taken the result, or never will
	held                 // a dump is looking at its future
)

// Wake records a wake, and reports whether the caller must enqueue the task.
func (s *State) Wake() (enqueue bool) {
	for {
		old := s.bits.Load()
		next := old | notified
		if old&idle != 0 {
			next = old &^ idle
		}
		if s.bits.CompareAndSwap(old, next) {
			return old&idle != 0
		}
	}
}

// Cancel is a Wake that also asks for the task to be dropped.
func (s *State) Cancel() (enqueue bool) {
	s.bits.Or(canceled)
	return s.Wake()
}

// Start begins a poll, which answers every wake so far. Only the worker that
// dequeued the task may call it. Usually there is nothing to write.
func (s *State) Start() (cancel bool) {
	return s.bits.Load()&(notified|canceled|held) != 0 && s.startSlowly()
}

func (s *State) startSlowly() (cancel bool) {
	for s.bits.Load()&held != 0 { // it is not idle, so it cannot be held again
		runtime.Gosched()
	}
	return s.bits.And(^uint32(notified))&canceled != 0
}

// Hold keeps an idle task from being started until Release, and reports whether it was
// idle. A wake queues the task as usual, and it is the worker that waits. So tasks keep
// their order, and a paused clock sees that there is work to do.
func (s *State) Hold() (wasIdle bool) {
	for old := s.bits.Load(); old&idle != 0; old = s.bits.Load() {
		if old&held == 0 && s.bits.CompareAndSwap(old, old|held) {
			return true
		}
		runtime.Gosched() // another dump has it
	}
	return false
}

// Release ends a Hold.
func (s *State) Release() { s.bits.And(^uint32(held)) }

// Stop ends a poll that returned Pending, and reports whether the task was woken
// meanwhile, in which case the caller must enqueue it.
func (s *State) Stop() (enqueue bool) {
	for {
		old := s.bits.Load()
		if old&notified != 0 || s.bits.CompareAndSwap(old, old|idle) {
			return old&notified != 0
		}
	}
}

// Complete ends the last poll and publishes the result. Whichever of Complete
// and Detach comes second is told that it must deal with the result.
func (s *State) Complete() (ownsResult bool) {
	return s.bits.Or(complete)&detached != 0
}

// Detach ends the handle's interest. See Complete.
func (s *State) Detach() (ownsResult bool) {
	return s.bits.Or(detached)&(complete|detached) == complete
}

// IsComplete reports whether Complete has been called.
func (s *State) IsComplete() bool { return s.bits.Load()&complete != 0 }

// IsDetached reports whether Detach has been called.
func (s *State) IsDetached() bool { return s.bits.Load()&detached != 0 }
