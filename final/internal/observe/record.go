package observe

import (
	"sync"
	"time"

	"github.com/edo/edo/final/internal/thread"
)

// A Record is the history of one task.
type Record struct {
	runtime *Runtime
	label   *Label

	mu     sync.Mutex // wakers and the console come from other goroutines
	status Status
	since  time.Duration // when status.State began
	place  Place
}

// A Namer is a body or a future that can tell the name of its task.
type Namer interface{ Label() Label }

// NewRecord reports that a task has been spawned, by the given caller if that is known.
func (rt *Runtime) NewRecord(label Label, caller *Thread) *Record {
	site := spawnSite()
	label.ID, label.Runtime, label.Site = rt.recorder.lastID.Add(1), rt.ID, site.line
	if label.Name == "" {
		label.Name = site.function
	}

	r := &Record{runtime: rt, label: &label, since: rt.recorder.log.now()}
	th := rt.At(caller)
	r.status = Status{Label: r.label, Parent: th.latest, State: Queued}
	th.emit(Event{Kind: Spawn, Task: label.ID, By: th.latest, Label: r.label})

	rt.mu.Lock()
	defer rt.mu.Unlock()
	rt.live[r] = struct{}{}
	return r
}

// ID returns the task's number.
func (r *Record) ID() uint64 { return r.label.ID }

// enter changes the state. The caller holds mu.
func (r *Record) enter(state State) (spent time.Duration) {
	now := r.runtime.recorder.log.now()
	spent = now - r.since
	r.status.spend(spent)
	r.status.State, r.since = state, now
	return spent
}

// Queued reports that th is about to put the task in a queue. A LIFO slot or a ring is
// th's own, and a pinned queue is that of the worker called home. The record knows where
// the task was, and so whether this is a steal, an overflow or another kind of move.
func (r *Record) Queued(th *Thread, q Queue, home int) {
	to := Place{Queue: q}
	switch q {
	case LIFO, Ring:
		to.Worker = int16(th.id - 1)
	case Pinned:
		to.Worker = int16(home)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	from := r.place
	if r.place = to; r.status.State != Queued {
		r.enter(Queued)
	}
	r.status.Job = to.Queue == Blocking
	th.emit(Event{Kind: kindOfMove(from, to), Task: r.label.ID, From: from, To: to})
}

// BeginPoll reports that th is about to poll the task.
func (r *Record) BeginPoll(th *Thread, budget int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	th.latest, th.polled = r.label.ID, r
	th.Polling.Store(r.label.ID)
	if r.place.Queue == LIFO {
		th.emit(Event{Kind: LIFOHit, Task: r.label.ID})
	}
	th.emit(Event{Kind: PollBegin, Task: r.label.ID, From: r.place, Budget: budget})
	r.enter(Running)
	r.place = Place{}
	r.status.Polls++
	r.status.Spans, r.status.woken, r.status.forced = r.status.Spans[:0], false, false
}

// EndPoll reports how the poll ended, and how much of the budget is left.
func (r *Record) EndPoll(th *Thread, outcome Outcome, waits Waits, budget int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	th.Counts.Busy.Add(int64(r.enter(Idle)))
	th.Polling.Store(0)
	th.polled = nil
	r.status.Waits = waits
	if r.status.forced && outcome == Pending {
		r.status.ForcedYields++
		th.emit(Event{Kind: ForcedYield, Task: r.label.ID})
	}
	th.emit(Event{Kind: PollEnd, Task: r.label.ID, Outcome: outcome, Waits: waits, Budget: budget})
	if outcome != Pending {
		r.end(th, outcome)
	}
}

// end removes the task from the live ones. The caller holds mu.
func (r *Record) end(th *Thread, outcome Outcome) {
	r.enter(Ended)
	th.emit(Event{Kind: Done, Task: r.label.ID, Outcome: outcome, From: r.place})
	r.runtime.retire(r)
}

// Dropped reports that the task's future is about to be dropped.
func (r *Record) Dropped(caller *Thread) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.status.State == Ended { // it panicked
		return
	}
	th := r.runtime.At(caller)
	if th.Polling.Load() == 0 && th != r.runtime.outside() { // it was dequeued, not refused at its spawn
		th.latest = r.label.ID
	}
	r.end(th, Canceled)
}

// A Caller is what is known of whoever calls a waker.
type Caller struct {
	Thread      *Thread // nil unless it is traced
	Bare        bool    // it gave no context
	Foreign     bool    // it is on another runtime
	OutOfBudget bool
}

// Woken reports that the task is about to be woken.
func (r *Record) Woken(by Caller) {
	r.mu.Lock()
	defer r.mu.Unlock()
	s := &r.status
	if s.State == Ended {
		return
	}
	th := r.runtime.At(by.Thread)
	e := Event{Kind: Wake, Task: r.label.ID}
	switch {
	case th.latest == r.label.ID && s.State == Running:
		e.Cause = BySelf
	case th.latest != 0:
		e.Cause, e.By = ByTask, th.latest
	case by.Bare && s.State == Running && thread.InTask():
		e.Cause = BySelf // a bare Wake does not say who calls it, but this is the likely one
	default:
		e.Cause = th.finding // which is ByOutside for any thread but a worker
	}
	if by.Foreign {
		e.Cross = true
		r.runtime.CrossWakes.Add(1)
	}
	th.emit(e)

	s.Wakes++
	s.woken, s.Cause, s.WokenBy = true, e.Cause, e.By
	if e.Cause == BySelf && by.OutOfBudget {
		s.forced = true
	} else if e.Cause == BySelf {
		s.SelfWakes++
	}
}
