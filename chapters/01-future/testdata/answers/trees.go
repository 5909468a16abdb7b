package future

//edo:wrong 1.5 second-made-anew "made again on each poll"
type ThenFuture[A, B any] struct {
	first     Future[A]
	next      func(A) Future[B]
	second    Future[B]
	value     A
	firstDone bool
}

func (f *ThenFuture[A, B]) Poll(cx *Context) Poll[B] {
	if !f.firstDone {
		if f.value, f.firstDone = f.first.Poll(cx).Get(); !f.firstDone {
			return Pending[B]()
		}
	}
	f.second = f.next(f.value)
	return f.second.Poll(cx)
}

//edo:wrong 1.5 no-memory "The first future was polled again"
func (f *ThenFuture[A, B]) Poll(cx *Context) Poll[B] {
	if a, ready := f.first.Poll(cx).Get(); ready {
		return f.next(a).Poll(cx)
	}
	return Pending[B]()
}

//edo:wrong 1.5 second-waits-a-turn "Neither child has arranged a wake"
func (f *ThenFuture[A, B]) Poll(cx *Context) Poll[B] {
	if f.second != nil {
		return f.second.Poll(cx)
	}
	if a, ready := f.first.Poll(cx).Get(); ready {
		f.second = f.next(a)
	}
	return Pending[B]()
}

//edo:wrong 1.5 asks-for-another-turn "That poll is not needed"
func (f *ThenFuture[A, B]) Poll(cx *Context) Poll[B] {
	if f.second != nil {
		return f.second.Poll(cx)
	}
	if a, ready := f.first.Poll(cx).Get(); ready {
		f.second = f.next(a)
		cx.Waker().Wake()
	}
	return Pending[B]()
}

//edo:wrong 1.5 spins-on-first "with more polls Then is waiting"
func (f *ThenFuture[A, B]) Poll(cx *Context) Poll[B] {
	if f.second == nil {
		f.second = f.next(Spin(f.first))
	}
	return f.second.Poll(cx)
}

//edo:right 1.5 forgets-first
func (f *ThenFuture[A, B]) Poll(cx *Context) Poll[B] {
	if f.first == nil {
		return f.second.Poll(cx)
	}
	if a, ready := f.first.Poll(cx).Get(); ready {
		f.first, f.second = nil, f.next(a)
		return f.Poll(cx)
	}
	return Pending[B]()
}

//edo:wrong 1.6 polls-a-finished-child "polled again after it returned Ready"
func (f *JoinFuture[A, B]) Poll(cx *Context) Poll[Pair[A, B]] {
	a, leftReady := f.left.Poll(cx).Get()
	b, rightReady := f.right.Poll(cx).Get()
	if leftReady && rightReady {
		return Ready(Pair[A, B]{a, b})
	}
	return Pending[Pair[A, B]]()
}

//edo:wrong 1.6 left-then-right "one after the other"
func (f *JoinFuture[A, B]) Poll(cx *Context) Poll[Pair[A, B]] {
	if !f.leftDone {
		if f.values.Left, f.leftDone = f.left.Poll(cx).Get(); !f.leftDone {
			return Pending[Pair[A, B]]()
		}
	}
	if f.values.Right, f.rightDone = f.right.Poll(cx).Get(); !f.rightDone {
		return Pending[Pair[A, B]]()
	}
	return Ready(f.values)
}

//edo:wrong 1.6 values-in-a-local "value was lost"
func (f *JoinFuture[A, B]) Poll(cx *Context) Poll[Pair[A, B]] {
	var pair Pair[A, B]
	if !f.leftDone {
		pair.Left, f.leftDone = f.left.Poll(cx).Get()
	}
	if !f.rightDone {
		pair.Right, f.rightDone = f.right.Poll(cx).Get()
	}
	if f.leftDone && f.rightDone {
		return Ready(pair)
	}
	return Pending[Pair[A, B]]()
}

//edo:right 1.6 right-first-with-a-helper
func (f *JoinFuture[A, B]) Poll(cx *Context) Poll[Pair[A, B]] {
	advance(cx, f.right, &f.values.Right, &f.rightDone)
	advance(cx, f.left, &f.values.Left, &f.leftDone)
	if !f.leftDone || !f.rightDone {
		return Pending[Pair[A, B]]()
	}
	return Ready(f.values)
}

func advance[T any](cx *Context, child Future[T], value *T, done *bool) {
	if !*done {
		*value, *done = child.Poll(cx).Get()
	}
}

//edo:wrong 1.6 a-context-of-its-own "Pass on cx itself"
func (f *JoinFuture[A, B]) Poll(cx *Context) Poll[Pair[A, B]] {
	if !f.leftDone {
		f.values.Left, f.leftDone = f.left.Poll(NewContext(cx.Waker())).Get()
	}
	if !f.rightDone {
		f.values.Right, f.rightDone = f.right.Poll(NewContext(cx.Waker())).Get()
	}
	if f.leftDone && f.rightDone {
		return Ready(f.values)
	}
	return Pending[Pair[A, B]]()
}
