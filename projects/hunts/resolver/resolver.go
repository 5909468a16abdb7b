// Package resolver turns host names into addresses. It asks a server, which
// answers in any order, and it remembers every answer.
package resolver

import (
	"time"

	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
	budget "github.com/edo/edo/chapters/07-budget"
	"github.com/edo/edo/internal/kit/sync"
)

// Patience is how long a caller of Resolve waits for the server.
const Patience = 100 * time.Millisecond

// A Resolver may be used by any number of tasks.
type Resolver struct {
	rt  *budget.Runtime
	ask func(id int, name string)

	mu     sync.Mutex // guards the fields below, and those of every query
	lastID int
	open   map[int]*query
	known  map[string]string
}

// New returns a resolver that sends its questions with ask, which never waits.
func New(rt *budget.Runtime, ask func(id int, name string)) *Resolver {
	return &Resolver{rt: rt, ask: ask, open: map[int]*query{}, known: map[string]string{}}
}

// A query is the future of the answer to one question.
type query struct {
	resolver      *Resolver
	name, address string
	id            int // zero until the question is sent
	answered      bool
	waker         future.Waker
}

func (q *query) Poll(cx *future.Context) future.Poll[string] {
	r := q.resolver
	r.mu.Lock()
	if q.answered {
		r.mu.Unlock()
		return future.Ready(q.address)
	}
	q.waker = cx.Waker()
	first := q.id == 0
	if first {
		r.lastID++
		q.id = r.lastID
		r.open[q.id] = q
	}
	r.mu.Unlock()
	if first {
		r.ask(q.id, q.name) // without the lock: the answer may come before ask returns
	}
	return future.Pending[string]()
}

// Resolve gives name's address, or context.DeadlineExceeded after Patience.
func (r *Resolver) Resolve(name string) future.Future[future.Result[string]] {
	return executor.Async(func(co *executor.Co) future.Result[string] {
		if address, ok := r.recall(name); ok {
			return future.Result[string]{Value: address}
		}
		lookup := r.lookup(name)
		loan := future.Func[string](lookup.Poll) // has no Drop, so the lookup outlives the timeout
		result := executor.Await(co, budget.Timeout(r.rt.Timers, Patience, loan))
		if result.Err != nil {
			budget.Spawn(r.rt, co.Context(), lookup) // the next caller will want the answer
		}
		return result
	})
}

// lookup asks the server, and remembers what it says.
func (r *Resolver) lookup(name string) future.Future[string] {
	q := &query{resolver: r, name: name}
	return future.Func[string](func(cx *future.Context) future.Poll[string] {
		answer := q.Poll(cx)
		if address, ready := answer.Get(); ready {
			r.mu.Lock()
			defer r.mu.Unlock()
			r.known[name] = address
		}
		return answer
	})
}

func (r *Resolver) recall(name string) (string, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	address, ok := r.known[name]
	return address, ok
}

// Answer takes a reply from the server. A second reply to one question is ignored.
func (r *Resolver) Answer(from *future.Context, id int, address string) {
	r.mu.Lock()
	q, ok := r.open[id]
	if !ok {
		r.mu.Unlock()
		return
	}
	delete(r.open, id)
	q.address, q.answered = address, true
	w := q.waker
	r.mu.Unlock()
	from.Wake(w)
}
