package future

import (
	"github.com/edo/edo/final/internal/observe"
	"github.com/edo/edo/final/internal/task"
)

// Yield returns a future that is ready at its second poll. Before that, the worker
// runs its other tasks and looks for I/O and timers. Dropping it does nothing.
func Yield() *Yielder { return &Yielder{} }

// A Yielder is the future that [Yield] returns.
type Yielder struct{ yielded bool }

// Poll implements [Future].
func (y *Yielder) Poll(cx *Context) Poll[struct{}] {
	if y.yielded {
		return Ready(struct{}{})
	}
	y.yielded = true
	in := task.Of(cx)
	in.Waits |= observe.OnWaker
	in.Waker.Wake(&in.Context)
	return Pending[struct{}]()
}

// Borrow lends f: dropping the loan leaves f alive, with its progress, so that
// a loop can offer it to one [Select] after another. The lender must still
// finish f or drop it.
func Borrow[T any](f Future[T]) Future[T] { return loan[T]{f} }

type loan[T any] struct{ Future[T] }

// OnDrop returns f with a cleanup, which runs once if f is dropped before it is
// ready, after f's own Drop. Unlike a defer in an async body, it runs even if
// the body never started.
func OnDrop[T any](f Future[T], cleanup func()) Future[T] {
	return &onDrop[T]{inner: f, cleanup: cleanup}
}

type onDrop[T any] struct {
	inner   Future[T] // nil once ready or dropped
	cleanup func()
}

func (o *onDrop[T]) Poll(cx *Context) Poll[T] {
	p := held(o.inner).Poll(cx)
	if p.ready {
		*o = onDrop[T]{}
	}
	return p
}

func (o *onDrop[T]) Drop() {
	if o.inner != nil {
		defer o.cleanup()
		release(nil, &o.inner)
	}
}

// Map returns a future for fn of f's value. Dropping it drops f.
func Map[T, U any](f Future[T], fn func(T) U) Future[U] {
	return &mapped[T, U]{inner: f, fn: fn}
}

type mapped[T, U any] struct {
	inner Future[T] // nil once ready or dropped
	fn    func(T) U
}

func (m *mapped[T, U]) Poll(cx *Context) Poll[U] {
	p := held(m.inner).Poll(cx)
	if !p.ready {
		return Pending[U]()
	}
	m.inner = nil
	return Ready(m.fn(p.value))
}

func (m *mapped[T, U]) Drop()                   { m.DropIn(nil) }
func (m *mapped[T, U]) DropIn(in *task.Context) { release(in, &m.inner) }

// finished is the panic of a combinator that is used twice.
const finished = "future: a combinator was " + task.PolledLate

// held returns f, which a combinator forgets once it is ready or dropped.
func held[T any](f Future[T]) Future[T] {
	if f == nil {
		panic(finished)
	}
	return f
}

// release drops *f and forgets it, so that a second release does nothing. The
// context is that of the caller's poll, or nil.
func release[T any](in *task.Context, f *Future[T]) {
	owned := *f
	*f = nil
	task.DropIn(in, owned)
}
