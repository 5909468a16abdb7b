package scheduler

import (
	"sync/atomic"
	"time"

	"github.com/edo/edo/final/internal/clock"
	"github.com/edo/edo/final/internal/reactor"
	"github.com/edo/edo/final/internal/wake"
)

// The driver joins the reactor and the clock: one wait in the poller serves both.
// It has no goroutine. Whichever worker locks it takes a turn.
type driver struct {
	locked      atomic.Bool
	reactor     *reactor.Reactor // nil if I/O is off
	clock       *clock.Clock     // nil if time is off
	interrupted chan struct{}    // replaces the poller if I/O is off
}

func newDriver(opts Options) (*driver, error) {
	d := &driver{interrupted: make(chan struct{}, 1)}
	if opts.Time {
		d.clock = clock.New(opts.Workers, opts.PausedClock, d.Interrupt)
	}
	var err error
	if opts.IO {
		d.reactor, err = reactor.New()
	}
	return d, err
}

func (d *driver) TryLock() bool { return !d.locked.Load() && d.locked.CompareAndSwap(false, true) }
func (d *driver) Unlock()       { d.locked.Store(false) }

func (d *driver) Interrupt() {
	if d.reactor != nil {
		d.reactor.Interrupt()
		return
	}
	select {
	case d.interrupted <- struct{}{}:
	default:
	}
}

// timeout returns how long the next turn may wait.
func (d *driver) timeout() time.Duration {
	if d.clock == nil {
		return wake.Forever
	}
	return d.clock.Timeout()
}

func (d *driver) quiet() bool { return d.reactor == nil || d.reactor.Quiet() }

// turn waits for at most timeout, and appends wakers to woken: first those whose
// sockets are ready, which ready counts, and then those whose timers are due.
func (d *driver) turn(timeout time.Duration, room int, woken []*wake.Waker) (_ []*wake.Waker, ready int) {
	switch {
	case d.reactor != nil:
		woken = d.reactor.Turn(timeout, room, woken)
	case timeout == wake.Forever:
		<-d.interrupted
	case timeout > 0:
		select {
		case <-d.interrupted:
		case <-time.After(timeout):
		}
	}
	ready = len(woken)
	if d.clock != nil {
		woken = d.clock.Expire(woken)
	}
	return woken, ready
}
