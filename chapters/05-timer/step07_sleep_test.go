package timer

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	waker "github.com/edo/edo/chapters/03-waker"
	reactor "github.com/edo/edo/chapters/04-reactor"
	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/probe"
)

func TestStep5_07_ASleepIsOneTimerAndOneWake(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		r := newRig(t)
		f := r.Sleep(10 * ms)
		time.Sleep(5 * ms)
		first, stale := probe.NewContext()
		require.False(t, isReady(f.Poll(first)), "The sleep is Ready at its first poll, with 10ms still to go.")
		require.Equal(t, []int64{15}, r.waiting(), "A sleep of 10ms was first polled at 5ms, and the store holds the wrong timers. The delay counts from that poll.")
		require.True(t, r.timers.holds(f.entry), "The entry in the store must be kept in f.entry, for later polls and for Drop.")

		r.pass(9 * ms)
		latest, w := probe.NewContext()
		require.False(t, isReady(f.Poll(latest)), "The sleep is Ready a millisecond early. A poll does not prove that the time is up.")
		require.Equal(t, []int64{15}, r.waiting(), "A second poll changed the timers in the store. Only the first poll starts a timer.")
		require.Zero(t, stale.Wakes()+w.Wakes(), "The sleep woke its task before the deadline. That is spinning: the wake is the driver's job.")

		r.pass(ms)
		require.Equal(t, 1, w.Wakes(), "The timer fired, and must wake the latest poll's waker, once. Polling the alarm leaves the waker there.")
		require.True(t, isReady(f.Poll(latest)), "The timer has fired, and the sleep is still Pending.")
	})
}

func TestStep5_07_SleepUntilKeepsItsDeadline(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		r := newRig(t)
		f := r.SleepUntil(r.start.Add(20 * ms))
		time.Sleep(5 * ms)
		finish(r, "The sleep", f)
		require.Equal(t, 20*ms, r.elapsed(), "SleepUntil(20ms) ended at the wrong time. A deadline that is already set must be left as it is.")
	})
}

func TestStep5_07_ADeadlineThatWasReachedIsReadyAtOnce(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		r := newRig(t)
		r.pass(10 * ms)
		for _, after := range []time.Duration{-time.Hour, 3 * ms, 10 * ms} {
			require.True(t, isReady(r.SleepUntil(r.start.Add(after)).Poll(newContext())),
				"The driver has reached 10ms, and a sleep until %v is Pending. register sent its alarm at once,\nso even the first poll must answer as the alarm does.", after)
		}
	})
}

func TestStep5_07_ASleepIsNeverEarly(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		r := newRig(t)
		for _, delay := range []time.Duration{1, 300 * us, ms, 2500 * us, time.Hour} {
			time.Sleep(900 * us)
			began := time.Now()
			finish(r, "The sleep", r.Sleep(delay))
			took := time.Since(began)
			require.True(t, took >= delay, "A sleep of %v ended early, after %v. Its deadline counts from time.Now, and tickFor rounds it.", delay, took)
			require.True(t, took < delay+ms, "A sleep of %v took %v. Rounding should cost less than one tick.", delay, took)
		}
		require.False(t, isReady(r.Sleep(waker.Forever).Poll(newContext())), "The longest sleep there can be is over at once. Something has overflowed.")
	})
}

func TestStep5_07_SleepsShareOneThreadWithTheReactor(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		sockets, err := reactor.New()
		require.NoError(t, err)
		defer sockets.Close()
		d := NewDriver(sockets, new(Heap))
		e := waker.NewExecutor(d)

		harness.IfStuck("Three tasks sleep a few real milliseconds, on a driver that wraps your reactor, and one never woke.")
		began := time.Now()
		ended := 0
		for _, delay := range []time.Duration{2 * ms, 6 * ms, 4 * ms} {
			sleep := d.SleepUntil(began.Add(delay))
			waker.Spawn(e, nil, future.Func[struct{}](func(cx *future.Context) future.Poll[struct{}] {
				answer := sleep.Poll(cx)
				if isReady(answer) {
					require.True(t, time.Since(began) >= delay, "A sleep ended early, on the real clock.")
					ended++
				}
				return answer
			}))
		}
		reactor.RunUntil(e, func() bool { return ended == 3 })
		_, waiting := d.store.Next()
		require.False(t, waiting, "Every sleep has ended, and a timer is still in the store.")
	})
}

func TestStep5_07_TheTimerFiresDuringAPoll(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		race(t, "5.7", func(s *explore.Scenario, d *Driver, _ *strictStore) {
			f := d.Sleep(5 * ms)
			f.Poll(newContext())
			d.start = d.start.Add(-5 * ms)
			cx, w := probe.NewContext()
			var ready bool
			s.Go("task", func() { ready = isReady(f.Poll(cx)) })
			s.Go("parker", func() { d.Park(0) })
			if s.Wait(); !ready && w.Wakes() == 0 {
				s.Failf("The wake was lost. The timer fired in the middle of a poll, Poll returned Pending,\nand its waker was not woken. The alarm's own Poll has the answer: return that.")
			}
		})
	})
}

func TestStep5_07_TheMarkIsReadUnderTheLock(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		race(t, "5.7", func(s *explore.Scenario, d *Driver, _ *strictStore) {
			f := d.Sleep(5 * ms)
			f.Poll(newContext())
			probe.Disturb(s, &d.mu, "stored", &f.entry.stored)
			s.Go("task", func() {
				s.Notef("polls the sleep")
				if isReady(f.Poll(newContext())) {
					s.Failf("Poll read the entry's stored mark while another thread held the driver's lock. That is a data race.\nThe alarm says whether the timer has fired, and needs no lock.")
				}
			})
		})
	})
}
