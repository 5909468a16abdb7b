// Package task holds the unit that a scheduler runs, and the context in which
// it is polled. A task knows nothing of its scheduler but one method.
package task

import (
	"sync/atomic"

	"github.com/edo/edo/final/internal/wake"
)

// A Scheduler decides where and when a woken task runs.
type Scheduler interface {
	// Schedule queues t. The from parameter is the context of whoever woke it, or nil.
	Schedule(t *Task, from *wake.Context)
}

// A Body is a task's future and the place for its result, with the type erased.
type Body interface {
	Poll(cx *Context) (ready bool) // polls the future, and keeps its result
	Drop(cx *Context)              // drops the unfinished future
	Discard()                      // drops the result, which nobody wants
}

// A Rooter is a future that has a faster Body to put in front of its task's own.
type Rooter interface{ Root(handle Body) Body }

// A Task is a future that has been spawned. It holds its own waker, and is embedded
// in its join handle, so that a spawn is one allocation.
type Task struct {
	state State

	// Written only while running, and published by the next change of state.
	marks    marks
	dial     dial
	panicked *Panic

	body   Body
	waker  wake.Waker                 // its Target is the task
	joiner atomic.Pointer[wake.Waker] // woken on completion

	list         *List
	older, newer *Task // guarded by list.mu
}

// The marks share 16 bits, or a handle would need the allocator's next size.
type marks uint16

const (
	dropped marks = 1 << 15    // before it finished
	listed  marks = 1 << 14    // see List
	home    marks = listed - 1 // a mask: see Pin
)

func (t *Task) is(m marks) bool { return t.marks&m != 0 }

// Wake has the task polled again. It implements wake.Target.
func (t *Task) Wake(from *wake.Context) {
	switch {
	case from != nil && from.Running == &t.waker:
		from.Yielded = true // only this worker needs to know
	case t.state.Wake():
		t.list.scheduler.Schedule(t, from)
	}
}

// Abort has the task dropped in place of its next poll.
func (t *Task) Abort() {
	if t.state.Cancel() {
		t.list.scheduler.Schedule(t, nil)
	}
}

// Pin keeps the task, which is being polled, on the given worker until it ends.
// See package pin.
func (t *Task) Pin(worker int) { t.marks = t.marks&^home | marks(worker+1) }

// Home returns the worker to which the task is pinned, if any.
func (t *Task) Home() (worker int, pinned bool) { return int(t.marks&home) - 1, t.is(home) }

// Run polls a task that the caller has dequeued, and reports whether the caller
// must enqueue it again. A panic ends the task and goes no further. A
// runtime.Goexit ends the task too, but nothing can stop it ending the caller.
func (t *Task) Run(cx *Context) (enqueue bool) {
	if aborted := t.state.Start(); aborted || !t.is(listed) && t.list.closed.Load() {
		t.cancel(cx)
		return false
	}

	returned := false
	defer func() {
		cx.Task, cx.Waker, cx.Running = nil, nil, nil
		if !returned {
			t.panicked = cx.Caught(recover())
			t.cancel(cx)
		}
	}()
	cx.Task, cx.Waker, cx.Running = t, &t.waker, &t.waker
	cx.Yielded, cx.unwinding = false, nil
	ready := t.body.Poll(cx)
	returned = true

	if ready {
		t.complete(cx)
		return false
	}
	if !t.is(listed) {
		t.list.add(t)
	}
	return cx.Yielded || t.state.Stop()
}

// cancel drops the future and completes the task without a value.
func (t *Task) cancel(cx *Context) {
	t.marks |= dropped
	defer t.complete(cx)
	contain(func() { t.body.Drop(cx) }, func(p *Panic) {
		if t.panicked == nil {
			t.panicked = p
		} else {
			t.list.panics.report(p) // the handle has room for only the first
		}
	})
}

func (t *Task) complete(cx *Context) {
	defer t.list.remove(t)
	if t.panicked != nil {
		t.list.panics.hold(t)
	}
	if ownsResult := t.state.Complete(); ownsResult {
		contain(t.discard, t.list.panics.report)
	} else if joiner := t.joiner.Load(); joiner != nil {
		t.joiner.Store(nil)
		joiner.Wake(cx.Base())
	}
}
