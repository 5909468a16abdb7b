package workstealing

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	waker "github.com/edo/edo/chapters/03-waker"
	"github.com/edo/edo/internal/kit/atomic"
	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/harness"
)

func fakeSeat() (s *seat, own, driver *fakeParker) {
	own, driver = new(fakeParker), new(fakeParker)
	return &seat{own: own, driver: &sharedDriver{parker: driver}}, own, driver
}

func stateName(state uint32) string {
	if state > unparked {
		return "no state"
	}
	return [...]string{"awake", "parkedAlone", "parkedOnDriver", "unparked"}[state]
}

func requireState(t *testing.T, s *seat, want uint32, why string) {
	t.Helper()
	require.Equal(t, stateName(want), stateName(s.state.Load()), why)
}

func TestStep6_01_SleepsOnTheDriverIfItIsFree(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s, own, driver := fakeSeat()
		driver.onPark = func() {
			require.True(t, held(&s.driver.mu), "The worker sleeps on the driver without its lock, so a second worker could join it there.")
			requireState(t, s, parkedOnDriver, "While the worker sleeps, the state must say where, or Unpark cannot find it.")
		}
		s.Park(time.Hour)
		require.Equal(t, []time.Duration{time.Hour}, driver.parks, "The driver was free, so Park must sleep on it, once, with the timeout it was given. Otherwise nobody watches the sockets and timers.")
		require.Empty(t, own.parks, "The worker slept on the driver, and then on its own parker too.")
		requireUnlocked(t, &s.driver.mu, "after Park")
		requireState(t, s, awake, "Park has returned, so the state must be awake again.")
	})
}

func TestStep6_01_SleepsAloneIfTheDriverIsTaken(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		explore.Check(t, explore.Options{}, func(x *explore.Scenario) {
			x.OnDeadlock("Park waits for the driver's lock, where no Unpark can reach it")
			s, _, _ := fakeSeat()
			s.driver.mu.Lock()
			s.Park(time.Hour)
		})

		s, own, driver := fakeSeat()
		s.driver.mu.Lock()
		own.onPark = func() {
			requireState(t, s, parkedAlone, "While the worker sleeps, the state must say where, or Unpark cannot find it.")
		}
		s.Park(time.Hour)
		require.Empty(t, driver.parks, "Another worker holds the driver, and only one may be parked on it.")
		require.Equal(t, []time.Duration{time.Hour}, own.parks, "The driver was taken, so Park must sleep on s.own, once, with the timeout it was given.")
		require.True(t, held(&s.driver.mu), "Park released a lock that belongs to another worker.")
		requireState(t, s, awake, "Park has returned, so the state must be awake again.")
	})
}

func TestStep6_01_RemembersAnEarlyUnpark(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s, own, driver := fakeSeat()
		s.Unpark()
		s.Unpark()
		requireState(t, s, unparked, "An Unpark of a worker that is awake must be left in the state, for its next Park.")
		require.Zero(t, own.unparks+driver.unparks, "The worker was not parked, yet a parker was unparked. On the driver, that wakes somebody else.")

		s.Park(waker.Forever)
		require.False(t, slices.Contains(append(own.parks, driver.parks...), waker.Forever), "The worker slept although an Unpark was waiting to be used: that wake-up is lost.")
		requireUnlocked(t, &s.driver.mu, "after a Park that did not sleep")
		requireState(t, s, awake, "The early Unpark has been used. If it stays in the state, the worker can never sleep again.")
	})
}

func TestStep6_01_UnparkFindsTheWorker(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s, own, driver := fakeSeat()
		own.onPark, driver.onPark = s.Unpark, s.Unpark // as if from another thread

		s.Park(waker.Forever)
		require.Equal(t, 1, driver.unparks, "The worker was on the driver, so Unpark must unpark the driver, once.")
		require.Zero(t, own.unparks, "The worker was on the driver, but its own parker was unparked as well.")
		requireState(t, s, awake, "That Unpark ended the Park, so it is used up.")

		s.driver.mu.Lock()
		s.Park(waker.Forever)
		require.Equal(t, 1, own.unparks, "The worker was on its own parker, so Unpark must unpark that, once.")
		require.Equal(t, 1, driver.unparks, "The worker was on its own parker, but the driver was unparked as well. That wakes somebody else.")
	})
}

func TestStep6_01_NoScheduleLosesAnUnpark(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		explore.Explorable(t, "6.1")
		for _, workers := range []int{1, 2} {
			explore.Check(t, explore.Options{Preemptions: 2}, func(x *explore.Scenario) {
				x.OnDeadlock("an Unpark fell between a look at the state and a change to it, and the worker keeps sleeping")
				driver := &sharedDriver{parker: waker.NewCondParker()}
				var closed atomic.Bool
				var seats []*seat
				for i := range workers {
					s := &seat{own: waker.NewCondParker(), driver: driver}
					seats = append(seats, s)
					explore.Show(x, &s.state, stateName)
					x.Go(workerName(i), func() {
						for !closed.Load() {
							s.Park(waker.Forever)
						}
					})
				}
				x.Go("closer", func() {
					closed.Store(true)
					for _, s := range seats {
						s.Unpark()
					}
				})
			})
		}
	})
}
