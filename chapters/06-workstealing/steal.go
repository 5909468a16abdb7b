package workstealing

import waker "github.com/edo/edo/chapters/03-waker"

// stealHalf takes the older half of the queue, rounded up so that a single task
// can be stolen, and returns it, oldest first. It counts and takes under one
// hold of the lock.
//
//edo:step 6.4
func (q *lockedQueue) stealHalf() []*waker.Task {
	q.mu.Lock()
	defer q.mu.Unlock()
	loot := make([]*waker.Task, (q.tasks.Len()+1)/2)
	for i := range loot {
		loot[i], _ = q.tasks.Pop()
	}
	return loot
}

// steal finds a task for a worker that has none. It visits each of the other
// workers once at most, starting from one picked with w.random, and stops at the
// first whose local queue gives anything to stealHalf. It returns one of those
// tasks and pushes the rest, in order, on w's own queue; if there were any, it
// then notifies w.scheduler.idle. If no worker has a task it returns nil.
//
//edo:step 6.5
func (w *worker) steal() *waker.Task {
	workers := w.scheduler.workers
	start := w.random.IntN(len(workers))
	for i := range workers {
		victim := workers[(start+i)%len(workers)]
		if victim == w {
			continue
		}
		loot := victim.local.stealHalf()
		if len(loot) == 0 {
			continue
		}
		for _, t := range loot[1:] {
			w.local.push(t)
		}
		if len(loot) > 1 {
			w.scheduler.idle.notify()
		}
		return loot[0]
	}
	return nil
}
