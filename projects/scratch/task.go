package scratch

import (
	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/atomic"
)

// The bits of a task's state. A task is in a queue exactly when its state is
// woken alone, and the thread that makes it so is the one that queues it.
const (
	woken uint32 = 1 << iota
	running
	finished
)

// A task is a spawned future, and is its own waker.
type task struct {
	pool   *pool
	state  atomic.Uint32
	future future.Future[struct{}] // belongs to the thread that set running
}

func (t *task) Wake() { t.WakeFrom(nil) }

// WakeFrom is what cx.Wake calls.
func (t *task) WakeFrom(cx *future.Context) {
	if t.state.Or(woken) == 0 {
		t.pool.schedule(cx, t)
	}
}

// run polls t, which the caller has taken from a queue.
func (t *task) run(cx *future.Context) {
	t.state.Store(running)
	if _, ready := t.future.Poll(cx).Get(); ready {
		t.finish()
		t.pool.forget(t)
	} else {
		t.suspend(cx)
	}
}

// suspend ends a poll that was Pending, and queues t if it was woken meanwhile.
func (t *task) suspend(cx *future.Context) {
	if t.state.And(^running)&woken != 0 {
		t.pool.schedule(cx, t)
	}
}

// finish makes later wakes do nothing, and gives up the future: a waker that
// someone still holds must not keep it alive.
func (t *task) finish() future.Future[struct{}] {
	t.state.Store(finished)
	f := t.future
	t.future = nil
	return f
}
