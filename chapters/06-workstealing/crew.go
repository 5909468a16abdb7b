package workstealing

import (
	waker "github.com/edo/edo/chapters/03-waker"
	"github.com/edo/edo/internal/kit/atomic"
	"github.com/edo/edo/internal/kit/sync"
)

// A crew is the threads of a scheduler, and the driver that they share.
type crew struct {
	driver  sharedDriver
	members []*sleeper
	closed  atomic.Bool
	running sync.WaitGroup
	naps    naps // for Stats
}

func newCrew(workers int, driver waker.Parker) *crew {
	if workers < 1 {
		panic("workstealing: a scheduler needs at least one worker")
	}
	if driver == nil {
		panic("workstealing: a scheduler needs a driver; without I/O or timers, use waker.NewCondParker()")
	}
	c := &crew{driver: sharedDriver{parker: driver}}
	for range workers {
		place := &seat{own: waker.NewCondParker(), driver: &c.driver}
		c.members = append(c.members, &sleeper{parker: countedParker{place, &c.naps}})
	}
	return c
}

// pollDriver delivers the I/O and timers that are ready, without sleeping. If
// another worker is on the driver, that one will.
func (c *crew) pollDriver() {
	if c.driver.mu.TryLock() {
		defer c.driver.mu.Unlock()
		c.driver.parker.Park(0)
	}
}

// Close stops the workers, and waits for the polls that are in progress. Tasks
// that have not finished are abandoned. A task must not call it.
func (c *crew) Close() {
	c.closed.Store(true)
	for _, w := range c.members {
		w.parker.Unpark()
	}
	c.running.Wait()
}

// NewShared starts the first sitting's scheduler: workers on one locked queue.
// One idle worker at a time sleeps on driver.
func NewShared(workers int, driver waker.Parker) *Shared {
	s := &Shared{crew: newCrew(workers, driver)}
	for i, w := range s.members {
		s.running.Go(func() { s.work(w, workerContext(i)) })
	}
	return s
}
