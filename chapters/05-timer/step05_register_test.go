package timer

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	waker "github.com/edo/edo/chapters/03-waker"
	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/harness"
)

// reach leaves the clock and the driver at tick, as a Park would.
func (r *rig) reach(tick Tick) {
	time.Sleep(time.Duration(tick)*ms - r.elapsed())
	r.reached, r.timers.now = tick, tick
}

func TestStep5_05_ATimerStillToComeIsStored(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		r := newRig(t)
		r.reach(10)
		e := &Entry{when: 11}
		r.register(e)

		r.mustBeUnlocked("register returned with the lock still held.")
		require.False(t, e.alarm.Sent(), "The driver has reached tick 10, and the alarm of a timer due at 11 was sent. That is early.")
		require.True(t, r.timers.holds(e), "The timer is not in the store, so nothing will ever fire it.")
		require.True(t, e.stored, "The timer is in the store, but not marked stored. Drop would leave it there.")
	})
}

func TestStep5_05_ATimerAlreadyDueFiresAtOnce(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		for _, when := range []Tick{3, 10} {
			r := newRig(t)
			r.reach(10)
			e := &Entry{when: when}
			onAlarm(e, func() {
				r.mustBeUnlocked("The alarm was sent with the lock held. A waker may run any code, even code that starts a timer.")
			})
			r.register(e)

			r.mustBeUnlocked("register returned with the lock still held.")
			require.True(t, e.alarm.Sent(), "The driver has reached tick 10, so a timer due at %d must have its alarm sent at once.", when)
			require.False(t, e.stored, "A timer that never went into the store is marked stored.")
			require.Zero(t, r.parker.unparks, "A timer that fires at once changes nothing for a parked thread, so there is no need to unpark it.")
		}
	})
}

func TestStep5_05_OnlyANewNearestTimerUnparks(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		r := newRig(t)
		for _, c := range []struct {
			when    Tick
			unparks bool
			why     string
		}{
			{50, true, "The store was empty, so a thread may be parked with no time limit. Unless it is unparked, it keeps sleeping."},
			{80, false, "A thread that wakes at 50 is not late for the new timer. A needless Unpark costs a system call."},
			{50, false, "A thread that wakes at 50 is not late for the new timer. A needless Unpark costs a system call.\nWhat counts is the Next that the thread was given, before this timer was in the store."},
			{49, true, "A thread may be parked until 50. Unless it is unparked, it keeps sleeping.\nAsk for Next before the Insert: afterwards the new timer is itself the nearest."},
		} {
			before := r.waiting()
			r.parker.unparks = 0
			r.register(&Entry{when: c.when})
			require.True(t, c.unparks == (r.parker.unparks > 0), "A timer due at %d joined a store that held %v. The number of unparks was %d.\n%s", c.when, before, r.parker.unparks, c.why)
		}
	})
}

func TestStep5_05_RegisterRacesAParkingThread(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		race(t, "5.5", func(s *explore.Scenario, d *Driver, timers *strictStore) {
			s.OnDeadlock("A timer is in the store, and the thread keeps sleeping with no time limit.\nIt must be able to find the timer by the time that it is unparked.")
			timers.narrate(s)
			s.Go("parker", func() {
				for {
					d.mu.Lock()
					_, found := d.store.Next()
					d.mu.Unlock()
					if found {
						return
					}
					d.inner.Park(waker.Forever)
				}
			})
			s.Go("task", func() { d.register(&Entry{when: 5}) })
		})
	})
}

func TestStep5_05_RegisterRacesTheTick(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		race(t, "5.5", func(s *explore.Scenario, d *Driver, timers *strictStore) {
			e := &Entry{when: 5}
			timers.narrate(s)
			s.Go("task", func() { d.register(e) })
			s.Go("parker", func() {
				d.mu.Lock()
				defer d.mu.Unlock()
				d.start, d.reached = d.start.Add(-5*ms), 5
				for _, due := range d.store.Advance(5) {
					due.stored = false
				}
			})
			s.Wait()
			if e.stored != timers.holds(e) {
				s.Failf("The timer has left the store, and is marked stored.\nThe Insert and the mark belong in one hold of the lock.")
			}
		})
	})
}
