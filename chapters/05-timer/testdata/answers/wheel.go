package timer

//edo:wrong 5.11 by-distance "not by how far away"
func place(now, when Tick) (level, slot int) {
	level = (bits.Len64(uint64(when-now)) - 1) / slotBits
	if level >= levels {
		return beyond, 0
	}
	return level, int(when >> (level * slotBits) % slots)
}

//edo:wrong 5.11 wraps-round "a whole turn early"
func place(now, when Tick) (level, slot int) {
	level = (bits.Len64(uint64(now^when)) - 1) / slotBits
	level = min(level, levels-1)
	return level, int(when >> (level * slotBits) % slots)
}

//edo:wrong 5.11 counts-bits-from-one "should be level 0"
func place(now, when Tick) (level, slot int) {
	level = bits.Len64(uint64(now^when)) / slotBits
	if level >= levels {
		return beyond, 0
	}
	return level, int(when >> (level * slotBits) % slots)
}

//edo:right 5.11 digit-by-digit
func place(now, when Tick) (level, slot int) {
	for level := range levels {
		if now/slots == when/slots {
			return level, int(when % slots)
		}
		now, when = now/slots, when/slots
	}
	return beyond, 0
}

//edo:wrong 5.12 changes-a-copy "change a copy"
func (w *Wheel) Insert(e *Entry) {
	e.level, e.slot = place(w.now, e.when)
	level := w.levels[e.level]
	level.slots[e.slot].push(e)
	level.occupied |= 1 << e.slot
}

//edo:wrong 5.12 always-clears-the-bit "would never be found"
func (w *Wheel) Remove(e *Entry) {
	level := &w.levels[e.level]
	level.slots[e.slot].remove(e)
	level.occupied &^= 1 << e.slot
}

//edo:wrong 5.12 never-clears-the-bit "wake for nothing"
func (w *Wheel) Remove(e *Entry) {
	level := &w.levels[e.level]
	level.slots[e.slot].remove(e)
}

//edo:wrong 5.13 counts-from-now "digits above"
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
		return &level.slots[slot], w.now + Tick(slot)*width
	}
	return nil, 0
}

//edo:wrong 5.13 returns-a-copy "not at a copy"
func (w *Wheel) nextSlot() (timers *list, begins Tick) {
	for l := range w.levels {
		level := w.levels[l]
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

//edo:wrong 5.13 beyond-is-like-the-rest "current turn ends"
func (w *Wheel) nextSlot() (timers *list, begins Tick) {
	for l := range w.levels {
		level := &w.levels[l]
		if level.occupied == 0 {
			continue
		}
		slot := bits.TrailingZeros64(level.occupied)
		width := Tick(1) << (l * slotBits)
		turnBegan := w.now - w.now%(width*slots)
		return &level.slots[slot], turnBegan + Tick(slot)*width
	}
	return nil, 0
}

//edo:right 5.13 with-shifts
func (w *Wheel) nextSlot() (timers *list, begins Tick) {
	for l := range levels {
		for s := range slots {
			if timers := &w.levels[l].slots[s]; timers.first != nil {
				return timers, timers.first.when >> (l * slotBits) << (l * slotBits)
			}
		}
	}
	if timers := &w.levels[beyond].slots[0]; timers.first != nil {
		return timers, w.now | (1<<(levels*slotBits) - 1) + 1
	}
	return nil, 0
}

//edo:wrong 5.14 fires-the-whole-slot "would fire early"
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
			due = append(due, e)
		}
	}
}

//edo:wrong 5.14 takes-all-that-are-due "without cascading"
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
			if e.when <= now {
				due = append(due, e)
			} else {
				w.Insert(e)
			}
		}
	}
}

//edo:wrong 5.14 now-stays-behind "w.now must be now"
func (w *Wheel) Advance(now Tick) []*Entry {
	var due []*Entry
	for {
		timers, begins := w.nextSlot()
		if timers == nil || begins > now {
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

//edo:wrong 5.14 inserts-before-moving "move w.now before"
func (w *Wheel) Advance(now Tick) []*Entry {
	var due []*Entry
	for {
		timers, begins := w.nextSlot()
		if timers == nil || begins > now {
			w.now = now
			return due
		}
		for _, e := range timers.entries() {
			w.Remove(e)
			if e.when == begins {
				due = append(due, e)
			} else {
				w.Insert(e)
			}
		}
	}
}

//edo:wrong 5.14 drains-the-live-list "may correctly go back"
func (w *Wheel) Advance(now Tick) []*Entry {
	var due []*Entry
	for {
		timers, begins := w.nextSlot()
		if timers == nil || begins > now {
			w.now = now
			return due
		}
		w.now = begins
		for timers.first != nil {
			e := timers.first
			w.Remove(e)
			if e.when == w.now {
				due = append(due, e)
			} else {
				w.Insert(e)
			}
		}
	}
}

//edo:wrong 5.14 tick-by-tick "never tick by tick"
func (w *Wheel) Advance(now Tick) (due []*Entry) {
	for w.now < now {
		timers, begins := w.nextSlot()
		if w.now++; timers == nil || begins != w.now {
			continue
		}
		for _, e := range timers.entries() {
			if w.Remove(e); e.when == w.now {
				due = append(due, e)
			} else {
				w.Insert(e)
			}
		}
	}
	return due
}

//edo:wrong 5.11 one-level-too-many "from 6 upwards"
func place(now, when Tick) (level, slot int) {
	level = (bits.Len64(uint64(now^when)) - 1) / slotBits
	if level > levels {
		return beyond, 0
	}
	return level, int(when >> (level * slotBits) % slots)
}

//edo:wrong 5.13 never-looks-beyond "Level 6 is beyond"
func (w *Wheel) nextSlot() (timers *list, begins Tick) {
	for l := range levels {
		level := &w.levels[l]
		if level.occupied == 0 {
			continue
		}
		slot := bits.TrailingZeros64(level.occupied)
		width := Tick(1) << (l * slotBits)
		turnBegan := w.now - w.now%(width*slots)
		return &level.slots[slot], turnBegan + Tick(slot)*width
	}
	return nil, 0
}

//edo:wrong 5.14 leaves-the-bit-set "clears the slot's occupied bit"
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
			timers.remove(e)
			if e.when == w.now {
				due = append(due, e)
			} else {
				w.Insert(e)
			}
		}
	}
}

//edo:right 5.14 sorts-what-is-due
func (w *Wheel) Advance(now Tick) (due []*Entry) {
	var met []*Entry
	for timers, begins := w.nextSlot(); timers != nil && begins <= now; timers, begins = w.nextSlot() {
		met = append(met, timers.first)
		w.Remove(timers.first)
	}
	w.now = now
	for _, e := range met {
		if e.when <= now {
			due = append(due, e)
		} else {
			w.Insert(e)
		}
	}
	slices.SortFunc(due, func(a, b *Entry) int { return int(a.when) - int(b.when) })
	return due
}

//edo:wrong 5.12 counts-the-slot "too slow"
func (w *Wheel) Remove(e *Entry) {
	level := &w.levels[e.level]
	level.slots[e.slot].remove(e)
	if len(level.slots[e.slot].entries()) == 0 {
		level.occupied &^= 1 << e.slot
	}
}
