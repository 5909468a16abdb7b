package queue

import (
	"sync"
	"sync/atomic"

	"golang.org/x/sys/cpu"

	"github.com/edo/edo/final/internal/fifo"
	"github.com/edo/edo/final/internal/observe"
	"github.com/edo/edo/final/internal/task"
)

// Global is an unbounded queue that anyone may push to. It takes the tasks that
// are woken from outside the workers, and those for which a ring has no room.
type Global struct {
	_     cpu.CacheLinePad // its neighbours are fields that every worker reads all the time
	mu    sync.Mutex
	tasks fifo.Queue[*task.Task]
	len   atomic.Int64 // written under mu; lets a worker skip an empty queue
	_     cpu.CacheLinePad
}

// Len returns the number of queued tasks.
func (g *Global) Len() int { return int(g.len.Load()) }

// Push adds t at the back.
func (g *Global) Push(t *task.Task) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.tasks.Push(t)
	g.len.Add(1)
}

// Overflow takes half of the caller's full ring and then t, so that many pushes
// take the lock only once.
func (g *Global) Overflow(ring *Ring[task.Task], t *task.Task, by *observe.Thread) {
	g.mu.Lock()
	defer g.mu.Unlock()
	push := func(t *task.Task) {
		t.Report(by, observe.Global)
		g.tasks.Push(t)
	}
	moved := ring.StealHalf(len(ring.slots), push)
	push(t)
	g.len.Add(int64(moved + 1))
}

// Pop removes and returns the task at the front, or nil.
func (g *Global) Pop() *task.Task { return g.Refill(nil, 0, nil) }

// Refill is Pop, but also moves up to extra more tasks to the caller's ring,
// which must have room for them.
func (g *Global) Refill(ring *Ring[task.Task], extra int, by *observe.Thread) *task.Task {
	if g.Len() == 0 {
		return nil
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	n := min(1+extra, g.Len())
	first := g.tasks.Pop()
	for range n - 1 {
		t := g.tasks.Pop()
		t.Report(by, observe.Ring)
		ring.Push(t)
	}
	g.len.Add(int64(-n))
	return first
}
