package observe

import "sync/atomic"

// Counts keep growing when the log is full.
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
	polled  *Record // that of the task that is being polled
	latest  uint64  // the task for which this thread acts; 0 in the driver
	finding Cause   // what the driver is waking a task for
}

func (th *Thread) emit(e Event) {
	th.Counts.Events[e.Kind].Add(1)
	e.Runtime, e.Thread = th.runtime.ID, th.id
	th.runtime.recorder.log.add(e)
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

// Found reports that the driver is about to wake a task, whose record may be nil,
// for a socket that is ready or else for a timer.
func (th *Thread) Found(r *Record, ready bool) {
	e, cause := Event{Kind: Timer}, ByTimer
	if ready {
		e.Kind, cause = Readiness, ByReadiness
	}
	th.latest, th.finding = 0, cause
	if r != nil && r.runtime.recorder == th.runtime.recorder {
		e.Task = r.label.ID
	}
	th.emit(e)
}
