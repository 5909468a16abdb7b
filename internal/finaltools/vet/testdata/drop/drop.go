package drop

import (
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/timer"
)

type (
	cx   = *future.Context
	poll = future.Poll[int]
	fut  = future.Future[int]
)

type missing[T any] struct{ inner future.Future[T] } // want "missing polls its field inner and has no Drop method.*calls future.Drop"

func (w *missing[T]) Poll(c cx) future.Poll[T] { return w.step(c) }
func (w *missing[T]) step(c cx) future.Poll[T] { return w.inner.Poll(c) }

type generic[F fut] struct{ inner F } // want "generic polls its field inner"

func (w *generic[F]) Poll(c cx) poll { return w.inner.Poll(c) }

type embedded struct{ fut } // want "embedded polls its field fut"

type many struct{ all []fut } // want "many polls its field all"

func (w *many) Poll(c cx) (p poll) {
	for _, f := range w.all {
		p = f.Poll(c)
	}
	return p
}

type partial struct {
	inner fut
	sleep *timer.Timer
}

func (w *partial) Poll(c cx) poll { w.sleep.Poll(c); return w.inner.Poll(c) }
func (w *partial) Drop() { // want "partial polls its field sleep and this Drop leaves it out"
	future.Drop(w.inner)
	if w.sleep != nil {
		w.sleep = nil
	}
	*w = partial{}
}

type promoted struct { // want "promoted polls its field inner"
	*timer.Timer
	inner fut
}

func (w promoted) Poll(c cx) poll { w.Timer.Poll(c); return w.inner.Poll(c) }

func closure(inner fut) fut {
	return future.Func[int](func(c cx) poll {
		return inner.Poll(c) // want "this future.Func polls inner and has no Drop.*future.OnDrop"
	})
}

func closureWithDrop(inner fut) fut {
	return future.OnDrop(future.Func[int](func(c cx) poll { return inner.Poll(c) }), func() { future.Drop(inner) })
}

type complete struct{ a, b fut }

func (w *complete) Poll(c cx) poll { w.a.Poll(c); return w.b.Poll(c) }
func (w *complete) Drop()          { defer w.dropB(); future.Drop(w.a) }
func (w *complete) dropB()         { future.Drop(w.b) }

type delegated struct{ inner fut }

func (w *delegated) Poll(c cx) poll { return w.inner.Poll(c) }
func (w *delegated) Drop()          { finish(w) }
func finish(w *delegated)           { future.Drop(w.inner) }

type inherited struct{ *timer.Timer }

type holdsNothing struct{ yield future.Yielder }

func (w *holdsNothing) Poll(c cx) future.Poll[struct{}] { return w.yield.Poll(c) }

type borrowed struct{ inner fut }

func (w *borrowed) Poll(c cx) poll { return w.inner.Poll(c) }
func borrow(f fut) fut             { return &borrowed{future.Borrow(f)} }

type owner struct{ inner fut }
type view struct{ of *owner }

func (w view) Poll(c cx) poll { return w.of.inner.Poll(c) }
