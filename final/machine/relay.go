package machine

import (
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/task"
)

// maxPile is how many panics may be in progress on one stack before a Relay clears them.
const maxPile = 8

// A Relay passes a panic through one poll of a machine that has deferred calls.
//
// Such a machine recovers the panic and raises it again, on top of the first, so that
// those calls can recover it and see where it began. But Go walks the whole stack for
// each panic, and a long chain of machines would take quadratic time. So now and then
// the Relay holds the panic until Go has cut the stack back to the poll.
type Relay struct{ held any }

// Unwind calls unwind with what the poll recovered, which may be nil.
func (r *Relay) Unwind(cx *future.Context, unwind func(panicked any), panicked any) {
	if panicked != nil {
		if pile, _ := task.PanicsOnStack(); pile >= maxPile {
			defer func() {
				if r.held = recover(); r.held != nil {
					_ = task.Of(cx).Caught(r.held)
				}
			}()
		}
	}
	unwind(panicked)
}

// Raise must be deferred before the call of Unwind is, so that it runs after that.
func (r *Relay) Raise() {
	if r.held != nil {
		panic(r.held)
	}
}
