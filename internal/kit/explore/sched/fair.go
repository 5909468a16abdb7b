package sched

import "unsafe"

// A loop that waits for another thread would run for ever once no preemptions are
// left. So a thread that seems to spin lets the others go first, as it would when a
// real time slice ended, and this does not count as a preemption. That is a schedule
// like any other: a wrong guess cannot make correct code fail.
const (
	idleSlice = 64   // operations in a row that change nothing
	fullSlice = 1000 // operations of any kind
	// After this many reads of an object with nothing else done, one more read shows
	// nothing new, and a switch next to that read would repeat an earlier schedule.
	freshLooks = 3
)

// spin watches the running thread's turn.
type spin struct {
	steps, idle int
	looks       [8]struct {
		object unsafe.Pointer
		times  int
	}
}

func (s *spin) repeats(object unsafe.Pointer) bool {
	if s.idle < freshLooks {
		return false
	}
	for _, look := range &s.looks {
		if look.object == object {
			return look.times >= freshLooks
		}
	}
	return false
}

// count adds an operation, and reports whether the turn has gone on too long.
func (s *spin) count(object unsafe.Pointer, effect Effect) bool {
	s.steps++
	s.idle++
	if effect == Changed {
		s.idle = 0
	}
	if effect != Looked {
		if s.looks[0].object != nil {
			clear(s.looks[:])
		}
	} else {
		for i := range s.looks {
			if look := &s.looks[i]; look.object == object || look.object == nil {
				look.object = object
				look.times++
				break
			}
		}
	}
	return s.idle >= idleSlice || s.steps >= fullSlice
}

// A Contended barrier is one that opens and shuts again, as a lock does.
type Contended interface {
	Barrier
	Contended() bool
}

// GiveWay puts the running thread behind all that can move. It also goes behind
// those that wait for a lock, because a loop that keeps taking that lock could starve them.
func (r *Run) GiveWay() {
	me := r.running
	for _, t := range r.Threads {
		if t != me && (t.able() || t.wantsLock()) {
			me.behind |= 1 << t.ID
		}
	}
	r.spin.steps, r.spin.idle = 0, min(r.spin.idle, freshLooks)
}
