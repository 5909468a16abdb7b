package timer

import "math/bits"

const (
	slotBits = 6
	slots    = 1 << slotBits // in each level
	levels   = 6

	// beyond is one more level, of which only slot 0 is used. It holds the
	// timers that are past the end of the top level's turn.
	beyond = levels
)

// A Wheel is a Store that never compares one timer with another. A slot of level
// 0 is one tick wide, and a slot of any other level is as wide as a turn of the
// level below. Turns follow each other from tick 0, and each level shows the
// turn that now is in. The zero Wheel is empty, at tick 0.
//
// Its rules: every timer is in the list that place would choose for it now, its
// level and slot fields name that list, and every occupied word is correct.
type Wheel struct {
	now    Tick
	levels [levels + 1]level
}

type level struct {
	occupied uint64 // bit s is set when slots[s] is not empty
	slots    [slots]list
}

// place returns the level and slot for a timer that is due at the tick when,
// which is after now. It is the narrowest slot that covers when, of all those
// that the levels show at now. If none covers it, the place is slot 0 of beyond.
//
//edo:step 5.11
func place(now, when Tick) (level, slot int) {
	level = (bits.Len64(uint64(now^when)) - 1) / slotBits
	if level >= levels {
		return beyond, 0
	}
	return level, int(when >> (level * slotBits) % slots)
}

// Insert adds e, which is due after w.now. Wheel's rules hold afterwards, and
// the work is the same however many timers there are.
//
//edo:step 5.12
func (w *Wheel) Insert(e *Entry) {
	e.level, e.slot = place(w.now, e.when)
	level := &w.levels[e.level]
	level.slots[e.slot].push(e)
	level.occupied |= 1 << e.slot
}

// Remove takes out e, which is in the wheel. Wheel's rules hold afterwards, and
// the work is the same however many timers there are.
//
//edo:step 5.12
func (w *Wheel) Remove(e *Entry) {
	level := &w.levels[e.level]
	level.slots[e.slot].remove(e)
	if level.slots[e.slot].first == nil {
		level.occupied &^= 1 << e.slot
	}
}

// nextSlot finds the occupied slot that time will get to first. It returns the
// wheel's own list for that slot, and the first tick that the slot covers. The
// slot of beyond covers every tick that the top level does not show yet. In an
// empty wheel the list is nil. nextSlot changes nothing.
//
//edo:step 5.13
func (w *Wheel) nextSlot() (timers *list, begins Tick) {
	for l := range w.levels {
		level := &w.levels[l]
		if level.occupied == 0 {
			continue
		}
		slot := bits.TrailingZeros64(level.occupied)
		width := Tick(1) << (l * slotBits)
		if l == beyond {
			return &level.slots[slot], w.now - w.now%width + width
		}
		turnBegan := w.now - w.now%(width*slots)
		return &level.slots[slot], turnBegan + Tick(slot)*width
	}
	return nil, 0
}

// Next returns the tick at which the first occupied slot begins.
func (w *Wheel) Next() (Tick, bool) {
	timers, begins := w.nextSlot()
	return begins, timers != nil
}

// Advance takes out the timers that are due at or before now, and returns them,
// earliest first. Afterwards w.now equals now, and Wheel's rules hold. Ticks in
// which there is nothing to do cost nothing, so it can cross years in one call.
//
//edo:step 5.14
func (w *Wheel) Advance(now Tick) []*Entry {
	var due []*Entry
	for {
		timers, begins := w.nextSlot()
		if timers == nil || begins > now {
			w.now = now
			return due
		}
		w.now = begins
		for _, e := range timers.entries() {
			w.Remove(e)
			if e.when == w.now {
				due = append(due, e)
			} else {
				w.Insert(e)
			}
		}
	}
}
