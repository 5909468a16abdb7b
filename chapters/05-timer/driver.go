package timer

import (
	"time"

	waker "github.com/edo/edo/chapters/03-waker"
	"github.com/edo/edo/internal/kit/sync"
)

// A Driver is a waker.Parker that wraps another, and fires timers.
type Driver struct {
	inner waker.Parker
	start time.Time // tick 0

	mu      sync.Mutex // guards the fields below
	store   Store
	reached Tick // the last Advance
}

// NewDriver returns a driver that sleeps on inner and keeps its timers in store.
func NewDriver(inner waker.Parker, store Store) *Driver {
	return &Driver{inner: inner, start: time.Now(), store: store}
}

// Unpark ends the Park that is in progress, or else the next one.
func (d *Driver) Unpark() { d.inner.Unpark() }

// now returns the last tick that has begun: the time, rounded down.
//
//edo:step 5.4
func (d *Driver) now() Tick {
	return Tick(time.Since(d.start) / time.Millisecond)
}

// tickFor returns the first tick that begins at or after deadline: the time,
// rounded up, so that no timer is early. A deadline before d.start is tick 0,
// and one too far away for a time.Duration counts as the largest Duration.
//
//edo:step 5.4
func (d *Driver) tickFor(deadline time.Time) Tick {
	after := max(deadline.Sub(d.start), 0)
	tick := Tick(after / time.Millisecond)
	if after%time.Millisecond != 0 {
		tick++
	}
	return tick
}

// register starts the timer e. If e.when is at or before d.reached, it sends e's
// alarm at once, without the lock. If not, it puts e in the store and marks it
// stored, without releasing the lock after that comparison. A thread may be
// parked until the store's old Next; so if the store was empty, or e is due
// before that Next, register unparks the thread. Otherwise it does not.
//
//edo:step 5.5
func (d *Driver) register(e *Entry) {
	d.mu.Lock()
	if e.when <= d.reached {
		d.mu.Unlock()
		e.alarm.Send(nil, struct{}{})
		return
	}
	next, waiting := d.store.Next()
	d.store.Insert(e)
	e.stored = true
	d.mu.Unlock()

	if !waiting || e.when < next {
		d.Unpark()
	}
}

// Park parks on the inner parker once, for timeout or until the store's Next
// tick begins (d.until), whichever is sooner. Then, in one hold of the lock, it
// advances the store and d.reached to a single reading of d.now(), and marks the
// due timers as not stored. Last, it sends their alarms in order. The lock is
// held neither while parked nor while sending.
//
//edo:step 5.6
func (d *Driver) Park(timeout time.Duration) {
	d.mu.Lock()
	if next, ok := d.store.Next(); ok {
		timeout = min(timeout, d.until(next))
	}
	d.mu.Unlock()

	d.inner.Park(timeout)

	d.mu.Lock()
	d.reached = d.now()
	due := d.store.Advance(d.reached)
	for _, e := range due {
		e.stored = false
	}
	d.mu.Unlock()

	for _, e := range due {
		e.alarm.Send(nil, struct{}{})
	}
}

// until returns exactly how long it is until tick begins, or zero if it has.
func (d *Driver) until(tick Tick) time.Duration {
	const farthest = Tick(waker.Forever / time.Millisecond)
	return max(time.Duration(min(tick, farthest))*time.Millisecond-time.Since(d.start), 0)
}
