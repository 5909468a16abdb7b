// Package fifo has the buffer inside channels and unbounded run queues.
package fifo

// keptSlots is the size below which a Queue never shrinks. Above it, a burst's
// memory is given back as the queue drains.
const keptSlots = 1024

// A Queue is a first-in, first-out ring that grows on demand. The zero Queue is empty.
// It is not safe for concurrent use.
type Queue[T any] struct {
	slots     []T // none, or a power of two
	head, len int
}

// Len returns the number of values.
func (q *Queue[T]) Len() int { return q.len }

// At returns the value that is i places from the front.
func (q *Queue[T]) At(i int) *T { return &q.slots[(q.head+i)&(len(q.slots)-1)] }

// Push adds v at the back.
func (q *Queue[T]) Push(v T) {
	if q.len == len(q.slots) {
		q.resize(max(1, 2*q.len))
	}
	*q.At(q.len) = v
	q.len++
}

// Pop removes and returns the value at the front, or the zero value if there is none.
func (q *Queue[T]) Pop() (v T) {
	if q.len == 0 {
		return v
	}
	v, q.slots[q.head] = q.slots[q.head], v
	q.head = (q.head + 1) & (len(q.slots) - 1)
	q.len--
	if len(q.slots) > keptSlots && q.len < len(q.slots)/4 {
		q.resize(len(q.slots) / 2)
	}
	return v
}

// Drain empties the queue, and returns its values in order.
func (q *Queue[T]) Drain() []T {
	q.resize(q.len)
	values := q.slots
	*q = Queue[T]{}
	return values
}

func (q *Queue[T]) resize(size int) {
	slots := make([]T, size)
	for i := range q.len {
		slots[i] = *q.At(i)
	}
	q.slots, q.head = slots, 0
}
