package timer

//edo:wrong 5.4 deadline-rounds-down "would fire early"
func (d *Driver) tickFor(deadline time.Time) Tick {
	return Tick(max(deadline.Sub(d.start), 0).Milliseconds())
}

//edo:wrong 5.4 always-adds-one "needs no rounding"
func (d *Driver) tickFor(deadline time.Time) Tick {
	return Tick(max(deadline.Sub(d.start), 0).Milliseconds()) + 1
}

//edo:wrong 5.4 adds-then-divides "overflows"
func (d *Driver) tickFor(deadline time.Time) Tick {
	return Tick((max(deadline.Sub(d.start), 0) + time.Millisecond - 1) / time.Millisecond)
}

//edo:wrong 5.4 goes-negative "has no sign"
func (d *Driver) tickFor(deadline time.Time) Tick {
	after := deadline.Sub(d.start)
	tick := Tick(after / time.Millisecond)
	if after%time.Millisecond != 0 {
		tick++
	}
	return tick
}

//edo:wrong 5.4 now-rounds-up "last tick that has begun"
func (d *Driver) now() Tick { return d.tickFor(time.Now()) }

//edo:right 5.4 subtracts-first
func (d *Driver) tickFor(deadline time.Time) Tick {
	if !deadline.After(d.start) {
		return 0
	}
	return Tick((deadline.Sub(d.start) - 1).Milliseconds()) + 1
}

//edo:wrong 5.5 unparks-only-if-empty "it keeps sleeping"
func (d *Driver) register(e *Entry) {
	d.mu.Lock()
	if e.when <= d.reached {
		d.mu.Unlock()
		e.alarm.Send(nil, struct{}{})
		return
	}
	_, waiting := d.store.Next()
	d.store.Insert(e)
	e.stored = true
	d.mu.Unlock()

	if !waiting {
		d.Unpark()
	}
}

//edo:wrong 5.5 asks-after-inserting "it keeps sleeping"
func (d *Driver) register(e *Entry) {
	d.mu.Lock()
	if e.when <= d.reached {
		d.mu.Unlock()
		e.alarm.Send(nil, struct{}{})
		return
	}
	d.store.Insert(e)
	next, waiting := d.store.Next()
	e.stored = true
	d.mu.Unlock()

	if !waiting || e.when < next {
		d.Unpark()
	}
}

//edo:wrong 5.5 always-unparks "needless Unpark"
func (d *Driver) register(e *Entry) {
	d.mu.Lock()
	if e.when <= d.reached {
		d.mu.Unlock()
		e.alarm.Send(nil, struct{}{})
		return
	}
	d.store.Insert(e)
	e.stored = true
	d.mu.Unlock()

	d.Unpark()
}

