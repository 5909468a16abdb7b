// Package future defines the computations that the runtime runs, and the ways
// to write and combine them.
//
// A [Future] is a value that is not ready yet. It does nothing until it is
// polled. Most code never polls: it writes a body with [Async] and waits inside
// it with [Await].
//
// # Who drops what
//
// Go has no destructors, so giving up on a future is a call: [Drop].
//
//   - Passing a future to Await, to Spawn or to a combinator hands it over, and
//     the new owner drops it if that is needed. [Borrow] keeps it.
//   - A future that holds something has a Drop() method. Becoming ready releases
//     everything. Drop is idempotent, harmless once the future is ready, and
//     never concurrent with Poll.
//   - A result that nobody takes is dropped too, if it has a Drop() method: a
//     lock's guard, for example, or a connection. So are such values in a slice.
//   - A future must not be polled after it was ready or dropped.
package future

import "github.com/edo/edo/final/internal/task"

// A Future is a computation that will produce a T.
type Future[T any] interface {
	// Poll advances the computation as far as it can without blocking. Before it
	// returns Pending, it must arrange for cx.Waker() to be woken when there is
	// more to do. It may be polled again without a wake, and with another waker:
	// the latest is the one to wake.
	Poll(cx *Context) Poll[T]
}

// A Poll is the answer to one poll: a value, or "not yet".
type Poll[T any] struct {
	value T
	ready bool
}

// Ready returns the answer of a future that has finished with v.
func Ready[T any](v T) Poll[T] { return Poll[T]{value: v, ready: true} }

// Pending returns the answer of a future that has to wait.
func Pending[T any]() Poll[T] { return Poll[T]{} }

// Get returns the value, and whether there is one.
func (p Poll[T]) Get() (v T, ready bool) { return p.value, p.ready }

// A Result is the outcome of a future that can fail. [Try] unpacks it.
type Result[T any] struct {
	Value T
	Err   error
}

// Ok returns the Result of a success.
func Ok[T any](v T) Result[T] { return Result[T]{Value: v} }

// Fail returns the Result of a failure.
func Fail[T any](err error) Result[T] { return Result[T]{Err: err} }

// ResultOf packs what a Go function returns, as in ResultOf(os.ReadFile(name)).
func ResultOf[T any](v T, err error) Result[T] { return Result[T]{Value: v, Err: err} }

// Get unpacks r.
func (r Result[T]) Get() (T, error) { return r.Value, r.Err }

// Drop drops the Value of a successful result that nobody wants.
func (r Result[T]) Drop() {
	if r.Err == nil {
		task.DropValue(r.Value)
	}
}

// Drop gives up on f, by calling its Drop method if it has one.
func Drop[T any](f Future[T]) {
	if d, ok := f.(interface{ Drop() }); ok {
		d.Drop()
	}
}

// Func makes a future of a poll function. Dropping it does nothing; see [OnDrop].
type Func[T any] func(cx *Context) Poll[T]

// Poll calls f.
func (f Func[T]) Poll(cx *Context) Poll[T] { return f(cx) }
