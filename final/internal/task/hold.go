package task

// This file is all that a task knows of dumps.

// Hold calls look if t is waiting for a wake, and reports whether it was. Until look
// returns, t is not polled or dropped.
func (t *Task) Hold(look func(Body)) (waiting bool) {
	if waiting = t.state.Hold(); waiting {
		defer t.state.Release()
		look(t.body)
	}
	return waiting
}

// Live returns the tasks that are listed, and the number of those that are not yet.
func (l *List) Live() (listed []*Task, unlisted int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	listed = l.listed()
	spawned := l.spawned.Load() // first, so that tasks which come and go are not counted
	return listed, max(int(spawned-l.ended.Load())-len(listed), 0)
}

// Awaiting implements dump.Parent.
func (w *watched) Awaiting() (string, []any) { return "", []any{w.body} }

// ID returns the number that a recorder gave to t, or 0 if there is none.
func (t *Task) ID() uint64 {
	if w, ok := t.body.(*watched); ok {
		return w.record.ID()
	}
	return 0
}
