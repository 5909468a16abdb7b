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
// or polls an Async.
func Async[T any](body func(co *Co) T) Future[T] { return &async[T]{body: body} }

type async[T any] struct {
	body  func(*Co) T // nil once started or dropped
	live  bool        // from the first poll to the last
	co    Co
	value T
}

func (a *async[T]) Poll(cx *Context) Poll[T] {
	if a.body != nil {
		a.live = true
		a.co.start(cx, a)
	}
	if !a.live {
		panic("future: Async " + task.PolledLate)
	}
	if finished := a.co.resume(cx); !finished {
		return Pending[T]()
	}
	var value T
	value, a.value, a.live = a.value, value, false
	return Ready(value)
}

// Run implements coroutine.Body.
func (a *async[T]) Run() {
	body := a.body
	a.body = nil
	a.co.run(func(co *Co) { a.value = call(co, body) })
}

func (a *async[T]) Drop() {
	live := a.live
	a.body, a.live = nil, false
	if live {
		a.co.drop()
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
	co.mustBeRunning()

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
		if p := f.Poll(co.cx); p.ready {
			ready = true
			return p.value
		}
		co.suspend(f)
	}
}

// Try is [Await] for a future that can fail.
func Try[T any](co *Co, f Future[Result[T]]) (T, error) {
	r := Await(co, f)
	return r.Value, r.Err
}
