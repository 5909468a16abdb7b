// Package bridge joins tasks to ordinary Go.
//
// A task must not block, so it awaits a Go channel with [Receiver] and [Send], a
// context with [Done], and signals with [Notify]. A goroutine cannot await, so it
// blocks for a task with [Wait], and on a socket with [Conn] and [Listener].
//
// A current-thread runtime runs its tasks and watches its sockets only during a
// call of BlockOn. A goroutine that waits for either needs one to be in progress.
// A paused clock looks at the contexts and Go channels that tasks await before it
// jumps, but it does not wait for goroutines.
//
// Workers are goroutines too. While GOMAXPROCS of them are busy, any other goroutine
// waits for Go to preempt one, which takes about 10 ms. A program that relies on
// both should set Config.Workers lower.
package bridge

import (
	"context"
	"fmt"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/task"
	"github.com/edo/edo/final/internal/thread"
)

// Wait blocks until h's task has ended, and returns what awaiting h would return.
//
// If ctx ends first, Wait returns its error and leaves h as it was: wait again,
// abort it or drop it. Inside a task it does the same with [final.ErrNested].
func Wait[T any](ctx context.Context, h *final.JoinHandle[T]) (T, error) {
	var zero T
	if thread.InTask() {
		return zero, fmt.Errorf("%w: bridge.Wait was called in a task; use Await", final.ErrNested)
	}
	w := newWaiter()
	for {
		if r, ready := h.Poll(&w.cx).Get(); ready {
			return r.Value, r.Err
		}
		select {
		case <-w.woken:
		case <-ctx.Done():
			if !h.Done() { // the result wins a tie
				return zero, ctx.Err()
			}
		}
	}
}

// A waiter is the smallest executor there is: a goroutine polls a leaf with cx, and
// sleeps on woken. It has no runtime, so it cannot be used for timers or an Async.
type waiter struct {
	cx    future.Context
	woken chan struct{} // has room for one, so a wake before the sleep is kept
}

func newWaiter() *waiter {
	w := &waiter{woken: make(chan struct{}, 1)}
	task.Bind(&w.cx, task.ByHand(task.Services{}, w.wake))
	return w
}

func (w *waiter) wake() {
	select {
	case w.woken <- struct{}{}:
	default:
	}
}
