package task

import (
	"sync"
	"sync/atomic"

	"golang.org/x/sys/cpu"
)

// A List lets shutdown find the tasks that are in no queue, and wait for them all.
//
// A task is only counted until its first poll ends. Many finish in that poll, and
// so never take the lock. Shutdown need not find such a task: a worker is about to
// run it, and will see that the list is closed.
type List struct {
	scheduler Scheduler
	panics    *Panics
	closed    *atomic.Bool // shared with siblings

	// One worker often spawns while another finishes, so each count has a cache line.
	_       cpu.CacheLinePad
	spawned atomic.Uint64
	_       cpu.CacheLinePad
	ended   atomic.Uint64
	_       cpu.CacheLinePad

	mu      sync.Mutex
	emptied sync.Cond
	newest  *Task
}

// NewList returns a list whose tasks run on s.
func NewList(s Scheduler, panics *Panics) *List {
	l := &List{scheduler: s, panics: panics, closed: new(atomic.Bool)}
	l.emptied.L = &l.mu
	return l
}

// Sibling returns a list that closes at the same instant as l, so that a task
// which sees another canceled by shutdown cannot spawn it again elsewhere.
func (l *List) Sibling(s Scheduler) *List {
	sibling := NewList(s, l.panics)
	sibling.closed = l.closed
	return sibling
}

// Spawn starts t, a new task, on body. If the list is closed, t is canceled at
// once, without being polled. Spawn counts and then looks, while shutdown closes
// and then reads the count, so at least one of them sees the other.
func (l *List) Spawn(t *Task, body Body, from *Context) {
	t.body, t.list, t.waker.Target = body, l, t
	l.spawned.Add(1)
	if l.closed.Load() {
		t.cancel(from)
		return
	}
	l.scheduler.Schedule(t, from.Base())
}

// add lists t, whose first poll has returned Pending.
func (l *List) add(t *Task) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if t.older = l.newest; t.older != nil {
		t.older.newer = t
	}
	l.newest = t
	t.marks |= listed
	if l.closed.Load() { // too late for Close to find it
		t.state.Cancel()
	}
}

// remove is the last thing that happens to a task.
func (l *List) remove(t *Task) {
	if t.is(listed) {
		l.unlink(t)
	}
	l.ended.Add(1)
	if l.closed.Load() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.emptied.Broadcast()
	}
}

func (l *List) unlink(t *Task) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if t.older != nil {
		t.older.newer = t.newer
	}
	if t.newer != nil {
		t.newer.older = t.older
	} else {
		l.newest = t.older
	}
	t.older, t.newer = nil, nil
}

// Close refuses further tasks, and returns this list's listed ones for the caller to
// abort. The others are canceled when a worker dequeues them.
func (l *List) Close() (live []*Task) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.closed.Store(true)
	return l.listed()
}

// listed is for a caller that holds mu.
func (l *List) listed() (tasks []*Task) {
	for t := l.newest; t != nil; t = t.older {
		tasks = append(tasks, t)
	}
	return tasks
}

// Wait blocks until every task that has been spawned is complete. The list must be closed.
func (l *List) Wait() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for l.ended.Load() != l.spawned.Load() {
		l.emptied.Wait()
	}
}
