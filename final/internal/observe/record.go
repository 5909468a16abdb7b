package observe

import (
	"sync"
	"time"

	"github.com/edo/edo/final/internal/task"
	"github.com/edo/edo/final/internal/thread"
)

// A Record stands between a watched task and its body, and keeps its history.
type Record struct {
	runtime *Runtime
	label   *Label
	task    *task.Task
	body    task.Body
	waker   *task.Task // what the body is given in place of task

	mu     sync.Mutex // wakers and the console come from other goroutines
	status Status
	since  time.Duration // when status.State began
	place  Place
}

// A Namer is a body or a future that can tell the name of its task.
type Namer interface{ Label() Label }

func (rt *Runtime) spawn(t *task.Task, body task.Body, from *task.Context) *Record {
	var label Label
	if namer, ok := body.(Namer); ok {
		label = namer.Label()
	}
	site := spawnSite()
	label.ID, label.Runtime, label.Site = rt.recorder.lastID.Add(1), rt.ID, site.line
	if label.Name == "" {
		label.Name = site.function
	}

	r := &Record{runtime: rt, label: &label, task: t, body: body, since: rt.recorder.log.now()}
	r.waker = task.RelayTo((*wakerOf)(r))
	th := rt.at(from)
	r.status = Status{Label: r.label, Parent: th.latest, State: Queued}
	th.emit(Event{Kind: Spawn, Task: label.ID, By: th.latest, Label: r.label})

	rt.mu.Lock()
	defer rt.mu.Unlock()
	rt.live[r] = struct{}{}
	return r
}

// enter changes the state. The caller holds mu.
func (r *Record) enter(state State) (spent time.Duration) {
	now := r.runtime.recorder.log.now()
	spent = now - r.since
	r.status.spend(spent)
	r.status.State, r.since = state, now
	return spent
}

func (r *Record) queued(th *Thread, to Place) {
	r.mu.Lock()
	defer r.mu.Unlock()
	from := r.place
	if r.place = to; r.status.State != Queued {
		r.enter(Queued)
	}
	r.status.Job = to.Queue == Blocking
	th.emit(Event{Kind: kindOfMove(from, to), Task: r.label.ID, From: from, To: to})
}

// Poll implements task.Body.
func (r *Record) Poll(cx *task.Context) (ready bool) {
	th := r.runtime.at(cx)
	r.beginPoll(th, cx.Budget)
	cx.Task, cx.Waits = r.waker, 0
	outcome := Panicked
	defer func() {
		cx.Task = r.task
		if home, pinned := r.waker.Home(); pinned { // it was meant for the task
			r.task.Pin(home)
		}
		r.endPoll(th, cx, outcome)
	}()
	if ready = r.body.Poll(cx); ready {
		outcome = Ready
	} else {
		outcome = Pending
	}
	return ready
}

func (r *Record) beginPoll(th *Thread, budget int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	th.latest = r.label.ID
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

func (r *Record) endPoll(th *Thread, cx *task.Context, outcome Outcome) {
	r.mu.Lock()
	defer r.mu.Unlock()
	th.Counts.Busy.Add(int64(r.enter(Idle)))
	th.Polling.Store(0)
	r.status.Waits = cx.Waits
	if r.status.forced && outcome == Pending {
		r.status.ForcedYields++
		th.emit(Event{Kind: ForcedYield, Task: r.label.ID})
	}
	th.emit(Event{Kind: PollEnd, Task: r.label.ID, Outcome: outcome, Waits: cx.Waits, Budget: cx.Budget})
	if outcome != Pending {
		r.end(th, outcome)
	}
}

// end takes the task off the books. The caller holds mu.
func (r *Record) end(th *Thread, outcome Outcome) {
	r.enter(Ended)
	th.emit(Event{Kind: Done, Task: r.label.ID, Outcome: outcome, From: r.place})
	r.runtime.retire(r)
}

// Drop implements task.Body.
func (r *Record) Drop(cx *task.Context) {
	r.mu.Lock()
	if r.status.State != Ended { // as it has, if it panicked
		th := r.runtime.at(cx)
		if th.Polling.Load() == 0 && th != r.runtime.outside() { // it was dequeued, not refused at its spawn
			th.latest = r.label.ID
		}
		r.end(th, Canceled)
	}
	r.mu.Unlock()
	r.body.Drop(cx)
}

// Discard implements task.Body.
func (r *Record) Discard() { r.body.Discard() }

// wakerOf is the same memory as a Record, as the body of its relay.
type wakerOf Record

func (w *wakerOf) Poll(from *task.Context) bool {
	(*Record)(w).woken(from)
	w.task.Wake(from)
	return true
}

func (*wakerOf) Drop(*task.Context) {}
func (*wakerOf) Discard()           {}

func (r *Record) woken(from *task.Context) {
	r.mu.Lock()
	defer r.mu.Unlock()
	s := &r.status
	if s.State == Ended {
		return
	}
	th := r.runtime.at(from)
	e := Event{Kind: Wake, Task: r.label.ID}
	switch {
	case th.latest == r.label.ID && s.State == Running:
		e.Cause = BySelf
	case th.latest != 0:
		e.Cause, e.By = ByTask, th.latest
	case from == nil && s.State == Running && thread.InTask():
		e.Cause = BySelf // a bare Wake does not say who calls it, but this is the likely one
	default:
		e.Cause = th.finding // which is ByOutside for any thread but a worker
	}
	if from != nil && from.Runtime != nil && from.Runtime != r.runtime.Identity {
		e.Cross = true
		r.runtime.CrossWakes.Add(1)
	}
	th.emit(e)

	s.Wakes++
	s.woken, s.Cause, s.WokenBy = true, e.Cause, e.By
	if e.Cause == BySelf && from != nil && from.Budget <= 0 {
		s.forced = true
	} else if e.Cause == BySelf {
		s.SelfWakes++
	}
}
