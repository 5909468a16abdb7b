package scratch

import (
	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/atomic"
	"github.com/edo/edo/internal/kit/sync"
)

// A pool is the Runtime: what all the workers share.
type pool struct {
	driver
	workers []*worker
	shared  queue // tasks that were spawned or woken outside the workers
	lot     lot
	threads sync.WaitGroup
	closing sync.Once
	closed  atomic.Bool

	mu   sync.Mutex
	live map[*task]struct{} // every unfinished task; nil once Close has taken them
}

func newPool(workers int) *pool {
	p := &pool{live: map[*task]struct{}{}}
	p.lot.driver = &p.driver
	p.lot.asleep.L = &p.lot.mu
	p.onStart = p.lot.wakeOne // to take the driver's seat
	for i := range workers {
		p.workers = append(p.workers, &worker{pool: p, index: i})
	}
	return p
}

func (p *pool) Spawn(cx *future.Context, f future.Future[struct{}]) {
	t := &task{pool: p, future: f}
	if p.admit(t) {
		t.WakeFrom(cx)
	} else {
		future.Drop(f)
	}
}

// admit makes t one of the tasks that Close will drop, unless it is too late.
func (p *pool) admit(t *task) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.live == nil {
		return false
	}
	p.live[t] = struct{}{}
	return true
}

func (p *pool) forget(t *task) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.live, t)
}

// schedule queues t: with the worker that cx names, if that is one of ours.
func (p *pool) schedule(cx *future.Context, t *task) {
	if w, ok := workerKey.From(cx); ok && w.pool == p {
		w.local.push(t)
	} else {
		p.shared.push(t)
	}
	p.lot.wakeOne()
}

// needsWorker reports whether a worker has a reason to stay awake.
func (p *pool) needsWorker() bool {
	for _, w := range p.workers {
		if !w.local.empty() {
			return true
		}
	}
	return !p.shared.empty() || p.closed.Load()
}

func (p *pool) Close() {
	p.closing.Do(func() {
		p.stopWorkers()
		p.dropTasks()
		p.stop()
	})
}

func (p *pool) stopWorkers() {
	p.closed.Store(true)
	for range p.workers {
		p.lot.wakeOne()
	}
	p.threads.Wait()
}

func (p *pool) dropTasks() {
	p.mu.Lock()
	unfinished := p.live
	p.live = nil
	p.mu.Unlock()
	for t := range unfinished { // with no lock held, because a Drop may spawn
		future.Drop(t.finish())
	}
}
