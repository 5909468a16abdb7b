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

// Poll answers as the inner future does. In each poll, the futures below find
// PerPoll units under the key remaining, whatever earlier polls have spent and
// whatever other tasks are doing. They also find everything else that cx carries.
//
//edo:step 7.1
func (f *BudgetedFuture[T]) Poll(cx *future.Context) future.Poll[T] {
	left := PerPoll
	return f.inner.Poll(remaining.With(cx, &left))
}

// Drop gives up on the inner future.
func (f *BudgetedFuture[T]) Drop() { future.Drop(f.inner) }

// spend reports whether the task may do one more operation in this poll, and takes
// one unit for it if so. Without a budget it always may.
//
// A leaf that is refused returns Pending, and does nothing else. That must cost
// the task its turn and no more. A task that is not refused gets no extra poll.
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

// Poll answers as the inner future does when polled once with cx, unless the
// budget is empty. Then the answer is Pending, and the task loses nothing but its
// turn.
//
// Only progress costs: an operation takes one unit in the poll in which it
// completes, and none before. What the inner future spends itself stays spent, and
// a budget never goes below zero. cx may have no budget at all.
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
