package future

// A Pair is the two values of a Join.
type Pair[A, B any] struct {
	Left  A
	Right B
}

// A JoinFuture runs two futures side by side.
type JoinFuture[A, B any] struct {
	left                Future[A]
	right               Future[B]
	leftDone, rightDone bool
	values              Pair[A, B] // filled in as the children finish
}

// Join returns a future that finishes when both left and right have finished.
func Join[A, B any](left Future[A], right Future[B]) *JoinFuture[A, B] {
	return &JoinFuture[A, B]{left: left, right: right}
}

// Poll is Ready with both values in the poll in which the last child finishes.
// Neither child waits for the other: each gets one poll, with cx, in every call
// until it has finished, and none afterwards. Waking is the children's job, and
// Poll wakes nobody.
//
//edo:step 1.6
func (f *JoinFuture[A, B]) Poll(cx *Context) Poll[Pair[A, B]] {
	if !f.leftDone {
		f.values.Left, f.leftDone = f.left.Poll(cx).Get()
	}
	if !f.rightDone {
		f.values.Right, f.rightDone = f.right.Poll(cx).Get()
	}
	if f.leftDone && f.rightDone {
		return Ready(f.values)
	}
	return Pending[Pair[A, B]]()
}

// Drop gives up on both children.
func (f *JoinFuture[A, B]) Drop() {
	Drop(f.left)
	Drop(f.right)
}
