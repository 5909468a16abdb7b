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
// A job waits in the queue only while limit threads are running, and a thread
// leaves the count under the same hold of mu in which it finds the queue empty.
// So no job is left with nobody to run it.
type Pool struct {
	limit int

	mu      sync.Mutex // guards the fields below
	threads int        // how many are running
	jobs    executor.Queue[func()]
}

// NewPool returns a pool that runs up to limit jobs at once, at least one.
func NewPool(limit int) *Pool {
	if limit < 1 {
		panic("budget.NewPool: the limit must be at least 1")
	}
	return &Pool{limit: limit}
}

// submit arranges for job to run, and never waits for it. If fewer than limit
// threads are running, it counts one more and starts it, with sync.Go, on
// p.work(job). Otherwise the job joins the back of the queue.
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

// work is one thread's main loop. It runs job, and then the queued jobs, oldest
// first, never holding the lock while one runs. When the queue is empty it
// subtracts itself from the count and returns.
//
//edo:step 7.10
func (p *Pool) work(job func()) {
	for {
		job()
		p.mu.Lock()
		next, ok := p.jobs.Pop()
		if !ok {
			p.threads--
			p.mu.Unlock()
			return
		}
		p.mu.Unlock()
		job = next
	}
}

// SpawnBlocking submits call to p at once, and returns the future of what it
// returns, charged to the budget. The call runs once, whether or not that future
// is polled.
//
//edo:step 7.11
func SpawnBlocking[T any](p *Pool, call func() T) future.Future[T] {
	result := new(waker.Oneshot[T])
	p.submit(func() { result.Send(nil, call()) })
	return Charge(result)
}
