package reactor

import "github.com/edo/edo/final/internal/wake"

// waiters are the Ops that wait for one direction of a Source. They are linked in a
// ring, so one leaves without a search, and waiting allocates nothing.
type waiters struct{ oldest *Op }

func (w *waiters) add(op *Op) {
	if w.oldest == nil {
		w.oldest, op.prev, op.next = op, op, op
		return
	}
	op.prev, op.next = w.oldest.prev, w.oldest
	op.prev.next, op.next.prev = op, op
}

func (w *waiters) remove(op *Op) {
	op.prev.next, op.next.prev = op.next, op.prev
	switch {
	case op.next == op:
		w.oldest = nil
	case w.oldest == op:
		w.oldest = op.next
	}
	op.waker, op.prev, op.next = nil, nil, nil
}

// takeAll removes every Op, oldest first, and appends its waker to woken.
func (w *waiters) takeAll(woken []*wake.Waker) []*wake.Waker {
	for w.oldest != nil {
		woken = append(woken, w.oldest.waker)
		w.remove(w.oldest)
	}
	return woken
}
