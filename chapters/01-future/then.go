package future

// A ThenFuture runs two futures one after the other.
type ThenFuture[A, B any] struct {
	first  Future[A]
	next   func(A) Future[B]
	second Future[B] // what next returned; nil until first has finished
}

// Then returns a future that runs first to its end, gives its value to next, and
// then runs the future that next returns.
func Then[A, B any](first Future[A], next func(A) Future[B]) *ThenFuture[A, B] {
	return &ThenFuture[A, B]{first: first, next: next}
}

// Poll is Ready with the second future's value. It is Pending only if a child has
// just said Pending. next is called once, with first's value. A child gets cx, at
// most one poll in each call, and none after it has finished. Waking is the
// children's job.
//
//edo:step 1.5
func (f *ThenFuture[A, B]) Poll(cx *Context) Poll[B] {
	if f.second == nil {
		a, ready := f.first.Poll(cx).Get()
		if !ready {
			return Pending[B]()
		}
		f.second = f.next(a)
	}
	return f.second.Poll(cx)
}

// Drop gives up on both children.
func (f *ThenFuture[A, B]) Drop() {
	Drop(f.first)
	Drop(f.second)
}
