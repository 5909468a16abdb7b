package timer

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	waker "github.com/edo/edo/chapters/03-waker"
	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/harness"
)

func TestStep5_06_ParkSleepsUntilWhicheverIsSooner(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		for _, c := range []struct {
			timers        []Tick
			timeout, want time.Duration
			why           string
		}{
			{nil, waker.Forever, waker.Forever, "With no timers, the caller's timeout is passed on unchanged."},
			{nil, 7 * ms, 7 * ms, "With no timers, the caller's timeout is passed on unchanged."},
			{[]Tick{50}, 7 * ms, 7 * ms, "The caller's timeout is the sooner."},
			{[]Tick{50}, 0, 0, "A zero timeout never sleeps: the caller has tasks to run."},
			{[]Tick{10, 50}, waker.Forever, 7700 * us, "It must sleep exactly until tick 10 begins. More is late.\nLess, and it wakes with nothing due; rounded down to zero, that is a busy loop."},
			{[]Tick{3}, time.Hour, 700 * us, "It must sleep exactly until tick 3 begins. Rounded down to zero, that is a busy loop."},
			{[]Tick{1}, waker.Forever, 0, "The timer is overdue, so there is no time to sleep. The inner parker must still be called, to check the sockets."},
		} {
			r := newRig(t)
			for _, when := range c.timers {
				plant(r.Driver, when)
			}
			time.Sleep(2300 * us)
			r.parker.onPark = func() {
				r.mustBeUnlocked("The lock is held while parked. No other thread could start or cancel a timer until this one woke.")
			}
			r.Park(c.timeout)

			r.mustBeUnlocked("Park returned with the lock still held.")
			require.Equal(t, 1, len(r.parker.parks), "Park must park on the inner parker exactly once, whatever the timers say. That is where the sockets are checked.")
			require.Equal(t, c.want, r.parker.parks[0], "At 2.3ms, with timers due at %v, the inner parker was given the wrong timeout.\n%s", c.timers, c.why)
		}
	})
}

func TestStep5_06_ParkFiresWhatIsDueWhenItWakes(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		r := newRig(t)
		var fired []*Entry
		for _, when := range []Tick{12, 10, 13, 11} {
			e := plant(r.Driver, when)
			onAlarm(e, func() {
				r.mustBeUnlocked("An alarm was sent with the lock held. A waker may run any code, even code that starts a timer.")
				require.False(t, e.stored, "A timer that has fired is still marked stored. Drop would remove it a second time.")
				fired = append(fired, e)
			})
		}
		r.parker.onPark = func() { time.Sleep(12500 * us) }
		r.Park(waker.Forever)

		require.Equal(t, []int64{10, 11, 12}, ticksOf(fired), "The thread overslept, until 12.5ms. Park must read the clock after it wakes, and send every due alarm, in order.")
		require.Equal(t, 12, int(r.reached), "d.reached must be the tick that the store was advanced to. register relies on it.")
		require.True(t, r.timers.entries[0].stored, "The timer due at 13 is still in the store, and must still be marked stored.")
	})
}

func TestStep5_06_AnEarlyWakeFiresNothing(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		r := newRig(t)
		e := plant(r.Driver, 10)
		r.parker.onPark = func() { time.Sleep(4 * ms) }
		r.Park(waker.Forever)

		require.False(t, e.alarm.Sent(), "A socket ended the park at 4ms, and the timer due at 10 fired early. Only the clock knows how long a park took.")
		require.Equal(t, 4, int(r.reached), "d.reached must move on even when nothing is due.")
	})
}

func TestStep5_06_ATimerStartedDuringTheParkIsSeen(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		r := newRig(t)
		e := &Entry{when: 2}
		r.parker.onPark = func() {
			r.register(e)
			time.Sleep(3 * ms)
		}
		r.Park(waker.Forever)
		require.True(t, e.alarm.Sent(), "The store was empty when Park began, but a timer was started and came due meanwhile. Park must advance the store every time.")
	})
}

type sleeplessParker struct{}

func (sleeplessParker) Park(time.Duration) {}
func (sleeplessParker) Unpark()            {}

// The virtual clock cannot move between two readings, so this test parks over
// and over while the real one ticks. One reading passes at any speed.
func TestStep5_06_TheClockIsReadOnce(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		timers := &strictStore{fail: t.Fatalf, onCall: func(string) {}}
		d := NewDriver(sleeplessParker{}, timers)
		for range 200 {
			for before := d.reached; d.reached == before; {
				d.Park(0)
				if d.reached != timers.now {
					t.Fatal("d.reached and the store are at different ticks, and register trusts them to agree.\nA tick can begin between two calls of d.now(). Read the clock once, and use that for both.")
				}
			}
		}
	})
}

func TestStep5_06_ParkRacesANewNearestTimer(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		race(t, "5.6", func(s *explore.Scenario, d *Driver, timers *strictStore) {
			plant(d, 60_000)
			d.start = d.start.Add(-5 * ms)
			e := &Entry{when: 5}
			timers.narrate(s)
			s.Go("parker", func() { d.Park(waker.Forever) })
			var firedAlready bool
			s.Go("task", func() {
				d.register(e)
				firedAlready = e.alarm.Sent()
			})
			s.Wait()
			if s.Timeouts() > 0 && !firedAlready {
				s.Failf("The thread kept sleeping for a whole minute, though a nearer timer had been started.")
			}
			if !e.alarm.Sent() {
				s.Failf("A timer that was due when the thread woke has not fired.")
			}
		})
	})
}

func TestStep5_06_ParkRacesALookAtTheStore(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		race(t, "5.6", func(s *explore.Scenario, d *Driver, timers *strictStore) {
			both := []*Entry{plant(d, 4), plant(d, 5)}
			d.start = d.start.Add(-5 * ms)
			timers.narrate(s)
			s.Go("parker", func() { d.Park(0) })
			s.Go("task", func() {
				d.mu.Lock()
				defer d.mu.Unlock()
				if d.reached != timers.now {
					s.Failf("Another thread took the lock, and found d.reached at %d but the store at %d.\nThey must move in one hold of the lock.", d.reached, timers.now)
				}
				for _, e := range both {
					if e.stored != timers.holds(e) {
						s.Failf("Another thread took the lock, and found a timer that has left the store still marked stored.\nAdvance and the marks belong in one hold of the lock.")
					}
				}
			})
		})
	})
}

func TestStep5_06_TheFarthestTimerDoesNotOverflow(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		r := newRig(t)
		plant(r.Driver, Tick(waker.Forever/ms)+1) // where Sleep(waker.Forever) ends
		r.Park(time.Hour)
		require.Equal(t, time.Hour, r.parker.parks[0], "The only timer is centuries away, and the inner parker was not given the caller's timeout. That is a busy loop.\nSuch a tick overflows when it is made into a Duration. d.until takes care of that.")
	})
}
