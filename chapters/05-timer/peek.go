package timer

// A Filing is one timer, and its place in a Wheel.
type Filing struct {
	When        Tick
	Level, Slot int
}

// Peek returns the wheel's own time, and every timer in it, by level and slot.
// It is for the demo's replay; no step uses it.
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
