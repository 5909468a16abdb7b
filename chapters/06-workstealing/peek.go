package workstealing

import waker "github.com/edo/edo/chapters/03-waker"

// This file lets the demo's replay look inside. No step uses it.

// NewWatched is NewLockFree with rings of the given size, and with each worker's
// parker replaced by what wrap returns for it. No worker runs until start is
// called for it.
func NewWatched(config Config, slots int, wrap func(worker int, p waker.Parker) waker.Parker) (s *Stealing, start func(worker int)) {
	idle := &searchers{workers: int32(config.Workers)}
	s = assemble(config, idle, func(s *Stealing) localQueue { return newRing(slots, &s.global) })
	for i, member := range s.members {
		member.parker = wrap(i, member.parker)
	}
	return s, func(worker int) { s.running.Go(s.workers[worker].work) }
}

// PeekGlobal returns the tasks in the global queue, oldest first.
func (s *Stealing) PeekGlobal() []*waker.Task {
	s.global.mu.Lock()
	defer s.global.mu.Unlock()
	return s.global.tasks.All()
}

// PeekWorker returns what is in a worker's LIFO slot, and in its ring, oldest
// first. No worker may be moving meanwhile.
func (s *Stealing) PeekWorker(worker int) (lifo *waker.Task, queued []*waker.Task) {
	w := s.workers[worker]
	if r, ok := w.local.(*ring); ok {
		_, head := unpack(r.heads.Load())
		for i := range min(r.tail.Load()-head, r.size()) {
			queued = append(queued, r.slot(head+i).Load())
		}
	}
	return w.lifo, queued
}

// PeekSearching returns how many workers count as searching.
func (s *Stealing) PeekSearching() int {
	if idle, ok := s.idle.(*searchers); ok {
		return int(idle.searching.Load())
	}
	return 0
}
