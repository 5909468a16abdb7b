// Package dbpool lends a fixed set of database connections to tasks, which take
// turns in the order of their arrival.
package dbpool

import (
	"slices"

	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
	"github.com/edo/edo/internal/kit/sync"
)

// A Conn stands for a connection to the database.
type Conn struct{ Name string }

// A Pool may be used from any thread.
type Pool struct {
	mu   sync.Mutex // guards the fields below, and those of every request
	idle []*Conn    // empty while anybody waits
	line executor.Queue[*request]
}

// New returns a pool of the given connections.
func New(conns ...*Conn) *Pool { return &Pool{idle: slices.Clone(conns)} }

// Get returns the future of a connection. Its caller gives that back with Put.
func (p *Pool) Get() future.Future[*Conn] { return &request{pool: p} }

// A request is one task's wait for a connection.
type request struct {
	pool   *Pool
	queued bool
	gone   bool // the task has lost interest
	conn   *Conn
	waker  future.Waker
}

// Drop leaves r in the line, where Put will pass over it. A search would make
// every timeout slow, just when the line is long.
func (r *request) Drop() {
	r.pool.mu.Lock()
	unused := r.conn
	r.gone, r.waker, r.conn = true, nil, nil
	r.pool.mu.Unlock()
	if unused != nil {
		r.pool.Put(nil, unused)
	}
}

func (r *request) Poll(cx *future.Context) future.Poll[*Conn] {
	p := r.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	if last := len(p.idle) - 1; !r.queued && last >= 0 {
		r.conn, p.idle = p.idle[last], p.idle[:last] // the latest is the least likely to have gone stale
	}
	if conn := r.conn; conn != nil {
		r.conn = nil
		return future.Ready(conn)
	}
	if !r.queued {
		r.queued = true
		p.line.Push(r)
	}
	r.waker = cx.Waker()
	return future.Pending[*Conn]()
}

// Put gives a connection back. from is nil outside a poll.
func (p *Pool) Put(from *future.Context, conn *Conn) {
	if w := p.place(conn); w != nil {
		from.Wake(w)
	}
}

// place finds conn its next home, and returns whom to wake, if anybody.
func (p *Pool) place(conn *Conn) future.Waker {
	p.mu.Lock()
	defer p.mu.Unlock()
	for p.line.Len() > 0 {
		if next, _ := p.line.Pop(); !next.gone {
			next.conn = conn
			return next.waker
		}
	}
	p.idle = append(p.idle, conn)
	return nil
}
