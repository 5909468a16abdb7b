package future

import (
	"slices"

	"github.com/edo/edo/final/internal/task"
)

// Race returns a future for the value of whichever of fs is ready first, and
// drops the rest. A nil future is never ready. It panics if there is no other kind.
//
// A tie goes to the earliest argument, with two exceptions: just after the task's
// budget has run out, and in one of about every 128 races that a task runs. So
// in a loop, a future that is always ready cannot starve the others, and a loop
// must not rely on the order.
//
// Dropping it drops all of fs.
func Race[T any](fs ...Future[T]) Future[T] { return newRace(slices.Clone(fs)) }

func newRace[T any](fs []Future[T]) *race[T] {
	if !slices.ContainsFunc(fs, func(f Future[T]) bool { return f != nil }) {
		panic("future: a race with no future in it would never finish")
	}
	return &race[T]{group: group[T]{children: fs}}
}

type race[T any] struct {
	group[T]
	started bool
}

func (r *race[T]) Poll(cx *Context) Poll[T] {
	in := task.Of(cx)
	if r.children == nil {
		panic(finished)
	}
	if !r.started {
		r.started, r.first = true, in.FirstInRace(len(r.children))
	}
	budget := in.Budget
	if budget <= 0 { // even a child that takes no budget must let other tasks run
		r.first++
		cx.Wake(cx.Waker())
		return Pending[T]()
	}
	var winner T
	won := r.poll(cx, func(_ int, v T) bool {
		winner = v
		return true
	})
	if !won {
		return Pending[T]()
	}
	in.Budget = min(in.Budget, budget-1)
	return stopWith(func() { r.DropIn(in) }, winner)
}

// Select is [Race] for two futures of different types. For more than two, use
// [Choose]. Dropping it drops both.
func Select[L, R any](left Future[L], right Future[R]) Future[Either[L, R]] {
	if left == nil || right == nil {
		panic("future: Select of a nil future; to leave one out, use Choose")
	}
	return Race(
		Map(left, func(v L) Either[L, R] { return Either[L, R]{IsLeft: true, Left: v} }),
		Map(right, func(v R) Either[L, R] { return Either[L, R]{Right: v} }),
	)
}

// Either is the value of a [Select]: Left if IsLeft, and otherwise Right.
type Either[L, R any] struct {
	IsLeft bool
	Left   L
	Right  R
}

// Drop drops the value of a Select that nobody wants.
func (e Either[L, R]) Drop() {
	if e.IsLeft {
		task.DropValue(e.Left)
	} else {
		task.DropValue(e.Right)
	}
}
