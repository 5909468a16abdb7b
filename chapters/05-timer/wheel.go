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

// A Wheel is a Store that never compares one timer with another. It reads a
// tick as digits in base 64, and files a timer under the highest digit in which
// it differs from now. The zero Wheel is empty, at tick 0.
//
// Every timer is where place would put it now. So each occupied slot is later
// in its level's turn than now, and a lower level is due before a higher one.
type Wheel struct {
	now    Tick
	levels [levels + 1]level
}

type level struct {
	occupied uint64 // bit s is set when slots[s] is not empty
	slots    [slots]list
}

// place returns the level and slot for a timer that is due at the tick when,
// which is after now. The level is the highest base-64 digit in which the two
// differ, counting the lowest as 0, and the slot is that digit of when. If they
// differ above the top level, the place is slot 0 of beyond.
//
//edo:step 5.11
func place(now, when Tick) (level, slot int) {
	level = (bits.Len64(uint64(now^when)) - 1) / slotBits
	if level >= levels {
		return beyond, 0
	}
	return level, int(when >> (level * slotBits) % slots)
}

// Insert puts e in the list at its place, records the place in e, and marks
// the slot occupied.
//
//edo:step 5.12
func (w *Wheel) Insert(e *Entry) {
	e.level, e.slot = place(w.now, e.when)
	level := &w.levels[e.level]
	level.slots[e.slot].push(e)
	level.occupied |= 1 << e.slot
}

// Remove takes e out of its list. If that empties the slot, it is no longer
// marked occupied.
//
//edo:step 5.12
func (w *Wheel) Remove(e *Entry) {
	level := &w.levels[e.level]
	level.slots[e.slot].remove(e)
	if level.slots[e.slot].first == nil {
		level.occupied &^= 1 << e.slot
	}
}

// nextSlot finds the slot that is due first: the lowest occupied slot of the
// lowest occupied level. It returns that slot's list and the tick at which it
// begins, which is now with that level's digit set to the slot and the lower
// digits zero. The level beyond is searched last, and its slot 0 begins where
// the top level's turn ends. In an empty wheel the list is nil.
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
// earliest first. It jumps from one occupied slot to the next, never tick by
// tick. At each it moves w.now to the slot's beginning and empties the slot: a
// timer due then is taken, and any other is inserted again. At the end w.now
// equals now.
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
