package wait

import (
	"math"
	"sync"

	"github.com/edo/edo/final/future"
)

// All is the number of permits in the zero [Permits].
const All = math.MaxInt

// Permits is a fair semaphore, without its mutex.
//
// Released permits are granted to the oldest claim before anybody else can see
// them. So each permit is free, or granted to a claim that has not been polled since,
// or held; and if a claim is queued, the oldest wants more than are free.
type Permits struct {
	taken  int // granted or held; counting these makes the zero value useful
	queue  List[request]
	closed bool
}

// A Claim is one future's request for permits. The zero Claim has not yet asked.
type Claim = Waiter[request]

type request struct {
	n       int
	granted bool
}

// Waited reports whether a request for at least one permit was ever queued. Its future
// may ask without the mutex, since nobody else writes n.
func (r *request) Waited() bool { return r.n > 0 }

// An Outcome is the answer to a claim.
type Outcome uint8

const (
	Unavailable Outcome = iota // not now
	Acquired                   // the caller holds the permits, and must release them
	Closed                     // never
)

// NewPermits returns a semaphore with the given number of free permits.
func NewPermits(free int) Permits { return Permits{taken: All - free} }

// Free returns how many permits are neither granted nor held.
func (p *Permits) Free() int { return All - p.taken }

// Try takes n permits if they are free and nobody is waiting.
func (p *Permits) Try(n int) Outcome {
	switch {
	case p.closed:
		return Closed
	case p.queue.Front() != nil || n > p.Free():
		return Unavailable
	}
	p.taken += n
	return Acquired
}

// Take takes n permits for c, if they were granted to it or are free. If they are
// Unavailable, the caller must Wait. The two are apart so that Take is inlined.
func (p *Permits) Take(c *Claim, n int) Outcome {
	if !c.State.granted {
		return p.Try(n)
	}
	c.State.granted = false
	if p.closed {
		p.taken -= n
		return Closed
	}
	return Acquired
}

// Wait queues c, to be woken when it has n permits.
func (p *Permits) Wait(cx *future.Context, c *Claim, n int) {
	c.State.n = n
	p.queue.Wait(cx, c)
}

// Cancel withdraws c. What it was granted passes to the claims behind it. Even if
// that is nothing, they may fit now that it is out of their way.
func (p *Permits) Cancel(c *Claim, woken *Wakers) {
	if c.State.granted {
		c.State.granted = false
		p.taken -= c.State.n
	}
	p.queue.Remove(c)
	p.grant(woken)
}

// Release gives back n permits.
func (p *Permits) Release(n int, woken *Wakers) {
	p.taken -= n
	p.grant(woken)
}

// Pass is Release and [Wakers.UnlockAndWake] in one, for a single permit where every
// claim is for a single permit. So there is at most one task to wake.
func (p *Permits) Pass(mu *sync.Mutex, s future.Scope) {
	c := p.queue.Front()
	if c == nil {
		p.taken--
		mu.Unlock()
		return
	}
	waker := c.waker
	c.State.granted = true
	p.queue.Remove(c)
	mu.Unlock()
	waker.WakeFrom(s)
}

func (p *Permits) grant(woken *Wakers) {
	for {
		c := p.queue.Front()
		if c == nil || c.State.n > p.Free() {
			return
		}
		p.taken += c.State.n
		c.State.granted = true
		p.queue.WakeFront(woken)
	}
}

// Close fails every claim that has not yet been answered, and all later ones.
func (p *Permits) Close(woken *Wakers) {
	p.closed = true
	p.queue.WakeAll(woken)
}

// IsClosed reports whether Close has been called.
func (p *Permits) IsClosed() bool { return p.closed }
