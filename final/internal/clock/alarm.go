package clock

import (
	"sync/atomic"
	"time"

	"github.com/edo/edo/final/internal/observe"
	"github.com/edo/edo/final/internal/wake"
	"github.com/edo/edo/final/internal/wheel"
)

// An entry holds the waker while it is in the wheel, and then holds fired. It holds
// nil when the alarm is not set. The value and the wheel change together under
// shard.mu; a poll reads the value without the lock.
type entry = wheel.Entry[atomic.Pointer[wake.Waker]]

var fired = new(wake.Waker)

// An Alarm is one deadline, embedded in the future that waits for it. It may be
// copied until its first Poll. Its methods are for that future's owner alone.
type Alarm struct {
	entry entry
	shard *shard // nil before the first poll
	when  when
}

// A when is a delay that has not started, or a deadline. Neither can be negative,
// so the sign says which it is, and every sleeping task saves a word.
type when int64

func delay(d time.Duration) when { return when(max(d, 0)) }
func at(deadline Instant) when   { return when(^deadline) }
func (w when) isDelay() bool     { return w >= 0 }
func (w when) deadline() Instant { return Instant(^w) }

// After returns an alarm whose delay starts at its first Start or Poll.
func After(d time.Duration) Alarm { return Alarm{when: delay(d)} }

// Until returns an alarm for a fixed deadline.
func Until(deadline Instant) Alarm { return Alarm{when: at(deadline)} }

// Start fixes the deadline by c, if it is still a delay, and returns it.
func (a *Alarm) Start(c *Clock, cx *wake.Context) Instant {
	if a.when.isDelay() {
		a.shard = c.shardOf(cx)
		a.when = at(c.Now().Add(time.Duration(a.when)))
	}
	return a.when.deadline()
}

// Poll reports whether the deadline has passed. If not, c will wake cx.Waker when
// it has. Poll does not charge the budget.
func (a *Alarm) Poll(c *Clock, cx *wake.Context) (due bool) {
	switch a.entry.Value.Load() {
	case nil:
	case fired:
		return true
	case cx.Waker:
		cx.Waits |= observe.OnTimer
		return false
	default:
		a.Stop() // it has moved to another task, and perhaps another runtime
	}
	deadline := a.Start(c, cx)
	a.shard = c.shardOf(cx)
	if deadline <= c.Now() {
		return true
	}
	a.shard.insert(&a.entry, deadline, cx.Waker)
	cx.Waits |= observe.OnTimer
	return false
}

// Stop takes the alarm out of the wheel, and returns the waker that was waiting.
func (a *Alarm) Stop() (waiting *wake.Waker) {
	if a.entry.Value.Load() == nil {
		return nil
	}
	return a.shard.remove(&a.entry)
}

// Reset moves the deadline to d from now, or from the first poll if that is still
// to come.
func (a *Alarm) Reset(d time.Duration) {
	if a.shard == nil {
		a.when = delay(d)
		return
	}
	a.ResetAt(a.shard.clock.Now().Add(d))
}

// ResetAt moves the deadline. A task that is waiting waits for the new one.
func (a *Alarm) ResetAt(deadline Instant) {
	waiting := a.Stop()
	a.when = at(deadline)
	if waiting != nil {
		a.shard.insert(&a.entry, deadline, waiting)
	}
}
