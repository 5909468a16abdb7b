//go:build explore

package queue

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/edo/edo/final/internal/task"
	"github.com/edo/edo/internal/kit/explore"
)

// A checklist checks that each item that is made is taken exactly once.
type checklist[T any] struct {
	s   *explore.Scenario
	out map[*T]bool
}

func newChecklist[T any](s *explore.Scenario) checklist[T] { return checklist[T]{s, map[*T]bool{}} }

func (l checklist[T]) make() *T {
	v := new(T)
	l.out[v] = true
	return v
}

func (l checklist[T]) take(v *T) {
	if !l.out[v] {
		l.s.Failf("an empty slot was taken, or an item was taken twice")
	}
	delete(l.out, v)
}

// pop takes one item from a queue, and reports whether there was one.
func (l checklist[T]) pop(from interface{ Pop() *T }) bool {
	v := from.Pop()
	if v != nil {
		l.take(v)
	}
	return v != nil
}

// settle empties the queues, once the threads have ended.
func (l checklist[T]) settle(queues ...interface{ Pop() *T }) {
	l.s.Wait()
	for _, q := range queues {
		for l.pop(q) {
		}
	}
	assert.Empty(l.s, l.out, "items were lost")
}

func TestExploreOwnerAndThieves(t *testing.T) {
	explore.Check(t, explore.Options{Preemptions: 2}, func(s *explore.Scenario) {
		const capacity = 2
		ring, items := NewRing[int](capacity), newChecklist[int](s)
		ring.heads.Store(pack(1<<32-1, 1<<32-1)) // the counters wrap on the way
		ring.tail.Store(1<<32 - 1)
		ring.Push(items.make())
		ring.Push(items.make())

		s.Go("thief 1", func() { ring.StealHalf(capacity, items.take) })
		s.Go("thief 2", func() { ring.StealHalf(capacity, items.take) })
		s.Go("owner", func() {
			items.pop(ring)
			for range 2 {
				if v := items.make(); !ring.Push(v) {
					items.take(v)
				}
			}
		})
		items.settle(ring)
		assert.Equal(s, capacity, ring.Room(), "a thief kept its claim")
	})
}

func TestExploreOverflow(t *testing.T) {
	explore.Check(t, explore.Options{Preemptions: 2}, func(s *explore.Scenario) {
		var global Global
		full, empty, tasks := NewRing[task.Task](4), NewRing[task.Task](4), newChecklist[task.Task](s)
		for range 4 {
			full.Push(tasks.make())
		}
		s.Go("owner", func() { global.Overflow(full, tasks.make(), nil) })
		s.Go("thief", func() { full.StealHalf(4, tasks.take) })
		s.Go("idle worker", func() {
			if first := global.Refill(empty, 1, nil); first != nil {
				tasks.take(first)
			}
		})
		tasks.settle(full, empty, &global)
		assert.Zero(s, global.Len())
	})
}
