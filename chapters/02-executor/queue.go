package executor

// A Queue is first in, first out, and has no limit. The zero Queue is empty.
// It is for one goroutine at a time.
type Queue[T any] struct {
	items []T // oldest first
}

// Len returns the number of items in the queue.
func (q *Queue[T]) Len() int { return len(q.items) }

// Push adds v at the back. It never waits, however many items there are, and
// only rarely copies them, even if pushes and pops take turns.
//
//edo:step 2.1
func (q *Queue[T]) Push(v T) {
	q.items = append(q.items, v)
}

// Pop removes and returns the item at the front, or returns the zero value and
// false if there is none. It is as quick for a long queue as for a short one.
// The queue keeps no copy of a popped item, so the collector can free it.
//
//edo:step 2.1
func (q *Queue[T]) Pop() (v T, ok bool) {
	if len(q.items) == 0 {
		return v, false
	}
	var zero T
	v, q.items[0] = q.items[0], zero
	q.items = q.items[1:]
	return v, true
}
