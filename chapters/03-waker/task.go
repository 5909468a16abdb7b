package waker

import (
	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/atomic"
)

// The states of a task. Its wakers and the thread that polls it know nothing
// else of one another, so each acts on what the state says. Together they keep
// one invariant: no wake is lost, and yet a task is in at most one queue, and
// is polled by one thread at a time.
const (
	idle     uint32 = iota // waiting for a wake; in no queue
	queued                 // in a run queue, or on its way there
	running                // being polled
	notified               // being polled, and woken since the poll began
	done                   // finished; never polled again
)

// A Scheduler decides where and when a woken task runs.
type Scheduler interface {
	// Schedule puts t in a run queue. from is the Context of the poll that
	// woke t, or nil if the wake came from outside any poll.
	Schedule(t *Task, from *future.Context)
}

// A Task is the root of a tree of futures. It is also that tree's waker.
type Task struct {
	state     atomic.Uint32
	scheduler Scheduler
	poll      func(cx *future.Context) (finished bool)
}

// Wake asks for t to be polled. It makes *Task a future.Waker.
func (t *Task) Wake() { t.WakeFrom(nil) }

// WakeFrom makes sure that a poll of t begins after this call began, unless t
// finishes first. It never waits, and never polls t itself. t is never queued
// twice, nor during a poll, nor once it is done. from goes to the scheduler,
// which may run t on another thread as soon as it has t.
//
// Other threads may change the state at any moment, by waking t or running it.
//
//edo:step 3.1
func (t *Task) WakeFrom(from *future.Context) {
	for {
		switch t.state.Load() {
		case idle:
			if t.state.CompareAndSwap(idle, queued) {
				t.scheduler.Schedule(t, from)
				return
			}
		case running:
			if t.state.CompareAndSwap(running, notified) {
				return
			}
		default:
			return
		}
	}
}

// Run gives one poll to a task that the caller has taken from a run queue. The
// poll's Context has t as its waker, and carries whatever else cx carries.
// During the poll and after Run, t's state is the truth, and no wake is lost.
// Run never calls the scheduler. It returns true if t already needs another
// poll, and then the caller, and nobody else, puts t back in a queue.
//
// Other threads may wake t at any moment.
//
//edo:step 3.2
func (t *Task) Run(cx *future.Context) (again bool) {
	t.state.Store(running)
	if finished := t.poll(cx.WithWaker(t)); finished {
		t.state.Store(done)
		return false
	}
	if t.state.CompareAndSwap(running, idle) {
		return false
	}
	t.state.Store(queued)
	return true
}
