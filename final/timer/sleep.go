// Package timer has futures that wait for time to pass.
//
// A timer is never early. It may be late by about a millisecond, as Go's own may, and
// by as long as it takes a worker to get to it. A delay is counted from the future's
// first poll, not from when it was made.
package timer

import (
	"time"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/clock"
	"github.com/edo/edo/final/internal/task"
)

// Now returns the time by the runtime's clock. That is the real time, unless
// Config.PausedClock is set.
func Now(s future.Scope) time.Time {
	c := task.Of(s).Clock.Must()
	return c.Time(c.Now())
}

// Sleep returns a future that is ready d after its first poll, or at that poll if
// d is not positive. Dropping it frees the timer.
func Sleep(d time.Duration) *Timer { return &Timer{clock.After(d)} }

// SleepUntil is [Sleep] with a deadline. Setting the system's clock afterwards does
// not move it. Dropping it frees the timer.
func SleepUntil(deadline time.Time) *Timer { return &Timer{clock.Until(clock.At(deadline))} }

// A Timer is the future that [Sleep] returns. It may be used again after a reset,
// even if it was ready or dropped. Its methods must not be called concurrently.
type Timer struct{ alarm clock.Alarm }

// Poll implements [future.Future].
func (t *Timer) Poll(cx *future.Context) future.Poll[struct{}] {
	in := task.Of(cx)
	t.alarm.Start(in.Clock, in.Base())
	if !pollCharged(cx, &t.alarm) {
		return future.Pending[struct{}]()
	}
	return future.Ready(struct{}{})
}

// Drop frees the timer.
func (t *Timer) Drop() { t.alarm.Stop() }

// Reset moves the deadline to d from now, or from the first poll if that is still
// to come. A task that is waiting for t goes on to wait for the new deadline.
func (t *Timer) Reset(d time.Duration) { t.alarm.Reset(d) }

// ResetUntil is [Timer.Reset] with a deadline, which may be in the past.
func (t *Timer) ResetUntil(deadline time.Time) { t.alarm.ResetAt(clock.At(deadline)) }

func pollCharged(cx *future.Context, alarm *clock.Alarm) (due bool) {
	if !cx.Charge() {
		return false
	}
	in := task.Of(cx)
	if due = alarm.Poll(in.Clock, in.Base()); !due {
		cx.Refund()
	}
	return due
}
