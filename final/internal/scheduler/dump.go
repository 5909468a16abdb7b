package scheduler

import (
	"sync"
	"time"

	"github.com/edo/edo/final/dump"
	"github.com/edo/edo/final/internal/chain"
	"github.com/edo/edo/final/internal/coroutine"
	"github.com/edo/edo/final/internal/task"
	"github.com/edo/edo/final/internal/thread"
)

// patience is how long a dump waits for a worker to return from a task.
const patience = time.Second

// Dump says where the tasks wait. Any goroutine may call it.
func (s *Scheduler) Dump() dump.Snapshot {
	var tasks []*task.Task
	d := newDumper()
	for _, w := range s.workers {
		listed, unlisted := w.spawned.Live()
		tasks, d.active = append(tasks, listed...), d.active+unlisted
	}
	pinned := s.addUnpinned(d, tasks)
	blocked := s.addPinned(d, pinned, s.workers)
	return dump.Snapshot{Waiting: d.chains.Groups(), Active: d.active, Jobs: s.pool.Jobs(), Blocked: blocked}
}

// ChainOf returns the chain of the task that has the given ID, if that is waiting.
// It waits for no worker but one that the task is pinned to.
func (s *Scheduler) ChainOf(id uint64) []dump.Await {
	d := newDumper()
	for _, w := range s.workers {
		listed, _ := w.spawned.Live()
		for i, t := range listed {
			if t.ID() != id {
				continue
			}
			pinned := s.addUnpinned(d, listed[i:i+1])
			for home := range pinned {
				s.addPinned(d, pinned, s.workers[home:home+1])
			}
		}
	}
	return d.chains.Groups()
}

// A dumper gathers one dump. Pinned workers add to it at the same time.
type dumper struct {
	mu     sync.Mutex
	chains *chain.Set
	active int
}

func newDumper() *dumper { return &dumper{chains: chain.NewSet()} }

// hold calls look if t is waiting, and otherwise counts it.
func (d *dumper) hold(t *task.Task, look func(task.Body)) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if !t.Hold(look) && !t.Done() {
		d.active++
	}
}

func (d *dumper) add(tasks []*task.Task, here *coroutine.Spares) {
	for _, t := range tasks {
		d.hold(t, func(body task.Body) { d.chains.Add(body, here) })
	}
}

// addUnpinned returns the rest, by worker: no other thread may resume their coroutines.
//
// The tasks of a current-thread runtime may share a future with no lock, so holding one
// task is not enough. They are all left to the worker, unless the caller is a task itself.
func (s *Scheduler) addUnpinned(d *dumper, tasks []*task.Task) (pinned map[int][]*task.Task) {
	if s.opts.CurrentThread && s.pins == nil && !thread.InTask() {
		return map[int][]*task.Task{0: tasks}
	}
	pinned = map[int][]*task.Task{}
	thread.Unlocked(func() {
		for _, t := range tasks {
			d.hold(t, func(body task.Body) {
				if home, ok := t.Home(); ok {
					pinned[home] = append(pinned[home], t)
				} else {
					d.chains.Add(body, nil)
				}
			})
		}
	})
	return pinned
}

// addPinned asks each of workers to add its pinned tasks. One that has none is asked
// too, if it is awake: that shows whether it is blocked.
func (s *Scheduler) addPinned(d *dumper, pinned map[int][]*task.Task, workers []*worker) (blocked int) {
	add := func(w *worker) { d.add(pinned[w.id], w.cx.Spares) }
	var others []*worker
	for _, w := range workers {
		if w.pinned.IsCaller() {
			add(w)
		} else if len(pinned[w.id]) > 0 || !s.sleepers.IsAsleep(w.id) {
			others = append(others, w)
		}
	}
	// A caller on a worker that is not pinned cannot tell which, but it is one that will not come.
	callers := 0
	if s.pins == nil && thread.InTask() {
		callers = 1
	}
	absent := s.summon(others, len(others)-callers, add)
	for _, w := range absent {
		thread.Unlocked(func() { d.add(pinned[w.id], nil) })
	}
	return max(len(absent)-callers, 0)
}

// summon has each of workers call do when it next passes the gate. It returns those
// that had not begun when enough others had, or when its patience ran out.
func (s *Scheduler) summon(workers []*worker, enough int, do func(*worker)) (absent []*worker) {
	if enough <= 0 {
		return nil
	}
	var finished sync.WaitGroup
	defer finished.Wait()
	begun := make(chan struct{}, len(workers))
	errands := map[*worker]*errand{}
	for _, w := range workers {
		finished.Add(1)
		errands[w] = new(errand(func() {
			defer finished.Done()
			begun <- struct{}{}
			do(w)
		}))
		switch sent := s.gate.send(w, errands[w]); {
		case !sent: // the runtime has stopped, so nothing is blocked and no task is left
			begun <- struct{}{}
			finished.Done()
		case s.sleepers.IsAsleep(w.id):
			w.seat.Unpark()
		default: // it may park before it passes the gate, but an Unpark now would keep a paused clock from its jump
			defer time.AfterFunc(patience/50, w.seat.Unpark).Stop()
		}
	}
	for timeout := time.After(patience); enough > 0; enough-- {
		select {
		case <-begun:
		case <-timeout:
			enough = 0
		}
	}
	for _, w := range workers {
		if s.gate.recall(w, errands[w]) {
			absent = append(absent, w)
			finished.Done()
		}
	}
	return absent
}
