// Package probe holds the stand-ins that the chapters' tests put around the code
// under test: wakers and futures that remember what was done to them.
package probe

import (
	"sync/atomic"

	future "github.com/edo/edo/chapters/01-future"
)

// A Waker counts its wakes, from any goroutine. The zero Waker is ready to use.
type Waker struct {
	wakes atomic.Int64
}

// NewContext returns a Context, and the new Waker that it carries.
func NewContext() (*future.Context, *Waker) {
	w := new(Waker)
	return future.NewContext(w), w
}

var cargo future.Key[struct{}]

// WithCargo returns a Context like cx that carries a value too, as a runtime's does
// from chapter 6 on.
func WithCargo(cx *future.Context) *future.Context { return cargo.With(cx, struct{}{}) }

// HasCargo reports whether cx still carries what WithCargo gave it.
func HasCargo(cx *future.Context) bool {
	_, has := cargo.From(cx)
	return has
}

// Wake adds one to the count.
func (w *Waker) Wake() { w.wakes.Add(1) }

// Wakes returns how often w has been woken.
func (w *Waker) Wakes() int { return int(w.wakes.Load()) }
