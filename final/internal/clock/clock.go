// Package clock is the time driver: it tells the time, and wakes tasks when their
// deadlines pass.
package clock

import (
	"sync/atomic"
	"time"

	"github.com/edo/edo/final/internal/wake"
	"github.com/edo/edo/final/internal/wheel"
)

const (
	batch     = 1024 // the most timers that one call of Expire fires from one shard
	maxShards = 16   // each turn of the driver visits them all

	// After timers have fired, the driver lets the next ones gather for this long.
	// Otherwise a crowd of deadlines would wake it at every tick.
	gather = 800 * time.Microsecond
)

// A Clock holds a runtime's timers.
type Clock struct {
	interrupt func() // ends the driver's wait, or its next one
	paused    bool
	pausedAt  atomic.Int64 // the Instant that a paused clock shows
	shards    []*shard
	lookouts  lookouts
	restUntil Instant // see gather; only the driver uses it
}

// New returns a clock that calls interrupt when the timeout that it last gave
// has become too long. A paused clock moves only by Advance.
func New(workers int, paused bool, interrupt func()) *Clock {
	c := &Clock{paused: paused, interrupt: interrupt}
	for range min(workers, maxShards) {
		c.shards = append(c.shards, &shard{clock: c})
	}
	c.pausedAt.Store(int64(At(time.Now()).wholeMillisecond()))
	return c
}

// Must returns c. It panics if c is nil, which means that the runtime has no clock.
func (c *Clock) Must() *Clock {
	if c == nil {
		panic("timer: this runtime has no timers (Config.DisableTime)")
	}
	return c
}

func (c *Clock) shardOf(cx *wake.Context) *shard { return c.Must().shards[cx.Worker%len(c.shards)] }

// Paused reports whether c, which may be nil, moves only by Advance.
func (c *Clock) Paused() bool { return c != nil && c.paused }

// Now returns the current time.
func (c *Clock) Now() Instant {
	if c.paused {
		return Instant(c.pausedAt.Load())
	}
	return Instant(time.Since(origin))
}

// Time converts i to a time.Time. Like At, a running clock measures from the present.
func (c *Clock) Time(i Instant) time.Time {
	if c.paused {
		return origin.Add(time.Duration(i))
	}
	now := time.Now()
	return now.Add(time.Duration(i) - now.Sub(origin))
}

// Advance moves a paused clock forward. Timers fire at the next Expire.
func (c *Clock) Advance(d time.Duration) { c.pausedAt.Store(int64(c.Now().Add(d))) }

// Len returns the number of timers that are waiting.
func (c *Clock) Len() (n int) {
	for _, s := range c.shards {
		s.mu.Lock()
		n += s.wheel.Len()
		s.mu.Unlock()
	}
	return n
}

// Timeout returns how long the driver may wait before it calls Expire.
func (c *Clock) Timeout() time.Duration {
	next := int64(wheel.MaxTick)
	for _, s := range c.shards {
		next = s.next(next)
	}
	if next == wheel.MaxTick {
		return wake.Forever
	}
	due, now := Instant(next)*tick, c.Now()
	if due <= now {
		return 0
	}
	return time.Duration(max(due, c.restUntil) - now)
}

// Expire fires timers that are due, and appends their wakers to woken for the
// caller to call. If it leaves some for next time, Timeout is zero.
func (c *Clock) Expire(woken []*wake.Waker) []*wake.Waker {
	now, before := c.Now(), len(woken)
	for _, s := range c.shards {
		woken = s.expire(now.floor(), woken)
	}
	if len(woken) > before {
		c.restUntil = now.Add(gather)
	}
	return woken
}
