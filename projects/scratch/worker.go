package scratch

import future "github.com/edo/edo/chapters/01-future"

const (
	// lookEvery is how often a busy worker looks beyond its own queue.
	lookEvery  = 61
	fullBudget = 128
)

// workerKey names the worker that is polling.
var workerKey future.Key[*worker]

// A worker is one goroutine that polls tasks. Other workers touch only its queue.
type worker struct {
	pool   *pool
	index  int
	local  queue
	turns  int
	budget int // what the running task has left
}

func (w *worker) loop() {
	for !w.pool.closed.Load() {
		if t := w.next(); t != nil {
			w.poll(t)
		} else {
			w.pool.lot.park(w.pool.needsWorker)
		}
	}
}

func (w *worker) poll(t *task) {
	w.budget = fullBudget
	t.run(workerKey.With(future.NewContext(t), w))
}

func (w *worker) next() *task {
	if w.turns++; w.turns%lookEvery == 0 {
		if t := w.lookOutside(); t != nil {
			return t
		}
	}
	if t := w.local.pop(); t != nil {
		return t
	}
	if t := w.pool.shared.pop(); t != nil {
		return t
	}
	return w.steal()
}

// lookOutside serves what a local queue that never empties would starve.
func (w *worker) lookOutside() *task {
	w.pool.lot.glance()
	return w.pool.shared.pop()
}

// steal starts at the next worker, so that thieves try different queues first.
func (w *worker) steal() *task {
	all := w.pool.workers
	for i := 1; i < len(all); i++ {
		if t := all[(w.index+i)%len(all)].local.pop(); t != nil {
			return t
		}
	}
	return nil
}

func (p *pool) Spend(cx *future.Context) bool { return spend(cx) }

func spend(cx *future.Context) bool {
	w, ok := workerKey.From(cx)
	if !ok {
		return true
	}
	if w.budget == 0 {
		cx.Wake(cx.Waker())
		return false
	}
	w.budget--
	return true
}
