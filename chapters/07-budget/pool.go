package budget

import (
	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
	waker "github.com/edo/edo/chapters/03-waker"
	"github.com/edo/edo/internal/kit/sync"
)

// A Pool runs calls that block, on threads that run no tasks. It starts them as
// they are needed, up to a limit, and each ends when it finds no job waiting.
//
// A job waits only while limit threads are at work, so none is ever left with
// nobody to run it.
type Pool struct {
	limit int

	mu      sync.Mutex // guards the fields below
	threads int        // how many have been started, and have not ended
	jobs    executor.Queue[func()]
}

// NewPool returns a pool that runs up to limit jobs at once, at least one.
func NewPool(limit int) *Pool {
	if limit < 1 {
		panic("budget.NewPool: the limit must be at least 1")
	}
	return &Pool{limit: limit}
}

// submit arranges for job to run once, on a thread of the pool. Jobs that have to
// wait begin in the order in which they came, and no more than limit ever run at
// once. Workers call it, many at a time, so it never waits for any job.
//
//edo:step 7.10
func (p *Pool) submit(job func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.threads == p.limit {
		p.jobs.Push(job)
		return
	}
	p.threads++
	sync.Go(func() { p.work(job) })
}

// work is the whole life of a thread, which p.threads already counts, and job is
// the first thing that it runs. A job may block for a long time, and that holds up
// no other thread. work returns when the pool has no more use for this one.
//
//edo:step 7.10
func (p *Pool) work(job func()) {
	for {
		job()
		p.mu.Lock()
		next, ok := p.jobs.Pop()
		if !ok {
			p.threads-- // in the same hold of mu, or submit could queue a job for us
			p.mu.Unlock()
			return
		}
		p.mu.Unlock()
		job = next
	}
}

// SpawnBlocking has p run call, once, and returns the future of its value, charged
// to the budget. The call does not wait for that future to be polled, and may end
// before, during or after any poll. No worker blocks or spins meanwhile.
//
//edo:step 7.11
func SpawnBlocking[T any](p *Pool, call func() T) future.Future[T] {
	result := new(waker.Oneshot[T])
	p.submit(func() { result.Send(nil, call()) })
	return Charge(result)
}