//edo:wrong 5.5 stores-what-is-due "still to come"
func (d *Driver) register(e *Entry) {
	d.mu.Lock()
	if e.when < d.reached {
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

//edo:wrong 5.5 sends-under-the-lock "with the lock held"
func (d *Driver) register(e *Entry) {
	d.mu.Lock()
	if e.when <= d.reached {
		e.alarm.Send(nil, struct{}{})
		d.mu.Unlock()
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

//edo:wrong 5.5 lets-go-in-between "still to come"
func (d *Driver) register(e *Entry) {
	d.mu.Lock()
	if e.when <= d.reached {
		d.mu.Unlock()
		e.alarm.Send(nil, struct{}{})
		return
	}
	d.mu.Unlock()
	d.mu.Lock()
	next, waiting := d.store.Next()
	d.store.Insert(e)
	e.stored = true
	d.mu.Unlock()

	if !waiting || e.when < next {
		d.Unpark()
	}
}

//edo:wrong 5.5 marks-after-unlocking "one hold of the lock"
func (d *Driver) register(e *Entry) {
	d.mu.Lock()
	if e.when <= d.reached {
		d.mu.Unlock()
		e.alarm.Send(nil, struct{}{})
		return
	}
	next, waiting := d.store.Next()
	d.store.Insert(e)
	d.mu.Unlock()
	e.stored = true

	if !waiting || e.when < next {
		d.Unpark()
	}
}

//edo:right 5.5 unparks-under-the-lock
func (d *Driver) register(e *Entry) {
	if !d.keep(e) {
		e.alarm.Send(nil, struct{}{})
	}
}

func (d *Driver) keep(e *Entry) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if e.when <= d.reached {
		return false
	}
	if next, ok := d.store.Next(); !ok || e.when < next {
		d.inner.Unpark()
	}
	e.stored = true
	d.store.Insert(e)
	return true
}

//edo:wrong 5.6 rounds-the-timeout-down "busy loop"
func (d *Driver) Park(timeout time.Duration) {
	d.mu.Lock()
	if next, ok := d.store.Next(); ok {
		timeout = min(timeout, d.until(next).Truncate(time.Millisecond))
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

//edo:wrong 5.6 sends-no-alarms "send every due alarm"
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
}

//edo:wrong 5.6 ignores-the-timeout "caller's timeout is the sooner"
func (d *Driver) Park(timeout time.Duration) {
	d.mu.Lock()
	if next, ok := d.store.Next(); ok {
		timeout = d.until(next)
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

//edo:wrong 5.6 parks-under-the-lock "held while parked"
func (d *Driver) Park(timeout time.Duration) {
	d.mu.Lock()
	if next, ok := d.store.Next(); ok {
		timeout = min(timeout, d.until(next))
	}
	d.inner.Park(timeout)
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

//edo:wrong 5.6 skips-a-zero-park "exactly once"
func (d *Driver) Park(timeout time.Duration) {
	d.mu.Lock()
	if next, ok := d.store.Next(); ok {
		timeout = min(timeout, d.until(next))
	}
	d.mu.Unlock()

	if timeout > 0 {
		d.inner.Park(timeout)
	}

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

//edo:wrong 5.6 reads-the-clock-first "after it wakes"
func (d *Driver) Park(timeout time.Duration) {
	d.mu.Lock()
	if next, ok := d.store.Next(); ok {
		timeout = min(timeout, d.until(next))
	}
	d.mu.Unlock()

	now := d.now()
	d.inner.Park(timeout)

	d.mu.Lock()
	d.reached = now
	due := d.store.Advance(d.reached)
	for _, e := range due {
		e.stored = false
	}
	d.mu.Unlock()

	for _, e := range due {
		e.alarm.Send(nil, struct{}{})
	}
}

//edo:wrong 5.6 fires-under-the-lock "with the lock held"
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
	defer d.mu.Unlock()

	for _, e := range due {
		e.alarm.Send(nil, struct{}{})
	}
}

//edo:wrong 5.6 marks-after-unlocking "one hold of the lock"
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
	d.mu.Unlock()

	for _, e := range due {
		e.stored = false
		e.alarm.Send(nil, struct{}{})
	}
}

//edo:right 5.4 clamps-then-rounds-up
func (d *Driver) tickFor(deadline time.Time) Tick {
	after := min(max(deadline.Sub(d.start), 0), waker.Forever-time.Millisecond)
	return Tick((after + time.Millisecond - 1) / time.Millisecond)
}

//edo:wrong 5.6 reads-the-clock-twice "Read the clock once"
func (d *Driver) Park(timeout time.Duration) {
	d.mu.Lock()
	if next, ok := d.store.Next(); ok {
		timeout = min(timeout, d.until(next))
	}
	d.mu.Unlock()

	d.inner.Park(timeout)

	d.mu.Lock()
	d.reached = d.now()
	due := d.store.Advance(d.now())
	for _, e := range due {
		e.stored = false
	}
	d.mu.Unlock()

	for _, e := range due {
		e.alarm.Send(nil, struct{}{})
	}
}

//edo:right 5.5 asks-the-clock
func (d *Driver) register(e *Entry) {
	d.mu.Lock()
	if e.when <= d.now() {
		d.mu.Unlock()
		e.alarm.Send(nil, struct{}{})
		return
	}
	before, waiting := d.store.Next()
	d.store.Insert(e)
	e.stored = true
	after, _ := d.store.Next()
	d.mu.Unlock()

	if !waiting || after < before {
		d.Unpark()
	}
}

//edo:wrong 5.5 asks-if-it-is-the-nearest "before this timer was in the store"
func (d *Driver) register(e *Entry) {
	d.mu.Lock()
	if e.when <= d.reached {
		d.mu.Unlock()
		e.alarm.Send(nil, struct{}{})
		return
	}
	d.store.Insert(e)
	e.stored = true
	next, _ := d.store.Next()
	d.mu.Unlock()

	if next == e.when {
		d.Unpark()
	}
}

//edo:right 5.6 fires-before-and-after
func (d *Driver) Park(timeout time.Duration) {
	if d.fire() {
		timeout = 0
	}
	d.mu.Lock()
	next, ok := d.store.Next()
	d.mu.Unlock()
	if ok {
		timeout = min(timeout, d.until(next))
	}
	d.inner.Park(timeout)
	d.fire()
}

func (d *Driver) fire() bool {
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
	return len(due) > 0
}

//edo:wrong 5.6 overflows-for-a-far-timer "overflows"
func (d *Driver) Park(timeout time.Duration) {
	d.mu.Lock()
	if next, ok := d.store.Next(); ok {
		timeout = min(timeout, max(time.Until(d.start.Add(time.Duration(next)*time.Millisecond)), 0))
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
