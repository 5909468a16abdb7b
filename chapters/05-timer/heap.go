package timer

// A Heap is a Store that keeps its nearest timer in front. The zero Heap is
// empty.
//
// Its rules: the entry at i has its children at 2i+1 and 2i+2, and is due no
// later than either. Every entry's index field is its own i.
type Heap struct {
	entries []*Entry
}

// swap exchanges two entries, and keeps their index fields correct.
func (h *Heap) swap(i, j int) {
	h.entries[i], h.entries[j] = h.entries[j], h.entries[i]
	h.entries[i].index, h.entries[j].index = i, j
}

// up puts in order a heap whose only fault is that the entry at i may be too far
// from the front. It moves no entry that could stay where it is, and looks only
// along one path between top and bottom.
//
//edo:step 5.1
func (h *Heap) up(i int) {
	for i > 0 {
		parent := (i - 1) / 2
		if h.entries[parent].when <= h.entries[i].when {
			return
		}
		h.swap(i, parent)
		i = parent
	}
}

// Insert adds e. Heap's rules hold afterwards, and the work grows with the
// number of rows, not of entries.
//
//edo:step 5.1
func (h *Heap) Insert(e *Entry) {
	e.index = len(h.entries)
	h.entries = append(h.entries, e)
	h.up(e.index)
}

// down puts in order a heap whose only fault is that the entry at i may be too
// near the front. It moves no entry that could stay where it is, and changes
// only one path between top and bottom.
//
//edo:step 5.2
func (h *Heap) down(i int) {
	for {
		earliest := i
		for _, child := range [...]int{2*i + 1, 2*i + 2} {
			if child < len(h.entries) && h.entries[child].when < h.entries[earliest].when {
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

// Remove takes e out, wherever it is. Heap's rules hold afterwards, and nothing
// in h keeps the collector from freeing e. The work grows with the number of
// rows, not of entries.
//
//edo:step 5.2
func (h *Heap) Remove(e *Entry) {
	hole, last := e.index, len(h.entries)-1
	h.swap(hole, last)
	h.entries[last] = nil
	h.entries = h.entries[:last]
	if hole < last {
		h.down(hole)
		h.up(hole)
	}
}

// Next returns the tick of the nearest timer, or false if there is none. It
// changes nothing, and costs the same in a heap of any size.
//
//edo:step 5.3
func (h *Heap) Next() (Tick, bool) {
	if len(h.entries) == 0 {
		return 0, false
	}
	return h.entries[0].when, true
}

// Advance takes out the timers that are due at or before now, and returns them,
// earliest first. It never goes through the timers that stay.
//
//edo:step 5.3
func (h *Heap) Advance(now Tick) []*Entry {
	var due []*Entry
	for len(h.entries) > 0 && h.entries[0].when <= now {
		due = append(due, h.entries[0])
		h.Remove(h.entries[0])
	}
	return due
}
