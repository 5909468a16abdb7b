package executor

import future "github.com/edo/edo/chapters/01-future"

// A Co connects an async body to whoever is polling it.
type Co struct {
	cx    *future.Context // of the poll that is under way
	yield func(struct{}) bool
}

// Context returns the Context of the poll that is under way. After an Await
// that may be another poll, so ask again and do not keep it.
func (co *Co) Context() *future.Context { return co.cx }

// dropped is the panic that unwinds a body which will never be resumed.
type dropped struct{}

// suspend hands control back to Poll, and returns at the next poll. If the
// future is dropped instead, it panics, so that the body's defers run.
func (co *Co) suspend() {
	if !co.yield(struct{}{}) {
		panic(dropped{})
	}
}

// run is the body in the shape that iter.Pull wants: a sequence that yields,
// with no value, each time the body suspends.
func (f *AsyncFuture[T]) run(yield func(struct{}) bool) {
	defer func() {
		if cause := recover(); cause != nil && cause != (dropped{}) {
			panic(withBodyLines(cause))
		}
	}()
	f.co.yield = yield
	f.value = f.body(&f.co)
}

// Drop unwinds a body that is suspended. Without it the coroutine would stay
// for ever: the collector never frees one.
func (f *AsyncFuture[T]) Drop() {
	if f.stop != nil {
		f.co.cx = nil // no poll is under way
		f.stop()
	}
}

// Try awaits a future that can fail, and returns its value and its error.
func Try[T any](co *Co, f future.Future[future.Result[T]]) (T, error) {
	result := Await(co, f)
	return result.Value, result.Err
}
