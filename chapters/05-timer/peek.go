package timer

// This file lets the demo's replay look inside. No step uses it.

// A Filing is one timer, and its place in a Wheel.
type Filing struct {
	When        Tick
	Level, Slot int
}

// Peek returns the wheel's own time, and every timer in it, by level and slot.
func (w *Wheel) Peek() (now Tick, timers []Filing) {
	for l := range w.levels {
		for s := range w.levels[l].slots {
			for _, e := range w.levels[l].slots[s].entries() {
				timers = append(timers, Filing{e.when, l, s})
			}
		}
	}
	return w.now, timers
}

// PeekTick returns the tick at which e is due.
func (e *Entry) PeekTick() Tick { return e.when }

// PeekLocked reports whether the driver's lock is held.
func (d *Driver) PeekLocked() bool {
	if !d.mu.TryLock() {
		return true
	}
	d.mu.Unlock()
	return false
}
