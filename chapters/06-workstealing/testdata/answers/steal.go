package workstealing

//edo:wrong 6.4 rounds-down "rounded up"
func (q *lockedQueue) stealHalf() []*waker.Task {
	q.mu.Lock()
	defer q.mu.Unlock()
	loot := make([]*waker.Task, q.tasks.Len()/2)
	for i := range loot {
		loot[i], _ = q.tasks.Pop()
	}
	return loot
}

//edo:wrong 6.4 locks-for-each-task "got in between"
func (q *lockedQueue) stealHalf() []*waker.Task {
	var loot []*waker.Task
	for range (q.len() + 1) / 2 {
		if t := q.pop(); t != nil {
			loot = append(loot, t)
		}
	}
	return loot
}

//edo:right 6.4 until-the-piles-are-level
func (q *lockedQueue) stealHalf() []*waker.Task {
	var loot []*waker.Task
	q.mu.Lock()
	for len(loot) < q.tasks.Len() {
		t, _ := q.tasks.Pop()
		loot = append(loot, t)
	}
	q.mu.Unlock()
	return loot
}

//edo:wrong 6.5 always-starts-at-zero "never the first victim"
func (w *worker) steal() *waker.Task {
	workers := w.scheduler.workers
	for i := range workers {
		victim := workers[i]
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

//edo:wrong 6.5 expects-loot "index out of range"
func (w *worker) steal() *waker.Task {
	workers := w.scheduler.workers
	start := w.random.IntN(len(workers))
	for i := range workers {
		victim := workers[(start+i)%len(workers)]
		if victim == w {
			continue
		}
		loot := victim.local.stealHalf()
		first := loot[0]
		for _, t := range loot[1:] {
			w.local.push(t)
		}
		if len(loot) > 1 {
			w.scheduler.idle.notify()
		}
		return first
	}
	return nil
}

//edo:wrong 6.5 does-not-go-round "all the way around"
func (w *worker) steal() *waker.Task {
	workers := w.scheduler.workers
	start := w.random.IntN(len(workers))
	for _, victim := range workers[start:] {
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

//edo:wrong 6.5 queues-the-one-it-returns "would run twice"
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
		for _, t := range loot {
			w.local.push(t)
		}
		if len(loot) > 1 {
			w.scheduler.idle.notify()
		}
		return loot[0]
	}
	return nil
}

//edo:wrong 6.5 tells-nobody "Nobody was notified"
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
		return loot[0]
	}
	return nil
}

//edo:right 6.5 shuffles-and-runs-the-newest
func (w *worker) steal() *waker.Task {
	for _, i := range w.random.Perm(len(w.scheduler.workers)) {
		if victim := w.scheduler.workers[i]; victim != w {
			if loot := victim.local.stealHalf(); len(loot) > 0 {
				last := len(loot) - 1
				for _, t := range loot[:last] {
					w.local.push(t)
				}
				if last > 0 {
					w.scheduler.idle.notify()
				}
				return loot[last]
			}
		}
	}
	return nil
}

//edo:right 6.5 requeues-each
func (w *worker) steal() *waker.Task {
	workers := w.scheduler.workers
	start := w.random.IntN(len(workers))
	for _, victim := range slices.Concat(workers[start:], workers[:start]) {
		if victim == w {
			continue
		}
		if loot := victim.local.stealHalf(); len(loot) > 0 {
			for _, t := range loot[1:] {
				w.requeue(t)
			}
			return loot[0]
		}
	}
	return nil
}

//edo:wrong 6.5 trusts-the-length "gave nothing"
func (w *worker) steal() *waker.Task {
	workers := w.scheduler.workers
	start := w.random.IntN(len(workers))
	for i := range workers {
		victim := workers[(start+i)%len(workers)]
		if victim != w && victim.local.len() > 0 {
			loot := victim.local.stealHalf()
			for _, t := range loot[1:] {
				w.requeue(t)
			}
			return loot[0]
		}
	}
	return nil
}

//edo:wrong 6.5 robs-the-slot "LIFO slot"
func (w *worker) steal() *waker.Task {
	workers := w.scheduler.workers
	start := w.random.IntN(len(workers))
	for i := range workers {
		victim := workers[(start+i)%len(workers)]
		if victim == w {
			continue
		}
		if loot := victim.local.stealHalf(); len(loot) > 0 {
			for _, t := range loot[1:] {
				w.requeue(t)
			}
			return loot[0]
		}
		if t := victim.lifo; t != nil {
			victim.lifo = nil
			return t
		}
	}
	return nil
}

//edo:right 6.5 starts-by-the-tick
func (w *worker) steal() *waker.Task {
	workers := w.scheduler.workers
	start := w.tick
	for i := range workers {
		victim := workers[(start+i)%len(workers)]
		if victim == w {
			continue
		}
		if loot := victim.local.stealHalf(); len(loot) > 0 {
			for _, t := range loot[1:] {
				w.requeue(t)
			}
			return loot[0]
		}
	}
	return nil
}
