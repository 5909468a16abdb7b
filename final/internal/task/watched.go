package task

import (
	"github.com/edo/edo/final/internal/observe"
	"github.com/edo/edo/final/internal/wake"
)

// This file is all that a task knows of tracing. A task meets the world in two
// places: its body is polled, and its waker is called. With tracing on, both pass
// through a watched, which tells the task's record. With tracing off, there is none.

// A watched is the Body of a traced task, and the wake.Target that its future sees.
type watched struct {
	record  *observe.Record
	task    *Task
	body    Body
	waker   wake.Waker    // given to body in place of the task's own
	runtime *wake.Context // see wake.Context.Runtime
}

// Watch returns the body on which t, a new task, must start so that observer sees
// it. The home parameter is any context of t's runtime, and from is the spawner's.
func Watch(observer *observe.Runtime, home *Context, t *Task, body Body, from *Context) Body {
	var label observe.Label
	if namer, ok := body.(observe.Namer); ok {
		label = namer.Label()
	}
	w := &watched{record: observer.NewRecord(label, from.Base().Thread()), task: t, body: body, runtime: home.Runtime}
	w.waker.Target, t.body = w, w
	return w
}

func (w *watched) Poll(cx *Context) (ready bool) {
	w.record.BeginPoll(cx.Observer, cx.Budget)
	cx.Waker, cx.Waits = &w.waker, 0
	outcome := observe.Panicked
	defer func() { w.record.EndPoll(cx.Observer, outcome, cx.Waits, cx.Budget) }()
	if ready = w.body.Poll(cx); ready {
		outcome = observe.Ready
	} else {
		outcome = observe.Pending
	}
	return ready
}

func (w *watched) Drop(cx *Context) {
	w.record.Dropped(cx.Base().Thread())
	w.body.Drop(cx)
}

func (w *watched) Discard() { w.body.Discard() }

func (w *watched) Wake(from *wake.Context) {
	w.record.Woken(observe.Caller{
		Thread:      from.Thread(),
		Bare:        from == nil,
		Foreign:     from != nil && from.Runtime != nil && from.Runtime != w.runtime,
		OutOfBudget: from != nil && from.Budget <= 0,
	})
	w.task.Wake(from)
}

// Report tells th, unless that is nil, that t is about to be put in a queue.
func (t *Task) Report(th *observe.Thread, q observe.Queue) {
	if th != nil {
		t.report(th, q)
	}
}

func (t *Task) report(th *observe.Thread, q observe.Queue) {
	if w, ok := t.body.(*watched); ok { // the runtime's own tasks are not watched
		home, _ := t.Home()
		w.record.Queued(th, q, home)
	}
}

// RecordOf returns the record of the task that waker wakes, or nil if there is none.
func RecordOf(waker *wake.Waker) *observe.Record {
	if w, ok := waker.Target.(*watched); ok {
		return w.record
	}
	return nil
}
