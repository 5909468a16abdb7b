package scheduler

import (
	"sync"
	"sync/atomic"
)

// A gate stands at the top of the worker loop. It is open while anyone holds it,
// until it is shut forever. A multi-thread runtime holds its own gate; that of a
// current-thread runtime is held by each call of BlockOn.
type gate struct {
	open atomic.Bool // holders > 0 && !shut, for readers without the lock

	mu      sync.Mutex
	changed sync.Cond
	holders int
	shut    bool
}

func newGate(held bool) *gate {
	g := &gate{}
	g.changed.L = &g.mu
	if held {
		g.hold(1)
	}
	return g
}

// pass waits until the gate is open. It returns false once it is shut.
func (g *gate) pass() bool { return g.open.Load() || g.wait() }

func (g *gate) wait() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	for g.holders <= 0 && !g.shut {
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
	g.open.Store(g.holders > 0 && !g.shut)
	g.changed.Broadcast()
}
