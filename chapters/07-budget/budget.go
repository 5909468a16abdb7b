package budget

import future "github.com/edo/edo/chapters/01-future"

// PerPoll is how many operations a task may complete in one poll.
const PerPoll = 128

// remaining is where a Context carries what is left of the poll's budget. A
// Context without it has no limit.
var remaining future.Key[*int]

// A BudgetedFuture is the root of a task that has a budget.
type BudgetedFuture[T any] struct{ inner future.Future[T] }

// Budgeted wraps the root of a task, to give each of its polls a budget.
func Budgeted[T any](f future.Future[T]) *BudgetedFuture[T] { return &BudgetedFuture[T]{f} }

// Poll polls the inner future once, and returns its answer. The Context that it
// passes is cx with a full budget, PerPoll, under the key remaining. Nothing is
// carried over from an earlier poll, or shared with another task.
//
//edo:step 7.1
func (f *BudgetedFuture[T]) Poll(cx *future.Context) future.Poll[T] {
	left := PerPoll
	return f.inner.Poll(remaining.With(cx, &left))
}

// Drop gives up on the inner future.
func (f *BudgetedFuture[T]) Drop() { future.Drop(f.inner) }

// spend takes one unit from cx's budget and returns true. If none is left, it
// takes nothing, wakes cx's waker, since nothing else will, and returns false.
// If cx has no budget, it returns true. When it returns true it wakes nobody.
//
//edo:step 7.2
func spend(cx *future.Context) bool {
	left, limited := remaining.From(cx)
	if !limited {
		return true
	}
	if *left == 0 {
		cx.Waker().Wake()
		return false
	}
	*left--
	return true
}

// A ChargedFuture is an operation that costs one unit of the budget.
type ChargedFuture[T any] struct{ inner future.Future[T] }

// Charge wraps a leaf future, so that completing it costs one unit.
func Charge[T any](f future.Future[T]) *ChargedFuture[T] { return &ChargedFuture[T]{f} }

// Poll spends a unit, and then polls the inner future once, with cx, and returns
// its answer. If there is no unit to spend, it returns Pending without that
// poll. If the inner future is Pending, that one unit is given back, but not the
// units that the inner future spent itself, and waking is the inner future's
// job. cx may have no budget at all.
//
//edo:step 7.3
func (f *ChargedFuture[T]) Poll(cx *future.Context) future.Poll[T] {
	if !spend(cx) {
		return future.Pending[T]()
	}
	answer := f.inner.Poll(cx)
	if _, ready := answer.Get(); !ready {
		if left, limited := remaining.From(cx); limited {
			*left++
		}
	}
	return answer
}

// Drop gives up on the inner future.
func (f *ChargedFuture[T]) Drop() { future.Drop(f.inner) }
