package budget

//edo:wrong 7.1 passes-the-old-context "returns a new Context"
func (f *BudgetedFuture[T]) Poll(cx *future.Context) future.Poll[T] {
	left := PerPoll
	remaining.With(cx, &left)
	return f.inner.Poll(cx)
}

//edo:wrong 7.1 one-counter-for-all "cannot share a counter"
func (f *BudgetedFuture[T]) Poll(cx *future.Context) future.Poll[T] {
	unitsLeft = PerPoll
	return f.inner.Poll(remaining.With(cx, &unitsLeft))
}

var unitsLeft int

//edo:wrong 7.1 a-new-context "has been lost"
func (f *BudgetedFuture[T]) Poll(cx *future.Context) future.Poll[T] {
	left := PerPoll
	return f.inner.Poll(remaining.With(future.NewContext(cx.Waker()), &left))
}

//edo:right 7.1 with-new
func (f *BudgetedFuture[T]) Poll(cx *future.Context) future.Poll[T] {
	return f.inner.Poll(remaining.With(cx, new(PerPoll)))
}

//edo:wrong 7.2 refuses-without-a-wake "nobody holds its waker"
func spend(cx *future.Context) bool {
	left, limited := remaining.From(cx)
	if !limited {
		return true
	}
	if *left == 0 {
		return false
	}
	*left--
	return true
}

//edo:wrong 7.2 no-budget-is-empty "has no budget"
func spend(cx *future.Context) bool {
	left, limited := remaining.From(cx)
	if !limited || *left == 0 {
		cx.Waker().Wake()
		return false
	}
	*left--
	return true
}

//edo:wrong 7.2 takes-before-looking "the last included"
func spend(cx *future.Context) bool {
	left, limited := remaining.From(cx)
	if !limited {
		return true
	}
	if *left--; *left <= 0 {
		cx.Waker().Wake()
		return false
	}
	return true
}

//edo:right 7.2 with-exhausted
func spend(cx *future.Context) bool {
	if exhausted(cx) {
		cx.Wake(cx.Waker())
		return false
	}
	if left, ok := remaining.From(cx); ok {
		*left--
	}
	return true
}

//edo:wrong 7.3 pending-is-charged "never reached"
func (f *ChargedFuture[T]) Poll(cx *future.Context) future.Poll[T] {
	if !spend(cx) {
		return future.Pending[T]()
	}
	return f.inner.Poll(cx)
}

//edo:wrong 7.3 tries-then-pays "cannot be put back"
func (f *ChargedFuture[T]) Poll(cx *future.Context) future.Poll[T] {
	answer := f.inner.Poll(cx)
	if _, ready := answer.Get(); ready && !spend(cx) {
		return future.Pending[T]()
	}
	return answer
}

//edo:wrong 7.3 refunds-with-no-budget "no counter to give a unit back to"
func (f *ChargedFuture[T]) Poll(cx *future.Context) future.Poll[T] {
	if !spend(cx) {
		return future.Pending[T]()
	}
	answer := f.inner.Poll(cx)
	if _, ready := answer.Get(); !ready {
		left, _ := remaining.From(cx)
		*left++
	}
	return answer
}

//edo:wrong 7.3 restores-the-old-value "only the one that Charge took"
func (f *ChargedFuture[T]) Poll(cx *future.Context) future.Poll[T] {
	left, limited := remaining.From(cx)
	if !limited {
		return f.inner.Poll(cx)
	}
	before := *left
	if spend(cx) {
		if v, ready := f.inner.Poll(cx).Get(); ready {
			return future.Ready(v)
		}
	}
	*left = before
	return future.Pending[T]()
}

//edo:right 7.3 no-budget-first
func (f *ChargedFuture[T]) Poll(cx *future.Context) future.Poll[T] {
	left, limited := remaining.From(cx)
	if !limited {
		return f.inner.Poll(cx)
	}
	if spend(cx) {
		if v, ready := f.inner.Poll(cx).Get(); ready {
			return future.Ready(v)
		}
		*left++
	}
	return future.Pending[T]()
}

//edo:wrong 7.3 pays-afterwards-without-looking "below zero"
func (f *ChargedFuture[T]) Poll(cx *future.Context) future.Poll[T] {
	if exhausted(cx) {
		cx.Waker().Wake()
		return future.Pending[T]()
	}
	answer := f.inner.Poll(cx)
	left, limited := remaining.From(cx)
	if _, ready := answer.Get(); ready && limited {
		*left--
	}
	return answer
}

//edo:right 7.3 looks-first-and-pays-afterwards
func (f *ChargedFuture[T]) Poll(cx *future.Context) future.Poll[T] {
	if exhausted(cx) {
		cx.Waker().Wake()
		return future.Pending[T]()
	}
	answer := f.inner.Poll(cx)
	if _, ready := answer.Get(); ready && !exhausted(cx) {
		spend(cx)
	}
	return answer
}

//edo:wrong 7.1 keeps-the-first-context "an earlier poll"
type BudgetedFuture[T any] struct {
	inner future.Future[T]
	cx    *future.Context
	left  int
}

func Budgeted[T any](f future.Future[T]) *BudgetedFuture[T] { return &BudgetedFuture[T]{inner: f} }

func (f *BudgetedFuture[T]) Poll(cx *future.Context) future.Poll[T] {
	if f.left = PerPoll; f.cx == nil {
		f.cx = remaining.With(cx, &f.left)
	}
	return f.inner.Poll(f.cx)
}
