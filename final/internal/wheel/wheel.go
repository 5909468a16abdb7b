// Package wheel is a hierarchical timing wheel: a set of deadlines with
// constant-time insertion and removal. It has no clock and no lock.
package wheel

import "math/bits"

const (
	slotBits = 6
	slots    = 1 << slotBits

	// Nine levels span 2^54 ticks. Even with a tick of a microsecond that is more than
	// a time.Duration can hold, so no deadline ever has to go around the wheel twice.
	levels = 9

	// MaxTick is the latest deadline that a Wheel takes.
	MaxTick = 1<<(slotBits*levels) - 1
)

// An Entry is one deadline. It is linked into the wheel, which never allocates.
type Entry[T any] struct {
	Value      T
	tick       int64
	prev, next *Entry[T]
}

// A Wheel files each entry by the highest base-64 digit in which its deadline
// differs from the present: that digit's position is the level, and its value
// the slot. When the present reaches a slot above level 0, the entries there
// agree with it in one more digit, and cascade down.
//
// So an entry's place can always be worked out from its deadline, and the
// nearest one is in the first occupied slot of the lowest occupied level.
//
// The zero Wheel is empty and at tick 0.
type Wheel[T any] struct {
	now      int64
	len      int
	occupied [levels]uint64 // one bit a slot
	slots    [levels][slots]struct{ head, tail *Entry[T] }
}

// Len returns the number of entries.
func (w *Wheel[T]) Len() int { return w.len }

func (w *Wheel[T]) place(tick int64) (level, slot int) {
	level = (bits.Len64(uint64(tick^w.now)|1) - 1) / slotBits
	return level, int(tick>>(level*slotBits)) % slots
}

// Insert adds e, which must not be in a wheel. A tick in the past is due at once.
func (w *Wheel[T]) Insert(e *Entry[T], tick int64) {
	e.tick = max(tick, w.now)
	level, slot := w.place(e.tick)
	list := &w.slots[level][slot]
	if e.prev, e.next = list.tail, nil; e.prev == nil {
		list.head = e
	} else {
		e.prev.next = e
	}
	list.tail = e
	w.occupied[level] |= 1 << slot
	w.len++
}

// Remove takes out e, which must be in w.
func (w *Wheel[T]) Remove(e *Entry[T]) {
	level, slot := w.place(e.tick)
	list := &w.slots[level][slot]
	if e.prev == nil {
		list.head = e.next
	} else {
		e.prev.next = e.next
	}
	if e.next == nil {
		list.tail = e.prev
	} else {
		e.next.prev = e.prev
	}
	e.prev, e.next = nil, nil
	if list.head == nil {
		w.occupied[level] &^= 1 << slot
	}
	w.len--
}

// Next returns the tick at which Pop next has work to do, even if that is only a cascade.
// No deadline is earlier.
func (w *Wheel[T]) Next() (tick int64, ok bool) {
	for level, occupied := range w.occupied {
		if occupied != 0 {
			shift := level * slotBits
			higherDigits := w.now >> (shift + slotBits) << (shift + slotBits)
			return higherDigits | int64(bits.TrailingZeros64(occupied))<<shift, true
		}
	}
	return 0, false
}

// Pop removes and returns the earliest entry that is due at now, or nil.
func (w *Wheel[T]) Pop(now int64) *Entry[T] {
	now = max(now, w.now)
	for {
		tick, ok := w.Next()
		if !ok || tick > now {
			w.now = now
			return nil
		}
		level, slot := w.place(tick)
		w.now = tick
		if level == 0 {
			e := w.slots[0][slot].head
			w.Remove(e)
			return e
		}
		w.cascade(level, slot)
	}
}

func (w *Wheel[T]) cascade(level, slot int) {
	list := &w.slots[level][slot]
	e := list.head
	list.head, list.tail = nil, nil
	w.occupied[level] &^= 1 << slot
	for e != nil {
		next := e.next
		w.len--
		w.Insert(e, e.tick)
		e = next
	}
}
