package task

import "github.com/edo/edo/final/internal/wake"

// This file is the join handle's side of a task.

// Done reports whether the task has completed.
func (t *Task) Done() bool { return t.state.IsComplete() }

// Detached reports whether Take or Detach has been called.
func (t *Task) Detached() bool { return t.state.IsDetached() }

// Join reports whether the task has completed. If not, joiner will be woken when
// it does. Join stores and then looks, while complete publishes and then loads,
// so at least one of them sees the other.
func (t *Task) Join(joiner *wake.Waker) (done bool) {
	if t.Done() {
		return true
	}
	t.joiner.Store(joiner)
	return t.Done()
}

// Take claims the outcome of a completed task. The body holds a value unless
// the task was canceled, which a panic implies.
func (t *Task) Take() (canceled bool, p *Panic) {
	t.state.Detach()
	if t.panicked != nil {
		t.list.panics.claim(t.panicked)
	}
	return t.is(dropped), t.panicked
}

// Detach gives up the outcome, now or when there is one. It is idempotent.
func (t *Task) Detach() {
	if t.joiner.Load() != nil {
		t.joiner.Store(nil)
	}
	if ownsResult := t.state.Detach(); ownsResult {
		t.discard()
	}
}

func (t *Task) discard() {
	switch {
	case t.panicked != nil:
		t.list.panics.abandon(t.panicked)
	case !t.is(dropped):
		t.body.Discard()
	}
}
