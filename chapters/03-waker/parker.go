package waker

import (
	"math"
	"time"

	"github.com/edo/edo/internal/kit/sync"
)

// Forever is the timeout of a Park that only an Unpark should end.
const Forever time.Duration = math.MaxInt64

// A Parker puts a thread to sleep until there may be work for it.
type Parker interface {
	// Park sleeps until Unpark is called or timeout has passed. It may return
	// sooner, so the caller looks for work and parks again if there is none.
	// A zero timeout never sleeps. One thread parks at a time.
	Park(timeout time.Duration)

	// Unpark ends the Park that is under way, or else the next one. Any
	// thread may call it.
	Unpark()
}

// A CondParker is a Parker that sleeps on a condition variable.
type CondParker struct {
	mu       sync.Mutex
	cond     *sync.Cond // on mu
	unparked bool       // an Unpark that no Park has used yet; guarded by mu
}

// NewCondParker returns a parker that has not been unparked.
func NewCondParker() *CondParker {
	p := new(CondParker)
	p.cond = sync.NewCond(&p.mu)
	return p
}

// Park returns as soon as there is an Unpark that no Park has used, or timeout
// has passed, and no sooner. Until then it uses no CPU. One Park uses up every
// Unpark so far, whatever its timeout.
//
//edo:step 3.3
func (p *CondParker) Park(timeout time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.unparked {
		p.cond.WaitFor(timeout)
	}
	p.unparked = false
}

// Unpark ends the Park that is under way, or else the next one. It never waits
// for a Park. Any thread may call it, at any moment of a Park.
//
//edo:step 3.3
func (p *CondParker) Unpark() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.unparked = true
	p.cond.Signal()
}
