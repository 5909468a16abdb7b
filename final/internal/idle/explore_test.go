//go:build explore

package idle

import (
	"sync"
	"sync/atomic"
	"testing"

	"github.com/edo/edo/internal/kit/explore"
)

// Package scheduler explores the three rules, on the real worker loop.

// modelDriver is a poller in which nothing but an interrupt ever happens.
type modelDriver struct {
	sync.Mutex

	mu          sync.Mutex
	cond        sync.Cond
	interrupted bool
}

func (d *modelDriver) Interrupt() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.interrupted = true
	d.cond.Signal()
}

func (d *modelDriver) wait() {
	d.mu.Lock()
	defer d.mu.Unlock()
	for !d.interrupted {
		d.cond.Wait()
	}
	d.interrupted = false
}

func TestExploreUnparkReachesEitherKindOfSleeper(t *testing.T) {
	explore.Check(t, explore.Options{Preemptions: 2}, func(s *explore.Scenario) {
		driver := new(modelDriver)
		driver.cond.L = &driver.mu
		s.OnDeadlock("a worker sleeps while there is work")
		for _, name := range []string{"worker 0", "worker 1"} {
			var work atomic.Bool
			seat := NewSeat(driver)
			s.Go(name, func() {
				for !work.Load() {
					seat.Park(driver.wait)
				}
			})
			defer func() {
				work.Store(true)
				seat.Unpark()
			}()
		}
	})
}

func TestExploreOneSleeperIsPickedOnce(t *testing.T) {
	explore.Check(t, explore.Options{Preemptions: 2}, func(s *explore.Scenario) {
		set, picks := NewSleepers(2), int32(0)
		set.Sleep(0, false)
		for _, name := range []string{"producer 1", "producer 2"} {
			s.Go(name, func() {
				if _, ok := set.Wake(); ok {
					picks++
				}
			})
		}
		searching := set.Resume(0) // as if the driver had woken it
		s.Wait()
		if picks > 1 || searching != (picks == 1) || set.searching.Load() != picks {
			s.Failf("picked %d times, told to search: %v, but %d are searching", picks, searching, set.searching.Load())
		}
	})
}
