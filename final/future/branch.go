package future

import "github.com/edo/edo/final/internal/task"

// A Branch is one future of a [Choose] or an [All], with a place for its value. It
// is used once: a loop makes new ones each turn.
type Branch[T any] struct {
	Value T // set when the future is ready

	inner Future[T]
	stage stage
}

type stage uint8

const (
	unused stage = iota
	leftOut
	taken // by a Choose or an All
	filled
)

// An AnyBranch is a *[Branch] of any type.
type AnyBranch interface {
	Drop()
	take() Future[AnyBranch]
}

// Case takes ownership of f, and returns a branch for it.
func Case[T any](f Future[T]) *Branch[T] {
	if f == nil {
		panic("future: Case of a nil future; to leave a branch out, use If")
	}
	return &Branch[T]{inner: f}
}

// If returns b. Unless enabled, it drops b's future, and Choose and All leave b out.
func (b *Branch[T]) If(enabled bool) *Branch[T] {
	if !enabled && b.stage == unused {
		b.Drop()
		b.stage = leftOut
	}
	return b
}

// Drop drops what nobody wants: b's future if it was never passed on, or its Value.
func (b *Branch[T]) Drop() {
	switch b.stage {
	case unused:
		b.stage = taken
		release(nil, &b.inner)
	case filled:
		b.stage = taken
		task.DropValue(b.Value)
	}
}

// Choose is [Race] for futures of different types. Its value is the branch that
// won, so a switch on it reads like Go's select:
//
//	accept, stop := future.Case(listener.Accept()), future.Case(token.Done())
//	switch future.Await(co, future.Choose(accept, stop)) {
//	case accept:
//		conn, err := accept.Value.Get()
//	case stop:
//		return
//	}
//
// Dropping it drops every branch's future.
func Choose(branches ...AnyBranch) Future[AnyBranch] { return newRace(takeAll(branches)) }

// All is [Join] for futures of different types. When it is ready, each branch holds
// its Value. Dropping it drops the unfinished futures and the values so far.
func All(branches ...AnyBranch) Future[[]AnyBranch] { return Join(takeAll(branches)...) }

func takeAll(branches []AnyBranch) []Future[AnyBranch] {
	fs := make([]Future[AnyBranch], 0, len(branches))
	for _, b := range branches {
		if f := b.take(); f != nil {
			fs = append(fs, f)
		}
	}
	return fs
}

func (b *Branch[T]) take() Future[AnyBranch] {
	switch b.stage {
	case leftOut:
		return nil
	case unused:
		b.stage = taken
		return (*running[T])(b)
	}
	panic("future: a Branch is used once; call Case in each turn of the loop, with future.Borrow for a future that must go on")
}

// running is the same memory as a Branch. Dropping it drops the future, and never the value.
type running[T any] Branch[T]

func (r *running[T]) Poll(cx *Context) Poll[AnyBranch] {
	p := r.inner.Poll(cx)
	if !p.ready {
		return Pending[AnyBranch]()
	}
	r.Value, r.inner, r.stage = p.value, nil, filled
	return Ready[AnyBranch]((*Branch[T])(r))
}

func (r *running[T]) Drop()                   { r.DropIn(nil) }
func (r *running[T]) DropIn(in *task.Context) { release(in, &r.inner) }
