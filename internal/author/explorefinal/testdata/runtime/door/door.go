// Package door stands for a piece of final/: it imports the standard packages.
package door

import (
	"sync"
	"sync/atomic"
)

type Door struct {
	taken  atomic.Bool
	mu     sync.Mutex
	inside int
}

// Enter lets in the first caller only.
func (g *Door) Enter() {
	if g.taken.CompareAndSwap(false, true) {
		g.mu.Lock()
		g.inside++
		g.mu.Unlock()
	}
}
