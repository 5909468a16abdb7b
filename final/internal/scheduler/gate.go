package scheduler

import (
	"sync"
	"sync/atomic"
)

// A gate stands at the top of the worker loop. It is open while anyone holds it,
// until it is shut forever. A multi-thread runtime holds its own gate; that of a
// current-thread runtime is held by each call of BlockOn.
type gate struct {
	open atomic.Bool // holders > 0, not shut, and no errands; for readers without the lock

	mu      sync.Mutex
	changed sync.Cond
	holders int
	shut    bool
	errands map[*worker][]*errand // from a dump
}

func newGate(held bool) *gate {
	g := &gate{errands: map[*worker][]*errand{}}
	g.changed.L = &g.mu
	if held {
		g.hold(1)
	}
	return g
}

// pass waits until the gate is open. It returns false once it is shut.
func (g *gate) pass(w *worker) bool { return g.open.Load() || g.wait(w) }

func (g *gate) wait(w *worker) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	for g.runErrands(w); g.holders <= 0 && !g.shut; g.runErrands(w) {
		g.changed.Wait()
	}
	return !g.shut
}

func (g *gate) hold(delta int) { g.change(func() { g.holders += delta }) }
func (g *gate) shutForever()   { g.change(func() { g.shut = true }) }

func (g *gate) change(edit func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	edit()
	g.update()
	g.changed.Broadcast()
}

func (g *gate) update() { g.open.Store(g.holders > 0 && !g.shut && len(g.errands) == 0) }
