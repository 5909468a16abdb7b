package future

import "github.com/edo/edo/final/internal/task"

// Async returns a future that runs body, which may wait with [Await]. Nothing
// runs before the first poll.
//
// Dropping the future while body waits drops what it awaits, and then unwinds
// body with the panic [ErrDropped], so that its defers run. A recover cannot undo
// the drop: every later Await drops its argument and continues unwinding, and a
// result is dropped as well. A loop that recovers and awaits a hundred times is
// ended as if by runtime.Goexit. If body never started, nothing runs; see [OnDrop].
//
// The body must undo a call of runtime.LockOSThread before it awaits or returns: Go
// ends the process if it does not. A Poll method must do the same before it returns
// or polls a future that holds an Async.
func Async[T any](body func(co *Co) T) Future[T] { return &async[T]{body: body} }

type async[T any] struct {
	body  func(*Co) T // nil once started or dropped
	co    Co
	value T
}

func (a *async[T]) Poll(cx *Context) Poll[T] {
	in := task.Of(cx)
	if a.body != nil {
		a.co.start(in, a)
	}
	if !a.co.live {
		panic("future: Async " + task.PolledLate)
	}
	if a.co.coroutine != nil { // or else a root has run the body to its end
		if a.co.resume(in); a.co.coroutine != nil {
			return Pending[T]()
		}
	}
	var value T
	value, a.value, a.co.live = a.value, value, false
	return Ready(value)
}

// Run implements coroutine.Body.
func (a *async[T]) Run() {
	body, returned := a.body, false
	a.body = nil
	defer a.co.bottom(&returned)
	a.value, returned = call(&a.co, body), true
}

func (a *async[T]) Drop() { a.DropIn(nil) }

// DropIn implements task.PollDropper.
func (a *async[T]) DropIn(in *task.Context) {
	live := a.co.live
	a.body, a.co.live = nil, false
	if live {
		a.co.drop(in)
	}
}

// call runs body, and continues unwinding if body recovered from being dropped.
func call[T any](co *Co, body func(*Co) T) T {
	value := body(co)
	if co.dropped {
		task.DropValue(value)
		panic(ErrDropped)
	}
	return value
}

// callNested is call for a body that borrows its awaiter's coroutine. A panic during a
// drop stops here, so that the awaiter sees it as it would from another coroutine. The
// caller raises it again: in the deferred call, the panics of a long chain would pile up.
func callNested[T any](co *Co, body func(*Co) T) (value T, unwinding any) {
	defer func() {
		if co.dropped && co.refusals <= maxRefusals { // in an Exit, callNested cannot return
			unwinding = task.CaughtInDrop(recover())
		}
	}()
	return call(co, body), nil
}

// Await suspends the body that was given co until f is ready, and returns f's
// value. It takes ownership of f: if the body is dropped meanwhile, so is f.
func Await[T any](co *Co, f Future[T]) T {
	ready := false
	defer func() {
		if !ready {
			Drop(f)
		}
	}()
	if co.polling() == nil {
		co.refuse()
	}

	// A body that has not started needs no coroutine of its own: it can use ours.
	if a, ok := f.(*async[T]); ok && a.body != nil {
		body := a.body
		a.body = nil
		value, unwinding := callNested(co, body)
		if unwinding != nil {
			panic(unwinding)
		}
		return value
	}

	for {
		if p := f.Poll(co.polling()); p.ready {
			ready = true
			return p.value
		}
		co.suspend(f)
		if !co.coroutine.Resumed() {
			co.dropped = true
			panic(ErrDropped)
		}
	}
}

// Try is [Await] for a future that can fail.
func Try[T any](co *Co, f Future[Result[T]]) (T, error) {
	r := Await(co, f)
	return r.Value, r.Err
}
