package waker

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/kit/atomic"
	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/harness"
)

// checkPark parks p, and checks that it sleeps for want on the virtual clock.
func checkPark(t *testing.T, p Parker, timeout, want time.Duration, message string) {
	t.Helper()
	start := time.Now()
	slept := make(chan time.Duration, 1)
	go func() {
		p.Park(timeout)
		slept <- time.Since(start)
	}()
	select {
	case got := <-slept:
		require.Equal(t, want.String(), got.String(), message)
	case <-time.After(want + time.Hour):
		t.Fatal(message + " An hour later, it is still asleep.")
	}
}

func TestStep3_03_UnparkTakesTheLock(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "3.3", func(s *explore.Scenario) {
			p := NewCondParker()
			checkLocking(s, "Unpark", &p.mu, p.Unpark)
		})
	})
}

func TestStep3_03_UnparkRacesPark(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "3.3", func(s *explore.Scenario) {
			p := NewCondParker()
			s.OnDeadlock("the executor sleeps while there is work.\nAn Unpark must end a Park, whichever of the two comes first.")
			s.Go("waker", p.Unpark)
			s.Go("executor", func() { p.Park(Forever) })
		})
	})
}

func TestStep3_03_ParkTakesTheLock(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "3.3", func(s *explore.Scenario) {
			p := NewCondParker()
			p.Unpark()
			checkLocking(s, "Park", &p.mu, func() { p.Park(Forever) })
		})
	})
}

func TestStep3_03_ParkSleepsUntilItsTimeout(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		p := NewCondParker()
		checkPark(t, p, time.Minute, time.Minute, "With no Unpark, Park must sleep for its timeout and then return. Chapter 5's timers depend on that.")
		checkPark(t, p, 0, 0, "A Park with a zero timeout must not sleep.")
	})
}

func TestStep3_03_AnUnparkEndsOnePark(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		p := NewCondParker()
		for _, timeout := range []time.Duration{Forever, time.Minute} {
			time.AfterFunc(time.Second, p.Unpark)
			checkPark(t, p, timeout, time.Second, "Park must sleep until the Unpark, and no longer.")
			checkPark(t, p, time.Minute, time.Minute, "The Unpark that ended one Park was not used up, and ended the next as well.")
		}
	})
}

func TestStep3_03_EarlyUnparksCountAsOne(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		p := NewCondParker()
		for _, timeout := range []time.Duration{Forever, time.Minute, 0} {
			p.Unpark()
			p.Unpark()
			checkPark(t, p, timeout, 0, "An Unpark that came before the Park was forgotten, so the executor sleeps while there is work.")
			checkPark(t, p, time.Minute, time.Minute, "The earlier Unparks were not used up by one Park. An executor that cannot get back to sleep spins.")
		}
	})
}

func TestStep3_03_NoUnparkIsLostBetweenParks(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "3.3", func(s *explore.Scenario) {
			p := NewCondParker()
			var work atomic.Int32
			s.OnDeadlock("the executor sleeps while there is work.\nThe second Unpark came as the first Park was ending, and was lost.")
			s.Go("executor", func() {
				for work.Load() < 2 {
					p.Park(Forever)
				}
			})
			s.Go("waker", func() {
				for range 2 {
					work.Add(1)
					p.Unpark()
				}
			})
		})
	})
}
