package future

// A Future is a value that may not exist yet. It does nothing by itself: each
// call of Poll does as much of the work as can be done without waiting.
//
// Two rules apply to a future and its caller:
//
//   - A Poll that returns Pending has arranged for cx's waker to be woken
//     when another poll is worth making.
//   - A future that has returned Ready is never polled again.
type Future[T any] interface {
	Poll(cx *Context) Poll[T]
}

// A Poll is a future's answer: Ready with a value, or Pending.
type Poll[T any] struct {
	value T
	ready bool
}

// Ready returns the answer "finished, and here is v". v may be any value,
// even zero.
//
//edo:step 1.1
func Ready[T any](v T) Poll[T] {
	return Poll[T]{value: v, ready: true}
}

// Pending returns the answer "not yet".
//
//edo:step 1.1
func Pending[T any]() Poll[T] {
	return Poll[T]{}
}

// Get returns the value and true if p is Ready, or T's zero value and false
// if p is Pending.
//
//edo:step 1.1
func (p Poll[T]) Get() (v T, ready bool) {
	return p.value, p.ready
}
