package observe

import (
	"sync/atomic"

	"github.com/edo/edo/final/internal/task"
)

// Counts go on when the log is full.
type Counts struct {
	Events [Kinds]atomic.Uint64
	Busy   atomic.Int64 // nanoseconds, in polls that have ended
}

// A Thread is the observer of one worker or one thread of the blocking pool. A runtime
// has one more that all other goroutines share, and that polls nothing.
type Thread struct {
	Counts  *Counts
	Polling atomic.Uint64 // the task that is being polled, or 0

	id      int32 // from 1
	runtime *Runtime
	latest  uint64 // the task in whose name this thread acts; 0 in the driver
	finding Cause  // what the driver is waking a task for
}

func (th *Thread) emit(e Event) {
	th.Counts.Events[e.Kind].Add(1)
	e.Runtime, e.Thread = th.runtime.ID, th.id
	th.runtime.recorder.log.add(e)
}

// Queue reports that t is about to be put in a queue. A LIFO slot or a ring is
// this thread's own. The record knows where t was, and so whether this is a steal,
// an overflow or the like.
func (th *Thread) Queue(t *task.Task, q Queue) {
	if th != nil {
		th.queue(t, q)
	}
}

func (th *Thread) queue(t *task.Task, q Queue) {
	r, ok := t.Body().(*Record)
	if !ok {
		return // a chore of the runtime's own
	}
	to := Place{Queue: q}
	switch q {
	case LIFO, Ring:
		to.Worker = int16(th.id - 1)
	case Pinned:
		home, _ := t.Home()
		to.Worker = int16(home)
	}
	r.queued(th, to)
}

func kindOfMove(from, to Place) Kind {
	switch {
	case from.Queue == Ring && to.Queue == Ring:
		return Steal
	case from.Queue == Ring:
		return Overflow
	case from.Queue == Global:
		return Refill
	case from.Queue == LIFO && to.Queue == Global:
		return Rescue
	}
	return Enqueue
}

// Note reports a Park or an Unpark.
func (th *Thread) Note(kind Kind) {
	if th != nil {
		th.emit(Event{Kind: kind})
	}
}

// Found reports that the driver is about to call waker, for a socket that is ready
// or else for a timer.
func (th *Thread) Found(waker *task.Task, ready bool) {
	if th != nil {
		th.found(waker, ready)
	}
}

func (th *Thread) found(waker *task.Task, ready bool) {
	e, cause := Event{Kind: Timer}, ByTimer
	if ready {
		e.Kind, cause = Readiness, ByReadiness
	}
	th.latest, th.finding = 0, cause
	if w, ok := waker.Body().(*wakerOf); ok && w.runtime.recorder == th.runtime.recorder {
		e.Task = w.label.ID
	}
	th.emit(e)
}
