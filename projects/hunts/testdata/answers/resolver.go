package resolver

import (
	"time"

	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
	budget "github.com/edo/edo/chapters/07-budget"
)

//edo:wrong hunts.4 more-patience "should have got DeadlineExceeded after 100ms"
const Patience = 30 * time.Second

func (q *query) Poll(cx *future.Context) future.Poll[string] {
	r := q.resolver
	r.mu.Lock()
	if q.answered {
		r.mu.Unlock()
		return future.Ready(q.address)
	}
	first := q.id == 0
	if first {
		r.lastID++
		q.id, q.waker = r.lastID, cx.Waker()
		r.open[q.id] = q
	}
	r.mu.Unlock()
	if first {
		r.ask(q.id, q.name) // without the lock: the answer may come before ask returns
	}
	return future.Pending[string]()
}

//edo:wrong hunts.4 wakes-itself "The worker never rests"
func (q *query) Poll(cx *future.Context) future.Poll[string] {
	r := q.resolver
	r.mu.Lock()
	if q.answered {
		r.mu.Unlock()
		return future.Ready(q.address)
	}
	first := q.id == 0
	if first {
		r.lastID++
		q.id, q.waker = r.lastID, cx.Waker()
		r.open[q.id] = q
	}
	r.mu.Unlock()
	if first {
		r.ask(q.id, q.name) // without the lock: the answer may come before ask returns
	}
	cx.Waker().Wake()
	return future.Pending[string]()
}

//edo:right hunts.4 the-answer-is-remembered-on-arrival
func (r *Resolver) Answer(from *future.Context, id int, address string) {
	r.mu.Lock()
	q, ok := r.open[id]
	if !ok {
		r.mu.Unlock()
		return
	}
	delete(r.open, id)
	q.address, q.answered, r.known[q.name] = address, true, address
	r.mu.Unlock()
	from.Wake(q.waker)
}

func (r *Resolver) Resolve(name string) future.Future[future.Result[string]] {
	return executor.Async(func(co *executor.Co) future.Result[string] {
		if address, ok := r.recall(name); ok {
			return future.Result[string]{Value: address}
		}
		return executor.Await(co, budget.Timeout(r.rt.Timers, Patience, r.lookup(name)))
	})
}

func (q *query) Poll(cx *future.Context) future.Poll[string] {
	r := q.resolver
	r.mu.Lock()
	if q.answered {
		r.mu.Unlock()
		return future.Ready(q.address)
	}
	first := q.id == 0
	if first {
		r.lastID++
		q.id, q.waker = r.lastID, cx.Waker()
		r.open[q.id] = q
	}
	r.mu.Unlock()
	if first {
		r.ask(q.id, q.name) // without the lock: the answer may come before ask returns
	}
	return future.Pending[string]()
}

//edo:wrong hunts.4 looks-again-every-second "not when some timer fires"
func (r *Resolver) Resolve(name string) future.Future[future.Result[string]] {
	return executor.Async(func(co *executor.Co) future.Result[string] {
		if address, ok := r.recall(name); ok {
			return future.Result[string]{Value: address}
		}
		loan := future.Func[string](r.lookup(name).Poll)
		result := executor.Await(co, budget.Timeout(r.rt.Timers, Patience, loan))
		if result.Err != nil {
			budget.Spawn(r.rt, co.Context(), executor.Async(func(co *executor.Co) string {
				for {
					if address, late := executor.Try(co, budget.Timeout(r.rt.Timers, time.Second, loan)); late == nil {
						return address
					}
				}
			}))
		}
		return result
	})
}

func (q *query) Poll(cx *future.Context) future.Poll[string] {
	r := q.resolver
	r.mu.Lock()
	if q.answered {
		r.mu.Unlock()
		return future.Ready(q.address)
	}
	first := q.id == 0
	if first {
		r.lastID++
		q.id, q.waker = r.lastID, cx.Waker()
		r.open[q.id] = q
	}
	r.mu.Unlock()
	if first {
		r.ask(q.id, q.name) // without the lock: the answer may come before ask returns
	}
	return future.Pending[string]()
}
