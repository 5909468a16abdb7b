package resolver

import future "github.com/edo/edo/chapters/01-future"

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
