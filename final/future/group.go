package future

import (
	"fmt"
	"slices"

	"github.com/edo/edo/final/internal/task"
)

// A group is the children of a combinator. They share one task, and so one waker
// and one budget.
type group[T any] struct {
	children []Future[T] // each is nil once ready or dropped
	first    int         // where the next poll begins
}

func newGroup[T any](children []Future[T]) group[T] {
	return group[T]{children: slices.Clone(children)}
}

// mustHaveAll is for a join, which has no value to give for a missing child.
func (g group[T]) mustHaveAll() group[T] {
	if i := slices.Index(g.children, nil); i >= 0 {
		g.Drop()
		panic(fmt.Sprintf("future: the future at index %d of a join is nil, so the join would never finish", i))
	}
	return g
}

// poll polls each unfinished child, and passes the value of any that is ready to
// finished, until that returns true. If the budget runs out first, the next poll
// begins with the next child, so a greedy child cannot starve the others.
func (g *group[T]) poll(cx *Context, finished func(i int, v T) (stop bool)) (stopped bool) {
	for n := range g.children {
		i := (g.first + n) % len(g.children)
		if g.children[i] == nil {
			continue
		}
		if p := g.children[i].Poll(cx); p.ready {
			g.children[i] = nil
			if finished(i, p.value) {
				return true
			}
		}
		if task.Of(cx).Budget <= 0 {
			g.first = i + 1
			cx.Wake(cx.Waker())
			break
		}
	}
	return false
}

// Drop drops the unfinished children, in order.
func (g *group[T]) Drop() { g.DropIn(nil) }

// DropIn implements task.PollDropper.
func (g *group[T]) DropIn(in *task.Context) {
	children := g.children
	g.children = nil
	task.DropEach(children, func(f Future[T]) { task.DropIn(in, f) })
}

// stopWith drops the children that lost, and returns the winner's value. If a
// loser panics, nobody will take that value, so it is dropped too.
func stopWith[T any](dropLosers func(), value T) Poll[T] {
	dropped := false
	defer func() {
		if !dropped {
			task.DropValue(value)
		}
	}()
	dropLosers()
	dropped = true
	return Ready(value)
}
