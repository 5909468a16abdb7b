package timer

import (
	"time"

	waker "github.com/edo/edo/chapters/03-waker"
	"github.com/edo/edo/internal/kit/sync"
)

// A Driver is a waker.Parker that wraps another, and fires timers.
//
// Its rules: any thread may start or cancel a timer at any moment, and so may a
// waker that an alarm calls. Whenever mu is free, reached is the tick that the
// store was last advanced to, and an entry is marked stored if, and only if, the
// store holds it.
type Driver struct {
	inner waker.Parker
	start time.Time // tick 0

	mu      sync.Mutex // guards the fields below
	store   Store
	reached Tick
}

// NewDriver returns a driver that sleeps on inner and keeps its timers in store.
func NewDriver(inner waker.Parker, store Store) *Driver {
	return &Driver{inner: inner, start: time.Now(), store: store}
}

// Unpark ends the Park that is in progress, or else the next one.
func (d *Driver) Unpark() { d.inner.Unpark() }

// now returns the last tick that has begun. Tick n begins n milliseconds after
// d.start.
//
//edo:step 5.4
func (d *Driver) now() Tick {
	return Tick(time.Since(d.start) / time.Millisecond)
}

// tickFor returns the earliest tick at which a timer for deadline can fire
// without being early. Every time.Time is a valid deadline. One that is too far
// away for a time.Duration counts as the largest Duration.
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

// register starts the timer e, and keeps Driver's rules.
//
//   - If the driver has reached e.when, e has fired by the time register
//     returns. A timer that has not fired is in the store.
//   - At any moment, another thread may have chosen how long to park from what
//     the store held before this call. It must not sleep through e's tick.
//   - If such a thread would wake in time by itself, it is not unparked.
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

// Park is one Park of the inner parker, with timers. It keeps Driver's rules.
//
//   - It asks to sleep for as long as it may: not beyond timeout, and not beyond
//     the beginning of the store's Next tick.
//   - When it returns, the driver has reached the tick in which that sleep
//     ended. Every timer due by then has fired, earliest first, and no other.
//   - Nobody who starts or cancels a timer has to wait for Park to end.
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
