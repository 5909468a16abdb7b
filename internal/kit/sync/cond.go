package sync

import (
	"math"
	"slices"
	"sync"
	"time"

	"github.com/edo/edo/internal/kit/explore/sched"
)

// A Cond is where threads sleep until another signals. It is ready once L is
// set. A signal that finds nobody asleep is lost.
type Cond struct {
	L Locker

	mu       sync.Mutex
	sleepers []chan struct{} // oldest first; a select can wait for a channel and a timer together
	explored []*sleeper
}

// NewCond returns a Cond that uses l.
func NewCond(l Locker) *Cond { return &Cond{L: l} }

// Wait unlocks c.L and sleeps, as one action. After a Signal or a Broadcast it
// locks c.L again and returns.
func (c *Cond) Wait() { c.WaitFor(math.MaxInt64) }

// WaitFor is a Wait that also returns after d. A d of math.MaxInt64 sets no
// limit. In an exploration, time passes only when no thread can move.
func (c *Cond) WaitFor(d time.Duration) {
	if r := sched.Current(); r != nil {
		c.exploreWait(r, d)
		return
	}
	wake := make(chan struct{})
	c.mu.Lock()
	c.sleepers = append(c.sleepers, wake)
	c.mu.Unlock()

	c.L.Unlock()
	defer c.L.Lock()
	if d == math.MaxInt64 {
		<-wake
		return
	}
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-wake:
	case <-timer.C:
		c.mu.Lock()
		c.sleepers = slices.DeleteFunc(c.sleepers, func(other chan struct{}) bool { return other == wake })
		c.mu.Unlock()
	}
}

// Signal wakes the thread that has slept longest, if there is one.
func (c *Cond) Signal() { c.wake("Signal", 1) }

// Broadcast wakes every thread that is asleep.
func (c *Cond) Broadcast() { c.wake("Broadcast", math.MaxInt) }

func (c *Cond) wake(method string, most int) {
	if r := sched.Current(); r != nil {
		c.exploreWake(r, method, most)
		return
	}
	c.mu.Lock()
	n := min(most, len(c.sleepers))
	for _, wake := range c.sleepers[:n] {
		close(wake)
	}
	c.sleepers = slices.Delete(c.sleepers, 0, n)
	c.mu.Unlock()
}
