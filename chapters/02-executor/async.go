package executor

import (
	"iter"
	"time"

	future "github.com/edo/edo/chapters/01-future"
)

// An AsyncFuture is a function that runs a piece at a time, on a coroutine.
type AsyncFuture[T any] struct {
	body  func(co *Co) T
	co    Co
	value T // what body returned

	// What iter.Pull returned; nil until the first poll.
	resume func() (_ struct{}, suspended bool)
	stop   func()
}

// Async returns a future of what body returns. None of body runs until the
// first poll.
func Async[T any](body func(co *Co) T) future.Future[T] {
	return &AsyncFuture[T]{body: body}
}

// Poll runs the body from where it last stopped. It is Pending if the body
// suspends, and Ready with the result if the body returns. Whenever the body runs,
// its Co gives the Context of that poll. Between polls the body stays alive, and
// Drop can unwind it. Poll wakes nobody.
//
//edo:step 2.7
func (f *AsyncFuture[T]) Poll(cx *future.Context) future.Poll[T] {
	if f.resume == nil {
		f.resume, f.stop = iter.Pull(f.run)
	}
	f.co.cx = cx
	if _, suspended := f.resume(); suspended {
		return future.Pending[T]()
	}
	return future.Ready(f.value)
}

// Await returns f's value, and the body goes no further until there is one. The
// body is Pending exactly when f is: meanwhile each poll of the body is one poll
// of f, with the same Context. Await wakes nobody.
//
// Await owns f. However it ends, f has been dropped once, so f releases what it
// holds even if the body is abandoned while it is suspended.
//
//edo:step 2.8
func Await[T any](co *Co, f future.Future[T]) T {
	defer future.Drop(f)
	for {
		if v, ready := f.Poll(co.Context()).Get(); ready {
			return v
		}
		co.suspend()
	}
}

// AsyncAdd is future.Add once more: a future of a + b that takes delay, from its
// first poll. It is an Async, with no struct and no Poll of its own.
//
//edo:step 2.9
func AsyncAdd(a, b int, delay time.Duration) future.Future[int] {
	return Async(func(co *Co) int {
		Await(co, SpinSleep(delay))
		return a + b
	})
}
