package workstealing

import waker "github.com/edo/edo/chapters/03-waker"

// stealHalf takes the older half of the queue, rounded up, and returns it, oldest
// first. Other threads are using the queue, and to them the whole theft seems to
// happen in one instant.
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

// steal returns a task for w, which has none, from another worker's local queue.
// It returns nil only if none of them had anything to give.
//
// It asks no worker twice, and robs only one. So that thieves do not all crowd
// around one queue, any of the others may be asked first. The tasks that it takes
// and does not return become w's own, in order. None of them is stranded, and
// nobody is woken if there are none.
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
