package timer

//edo:wrong 5.1 swaps-once "One swap is not enough"
func (h *Heap) up(i int) {
	for i > 0 {
		parent := (i - 1) / 2
		if h.entries[parent].when <= h.entries[i].when {
			return
		}
		h.swap(i, parent)
		return
	}
}

//edo:wrong 5.1 parent-is-half "(i-1)/2"
func (h *Heap) up(i int) {
	for i > 0 {
		parent := i / 2
		if h.entries[parent].when <= h.entries[i].when {
			return
		}
		h.swap(i, parent)
		i = parent
	}
}

//edo:wrong 5.1 forgets-the-index "its index field says"
func (h *Heap) Insert(e *Entry) {
	h.entries = append(h.entries, e)
	h.up(len(h.entries) - 1)
}

//edo:wrong 5.2 only-sinks "is due before its parent"
func (h *Heap) Remove(e *Entry) {
	hole, last := e.index, len(h.entries)-1
	h.swap(hole, last)
	h.entries[last] = nil
	h.entries = h.entries[:last]
	if hole < last {
		h.down(hole)
	}
}

//edo:wrong 5.2 keeps-the-pointer "spare capacity"
func (h *Heap) Remove(e *Entry) {
	hole, last := e.index, len(h.entries)-1
	h.swap(hole, last)
	h.entries = h.entries[:last]
	if hole < last {
		h.down(hole)
		h.up(hole)
	}
}

//edo:wrong 5.2 mends-a-hole-that-is-gone "leaves no hole to fill"
func (h *Heap) Remove(e *Entry) {
	hole, last := e.index, len(h.entries)-1
	h.swap(hole, last)
	h.entries[last] = nil
	h.entries = h.entries[:last]
	h.down(hole)
	h.up(hole)
}

//edo:wrong 5.2 takes-any-earlier-child "the earlier child"
func (h *Heap) down(i int) {
	for {
		earliest := i
		for _, child := range [...]int{2*i + 1, 2*i + 2} {
			if child < len(h.entries) && h.entries[child].when < h.entries[i].when {
				earliest = child
			}
		}
		if earliest == i {
			return
		}
		h.swap(i, earliest)
		i = earliest
	}
}

//edo:wrong 5.3 leaves-what-is-due-now "due exactly now"
func (h *Heap) Advance(now Tick) []*Entry {
	var due []*Entry
	for len(h.entries) > 0 && h.entries[0].when < now {
		due = append(due, h.entries[0])
		h.Remove(h.entries[0])
	}
	return due
}

//edo:wrong 5.3 takes-only-one "every timer that has come due"
func (h *Heap) Advance(now Tick) []*Entry {
	var due []*Entry
	if len(h.entries) > 0 && h.entries[0].when <= now {
		due = append(due, h.entries[0])
		h.Remove(h.entries[0])
	}
	return due
}

//edo:right 5.2 recursive
func (h *Heap) down(i int) {
	child := 2*i + 1
	if child+1 < len(h.entries) && h.entries[child+1].when <= h.entries[child].when {
		child++
	}
	if child < len(h.entries) && h.entries[child].when < h.entries[i].when {
		h.swap(i, child)
		h.down(child)
	}
}

func (h *Heap) Remove(e *Entry) {
	for e.index > 0 {
		h.swap(e.index, (e.index-1)/2)
	}
	last := len(h.entries) - 1
	h.swap(0, last)
	h.entries = slices.Delete(h.entries, last, last+1)
	if last > 0 {
		h.down(0)
	}
}

//edo:wrong 5.1 mends-every-entry "Only the new entry"
func (h *Heap) Insert(e *Entry) {
	e.index = len(h.entries)
	h.entries = append(h.entries, e)
	for i := range h.entries {
		h.up(i)
	}
}

//edo:wrong 5.2 searches-for-it "e.index says where"
func (h *Heap) Remove(e *Entry) {
	hole, last := slices.Index(h.entries, e), len(h.entries)-1
	h.swap(hole, last)
	h.entries[last] = nil
	h.entries = h.entries[:last]
	if hole < last {
		h.down(hole)
		h.up(hole)
	}
}

//edo:wrong 5.2 mends-every-entry "must not go through the slice"
func (h *Heap) Remove(e *Entry) {
	hole, last := e.index, len(h.entries)-1
	h.swap(hole, last)
	h.entries[last] = nil
	h.entries = h.entries[:last]
	for i := range h.entries {
		h.up(i)
	}
}

//edo:wrong 5.2 reads-the-index-after-the-swap "before you swap"
func (h *Heap) Remove(e *Entry) {
	last := len(h.entries) - 1
	h.swap(e.index, last)
	h.entries[last] = nil
	h.entries = h.entries[:last]
	if e.index < last {
		h.down(e.index)
		h.up(e.index)
	}
}

//edo:wrong 5.3 searches-for-the-nearest "always at the front"
func (h *Heap) Next() (Tick, bool) {
	if len(h.entries) == 0 {
		return 0, false
	}
	nearest := h.entries[0].when
	for _, e := range h.entries {
		nearest = min(nearest, e.when)
	}
	return nearest, true
}

//edo:wrong 5.2 closes-the-gap "its index field says"
func (h *Heap) Remove(e *Entry) {
	h.entries = slices.Delete(h.entries, e.index, e.index+1)
}

//edo:wrong 5.3 cuts-off-the-front "rules hold again"
func (h *Heap) Advance(now Tick) (due []*Entry) {
	for len(h.entries) > 0 && h.entries[0].when <= now {
		due, h.entries = append(due, h.entries[0]), h.entries[1:]
	}
	return due
}
