package reactor

import (
	"fmt"
	"strings"
	"testing"
	"time"

	future "github.com/edo/edo/chapters/01-future"
	waker "github.com/edo/edo/chapters/03-waker"
	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/socktest"
	"github.com/edo/edo/internal/kit/sync"
	"github.com/stretchr/testify/require"
)

func TestStep4_08_ParkWaitsOnceWithItsTimeout(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		kernel := &fakePoller{}
		r := &Reactor{poller: kernel}
		for _, timeout := range []time.Duration{0, time.Second, waker.Forever} {
			kernel.timeouts = nil
			kernel.onWait = func() {
				require.True(t, len(kernel.timeouts) == 1, "Park waited again after a wait with no events. That may have been the bell: the executor must get to look at its queue.")
			}
			r.Park(timeout)
			require.Equal(t, fmt.Sprint([]time.Duration{timeout}), fmt.Sprint(kernel.timeouts), "Park must wait on the poller once, with the timeout that it was given.")
		}
	})
}

func TestStep4_08_EachEventReachesItsSocket(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		kernel := &fakePoller{}
		r := &Reactor{poller: kernel}
		var first, gone, last Readiness
		kernel.events = []Event{
			{Token: r.table.insert(&first), Ready: Readable},
			{Token: r.table.insert(&gone), Ready: both},
			{Token: r.table.insert(&last), Ready: Writable},
		}
		kernel.onWait = func() { r.table.remove(kernel.events[1].Token) }

		harness.IfStuck("Park did not get through three events, one of them for a socket that has gone.")
		r.Park(0)
		require.Equal(t, named(Readable), bits(&first), "A socket did not get the bits of its event.")
		require.Equal(t, named(Writable), bits(&last), "One event was for a socket that has gone, and the event after it was not delivered correctly. The kernel will not report it again.")
		require.True(t, r.mu.TryLock(), "Park returned with r.mu still locked.")
	})
}

func TestStep4_08_TheLockIsFreeWhileWaitingAndWaking(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		kernel := &fakePoller{}
		r := &Reactor{poller: kernel}
		mustBeFree := func(complaint string) func() {
			return func() {
				require.True(t, r.mu.TryLock(), complaint)
				r.mu.Unlock()
			}
		}
		var socket Readiness
		kernel.events = []Event{{Token: r.table.insert(&socket), Ready: Readable}}
		kernel.onWait = mustBeFree("Park holds r.mu while it waits. No other thread could open or close a socket until an event came.")
		socket.Poll(future.NewContext(&hook{mustBeFree("Park holds r.mu during Set. A waker may run any code, and one that closed a socket would deadlock.")}), Readable)
		r.Park(0)
	})
}

func TestStep4_08_TheTableIsReadUnderTheLock(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		explore.Explorable(t, "Reactor.Park")
		explore.Check(t, explore.Options{Preemptions: 2}, func(s *explore.Scenario) {
			kernel := &fakePoller{}
			r := &Reactor{poller: kernel}
			var socket Readiness
			kernel.events = []Event{{Token: r.table.insert(&socket), Ready: Readable}}
			s.Go("opener", func() {
				r.mu.Lock()
				whole := r.table
				r.table = table{places: make([]place, 1)}
				s.Notef("is halfway through changing the table")
				sync.Gosched()
				r.table = whole
				r.mu.Unlock()
			})
			kernel.onWait = func() { s.Notef("Park gets an event, and must look up its token") }
			s.Go("reactor", func() {
				r.Park(0)
				s.Notef("Park has looked in the table, and returned")
			})
			s.Wait()
			if bits(&socket) != named(Readable) {
				s.Failf("an event was lost: Park looked in the table while another thread held r.mu")
			}
		})
	})
}

func TestStep4_08_AFailedPollerPanics(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		r := &Reactor{poller: &fakePoller{err: socktest.EINVAL}}
		defer func() {
			require.True(t, strings.Contains(fmt.Sprint(recover()), socktest.EINVAL.Error()), "The poller failed, and Park did not panic with its error. The executor would spin, get no event from any socket, and nobody would know why.")
		}()
		r.Park(0)
	})
}

func TestStep4_08_UnparkEndsARealPark(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		kernel := &fakePoller{}
		(&Reactor{poller: kernel}).Unpark()
		require.True(t, kernel.interrupts > 0, "Unpark did not interrupt the poller. A task woken from another thread would sit in the queue while the executor sleeps.")

		r := newReactor(t)
		harness.IfStuck("An Unpark did not end a Park. The executor sleeps while there is work.")
		r.Unpark()
		r.Park(waker.Forever)
		var unparker sync.WaitGroup
		unparker.Go(r.Unpark)
		r.Park(waker.Forever)
		unparker.Wait()
	})
}
