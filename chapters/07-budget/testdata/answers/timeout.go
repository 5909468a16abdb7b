package budget

//edo:wrong 7.6 as-in-chapter-5 "has not fired"
func (f *TimeoutFuture[T]) Poll(cx *future.Context) future.Poll[future.Result[T]] {
	if v, ready := f.inner.Poll(cx).Get(); ready {
		future.Drop(f.limit)
		return future.Ready(future.Result[T]{Value: v})
	}
	if _, expired := f.limit.Poll(cx).Get(); expired {
		future.Drop(f.inner)
		return future.Ready(future.Result[T]{Err: context.DeadlineExceeded})
	}
	return future.Pending[future.Result[T]]()
}

//edo:wrong 7.6 always-helps "empty before"
func (f *TimeoutFuture[T]) Poll(cx *future.Context) future.Poll[future.Result[T]] {
	if v, ready := f.inner.Poll(cx).Get(); ready {
		future.Drop(f.limit)
		return future.Ready(future.Result[T]{Value: v})
	}
	if exhausted(cx) {
		spare := 1
		cx = remaining.With(cx, &spare)
	}
	if _, expired := f.limit.Poll(cx).Get(); expired {
		future.Drop(f.inner)
		return future.Ready(future.Result[T]{Err: context.DeadlineExceeded})
	}
	return future.Pending[future.Result[T]]()
}

//edo:wrong 7.6 tops-up-the-task "a counter of its own"
func (f *TimeoutFuture[T]) Poll(cx *future.Context) future.Poll[future.Result[T]] {
	hadBudget := !exhausted(cx)
	if v, ready := f.inner.Poll(cx).Get(); ready {
		future.Drop(f.limit)
		return future.Ready(future.Result[T]{Value: v})
	}
	if hadBudget && exhausted(cx) {
		left, _ := remaining.From(cx)
		*left = 1
	}
	if _, expired := f.limit.Poll(cx).Get(); expired {
		future.Drop(f.inner)
		return future.Ready(future.Result[T]{Err: context.DeadlineExceeded})
	}
	return future.Pending[future.Result[T]]()
}

//edo:wrong 7.6 keeps-the-timer "limit was not dropped"
func (f *TimeoutFuture[T]) Poll(cx *future.Context) future.Poll[future.Result[T]] {
	hadBudget := !exhausted(cx)
	if v, ready := f.inner.Poll(cx).Get(); ready {
		return future.Ready(future.Result[T]{Value: v})
	}
	if hadBudget && exhausted(cx) {
		spare := 1
		cx = remaining.With(cx, &spare)
	}
	if _, expired := f.limit.Poll(cx).Get(); expired {
		future.Drop(f.inner)
		return future.Ready(future.Result[T]{Err: context.DeadlineExceeded})
	}
	return future.Pending[future.Result[T]]()
}

//edo:right 7.6 drops-both
func (f *TimeoutFuture[T]) Poll(cx *future.Context) future.Poll[future.Result[T]] {
	wasEmpty := exhausted(cx)
	var result future.Result[T]
	var ready bool
	if result.Value, ready = f.inner.Poll(cx).Get(); !ready {
		forLimit := cx
		if exhausted(cx) != wasEmpty {
			forLimit = remaining.With(cx, new(1))
		}
		if _, expired := f.limit.Poll(forLimit).Get(); !expired {
			return future.Pending[future.Result[T]]()
		}
		result.Err = context.DeadlineExceeded
	}
	f.Drop()
	return future.Ready(result)
}

//edo:wrong 7.6 asks-the-limit-first "take that unit first"
func (f *TimeoutFuture[T]) Poll(cx *future.Context) future.Poll[future.Result[T]] {
	_, expired := f.limit.Poll(cx).Get()
	if v, ready := f.inner.Poll(cx).Get(); ready {
		future.Drop(f.limit)
		return future.Ready(future.Result[T]{Value: v})
	}
	if expired {
		future.Drop(f.inner)
		return future.Ready(future.Result[T]{Err: context.DeadlineExceeded})
	}
	return future.Pending[future.Result[T]]()
}

//edo:right 7.6 no-budget-for-the-limit
func (f *TimeoutFuture[T]) Poll(cx *future.Context) future.Poll[future.Result[T]] {
	if exhausted(cx) {
		cx.Waker().Wake()
		return future.Pending[future.Result[T]]()
	}
	if v, ready := f.inner.Poll(cx).Get(); ready {
		future.Drop(f.limit)
		return future.Ready(future.Result[T]{Value: v})
	}
	if exhausted(cx) {
		cx = future.NewContext(cx.Waker())
	}
	if _, expired := f.limit.Poll(cx).Get(); expired {
		future.Drop(f.inner)
		return future.Ready(future.Result[T]{Err: context.DeadlineExceeded})
	}
	return future.Pending[future.Result[T]]()
}
