// Package atomic is sync/atomic's types, in a form that a test can explore.
// Outside an exploration each method is the standard one, after one check of a
// global variable. Inside, the explorer may switch threads before and after it.
package atomic

import (
	"fmt"
	"unsafe"

	"github.com/edo/edo/internal/kit/explore/sched"
)

// A cell is an atomic as the explorer uses it. Only one thread runs at a time,
// so a peek (a read) and then a poke (a write) act as one instruction.
type cell[T comparable] struct {
	at   unsafe.Pointer
	peek func() T
	poke func(T)
}

func (c cell[T]) load(r *sched.Run) T {
	r.Before(sched.Load, c.at, nil)
	value := c.peek()
	r.After(c.at, sched.Looked, func() string { return "Load: " + r.Story.Show(c.at, value) })
	return value
}

func (c cell[T]) store(r *sched.Run, value T) {
	c.update(r, sched.Store, "Store", func(T) T { return value })
}

func (c cell[T]) swap(r *sched.Run, value T) T {
	return c.update(r, sched.Update, "Swap", func(T) T { return value })
}

// update replaces the value with next(value), and returns the old one.
func (c cell[T]) update(r *sched.Run, op sched.Op, method string, next func(T) T) T {
	r.Before(op, c.at, nil)
	old := c.peek()
	value := next(old)
	c.poke(value)
	r.After(c.at, effect(value != old), func() string {
		return fmt.Sprintf("%s: %s -> %s", method, r.Story.Show(c.at, old), r.Story.Show(c.at, value))
	})
	return old
}

func (c cell[T]) compareAndSwap(r *sched.Run, old, value T) bool {
	r.Before(sched.Update, c.at, nil)
	found := c.peek()
	if found == old {
		c.poke(value)
	}
	r.After(c.at, effect(found == old && value != old), func() string {
		if found != old {
			return fmt.Sprintf("CompareAndSwap fails: %s, not %s", r.Story.Show(c.at, found), r.Story.Show(c.at, old))
		}
		return fmt.Sprintf("CompareAndSwap: %s -> %s", r.Story.Show(c.at, old), r.Story.Show(c.at, value))
	})
	return found == old
}

func effect(changed bool) sched.Effect {
	if changed {
		return sched.Changed
	}
	return sched.Looked
}
