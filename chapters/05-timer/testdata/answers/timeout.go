package timer

//edo:wrong 5.9 keeps-the-limit "Drop the loser"
func (f *TimeoutFuture[T]) Poll(cx *future.Context) future.Poll[future.Result[T]] {
	if v, ready := f.inner.Poll(cx).Get(); ready {
		return future.Ready(future.Result[T]{Value: v})
	}
	if _, expired := f.limit.Poll(cx).Get(); expired {
		future.Drop(f.inner)
		return future.Ready(future.Result[T]{Err: context.DeadlineExceeded})
	}
	return future.Pending[future.Result[T]]()
}

//edo:wrong 5.9 keeps-the-inner "Drop the loser"
func (f *TimeoutFuture[T]) Poll(cx *future.Context) future.Poll[future.Result[T]] {
	if v, ready := f.inner.Poll(cx).Get(); ready {
		f.limit.Drop()
		return future.Ready(future.Result[T]{Value: v})
	}
	if _, expired := f.limit.Poll(cx).Get(); expired {
		return future.Ready(future.Result[T]{Err: context.DeadlineExceeded})
	}
	return future.Pending[future.Result[T]]()
}

//edo:wrong 5.9 limit-first "Poll the inner future first"
func (f *TimeoutFuture[T]) Poll(cx *future.Context) future.Poll[future.Result[T]] {
	if _, expired := f.limit.Poll(cx).Get(); expired {
		future.Drop(f.inner)
		return future.Ready(future.Result[T]{Err: context.DeadlineExceeded})
	}
	if v, ready := f.inner.Poll(cx).Get(); ready {
		f.limit.Drop()
		return future.Ready(future.Result[T]{Value: v})
	}
	return future.Pending[future.Result[T]]()
}

//edo:wrong 5.9 drop-stops-short "all the way down"
func (f *TimeoutFuture[T]) Drop() {
	f.limit.Drop()
}

//edo:right 5.9 drops-both
func (f *TimeoutFuture[T]) Poll(cx *future.Context) future.Poll[future.Result[T]] {
	var result future.Result[T]
	var over bool
	if result.Value, over = f.inner.Poll(cx).Get(); !over {
		if _, over = f.limit.Poll(cx).Get(); !over {
			return future.Pending[future.Result[T]]()
		}
		result.Err = context.DeadlineExceeded
	}
	f.Drop()
	return future.Ready(result)
}

//edo:right 5.9 polls-both
func (f *TimeoutFuture[T]) Poll(cx *future.Context) future.Poll[future.Result[T]] {
	_, expired := f.limit.Poll(cx).Get()
	v, ready := f.inner.Poll(cx).Get()
	if !ready && !expired {
		return future.Pending[future.Result[T]]()
	}
	f.Drop()
	if ready {
		return future.Ready(future.Result[T]{Value: v})
	}
	return future.Ready(future.Result[T]{Err: context.DeadlineExceeded})
}
