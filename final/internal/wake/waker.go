// Package wake has the two things that a leaf future needs from whoever polls it:
// a waker, and a budget. It knows no task and no scheduler, so the clock and the
// reactor can use it, and a task's context can hold those two.
package wake

import (
	"math"
	"time"
)

// Forever is the timeout of a wait that has no deadline.
const Forever time.Duration = math.MaxInt64

// A Target is what a wake reaches: a task, or a relay.
type Target interface {
	// Wake is safe from any goroutine at any time, and never blocks. The from
	// parameter is the caller's context, or nil. It lets a task stay on that worker.
	Wake(from *Context)
}

// A Waker is what a waiting future keeps. It is always used by pointer: an
// interface is two words, and no atomic operation can load or store both.
type Waker struct{ Target }

// A Relay is a Target with no task. Each wake calls it, on the caller's goroutine.
type Relay func(from *Context)

// Wake implements Target.
func (r Relay) Wake(from *Context) { r(from) }

// NewRelay returns a waker for r.
func NewRelay(r Relay) *Waker { return &Waker{r} }
