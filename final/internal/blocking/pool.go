// Package blocking runs the jobs that would block a worker.
package blocking

import (
	"slices"
	"sync"
	"time"

	"github.com/edo/edo/final/internal/fifo"
	"github.com/edo/edo/final/internal/task"
	"github.com/edo/edo/final/internal/thread"
	"github.com/edo/edo/final/internal/wake"
)

// Options configure a Pool.
type Options struct {
	Limit     int                  // the most threads at once
	KeepAlive time.Duration        // how long an idle thread waits for a job
	Context   func() *task.Context // makes a thread's context
	Label     func()               // is called first by each thread
	Drained   func()               // is called whenever Busy becomes false
}

// A Pool is a scheduler for tasks that finish in one poll, however long it takes.
// Its threads are goroutines: Go gives each a real thread while it is in a system
// call. It starts them on demand, up to a limit, and beyond that jobs queue.
type Pool struct {
	opts   Options
	exited sync.WaitGroup

	mu      sync.Mutex
	queue   fifo.Queue[*task.Task] // empty unless every thread is busy
	idle    []chan *task.Task      // a stack, so that spare threads stay idle and expire
	threads int
	jobs    int // queued or running
	closed  bool
}

// New returns a pool with no threads.
func New(opts Options) *Pool { return &Pool{opts: opts} }

// Schedule hands job to an idle thread, or to a new one, or to the queue.
func (p *Pool) Schedule(job *task.Task, _ *wake.Context) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.jobs++
	switch last := len(p.idle) - 1; {
	case last >= 0:
		p.idle[last] <- job
		p.idle = slices.Delete(p.idle, last, last+1)
	case p.threads < p.opts.Limit:
		p.start(job)
	default:
		p.queue.Push(job)
	}
}

func (p *Pool) start(job *task.Task) {
	p.threads++
	p.exited.Go(func() { thread.AsJob(func() { p.work(job) }) })
}

func (p *Pool) work(job *task.Task) {
	p.opts.Label()
	cx := p.opts.Context()
	inbox := make(chan *task.Task, 1)
	defer p.exit()
	for ; job != nil; job = p.next(inbox) {
		p.run(job, cx)
	}
}

func (p *Pool) run(job *task.Task, cx *task.Context) {
	defer func() {
		p.mu.Lock()
		p.jobs--
		drained := p.jobs == 0
		p.mu.Unlock()
		if drained {
			p.opts.Drained()
		}
	}()
	job.Run(cx)
}

// next returns this thread's next job, or nil if it should exit.
func (p *Pool) next(inbox chan *task.Task) *task.Task {
	p.mu.Lock()
	if job := p.queue.Pop(); job != nil || p.closed {
		p.mu.Unlock()
		return job
	}
	p.idle = append(p.idle, inbox)
	p.mu.Unlock()

	select {
	case job := <-inbox:
		return job
	case <-time.After(p.opts.KeepAlive):
	}

	p.mu.Lock()
	defer p.mu.Unlock()
	if i := slices.Index(p.idle, inbox); i >= 0 {
		p.idle = slices.Delete(p.idle, i, i+1)
		return nil
	}
	return <-inbox // a job came just as the time ran out
}

// exit ends a thread. It starts another if a job is queued, since the thread may be
// leaving because of a runtime.Goexit.
func (p *Pool) exit() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.threads--
	if job := p.queue.Pop(); job != nil {
		p.start(job)
	}
}

// Busy reports whether any job is queued or running.
func (p *Pool) Busy() bool { return p.Jobs() > 0 }

// Jobs returns the number of jobs that are queued or running.
func (p *Pool) Jobs() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.jobs
}

// Threads returns the number of threads, busy or idle.
func (p *Pool) Threads() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.threads
}

// Close ends the idle threads. The jobs' list must be closed, so that the queued jobs
// are canceled. They get one extra thread for that, above the limit, so their handles
// need not wait for jobs that may never end.
func (p *Pool) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.closed = true
	for _, inbox := range p.idle {
		inbox <- nil
	}
	p.idle = nil
	if job := p.queue.Pop(); job != nil {
		p.start(job)
	}
}

// Wait blocks until the threads of a closed pool have exited.
func (p *Pool) Wait() { p.exited.Wait() }
