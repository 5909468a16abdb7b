package budget

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/probe"
)

func (s lockState) named() string {
	return map[lockState]string{fresh: "fresh", waiting: "waiting", granted: "granted", finished: "finished"}[s]
}

// heldWith returns a locked mutex with the given number of waiters, and their
// wakers.
func heldWith(n int) (m *Mutex, waiters []*lockFuture, wakers []*witness) {
	m = &Mutex{locked: true}
	for range n {
		w := new(witness)
		waiters, wakers = append(waiters, &lockFuture{mutex: m, state: waiting, waker: w}), append(wakers, w)
	}
	m.waiters = slices.Clone(waiters)
	return m, waiters, wakers
}

// line returns m's waiters, each as its place in all.
func line(m *Mutex, all []*lockFuture) []int {
	places := []int{}
	for _, f := range m.waiters {
		places = append(places, slices.Index(all, f))
	}
	return places
}

func TestStep7_07_PollTakesTheInnerLock(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "7.7", func(s *explore.Scenario) {
			m := new(Mutex)
			poll := func() { (&lockFuture{mutex: m}).Poll(unlimited()) }
			checkLocking(s, "Poll, on a free mutex,", &m.mu, poll)
			checkLocking(s, "Poll, on a held mutex,", &m.mu, poll)
			checkLocking(s, "Poll, while it waits,", &m.mu, func() { (&lockFuture{mutex: m, state: waiting}).Poll(unlimited()) })
			checkLocking(s, "Poll, once granted,", &m.mu, func() { (&lockFuture{mutex: m, state: granted}).Poll(unlimited()) })
		})
	})
}

func TestStep7_07_AFreeMutexIsTakenAtOnce(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		m := new(Mutex)
		f := &lockFuture{mutex: m}
		cx, w := probe.NewContext()
		require.True(t, isReady(f.Poll(cx)), "Nobody holds the mutex, and Poll is Pending.")
		require.True(t, m.locked, "Poll is Ready and the mutex is still unlocked, so a second task could take it too.")
		require.Equal(t, "finished", f.state.named(), "A future that has returned Ready is finished.")
		require.Zero(t, len(m.waiters), "The holder is among the waiters. It has nothing to wait for.")
		require.Zero(t, w.Wakes(), "Poll woke its own task.")
	})
}

func TestStep7_07_WaitersQueueOnceEach(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		m := &Mutex{locked: true}
		all := []*lockFuture{{mutex: m}, {mutex: m}, {mutex: m}}
		for _, i := range []int{0, 1, 2, 0, 1, 0} {
			cx, w := probe.NewContext()
			require.False(t, isReady(all[i].Poll(cx)), "Poll is Ready while another task holds the mutex. Being polled again does not mean that it is your turn.")
			require.Equal(t, "waiting", all[i].state.named(), "A future that is among the waiters must say so in its state.")
			require.True(t, all[i].waker == future.Waker(w), "A waiter does not hold the waker of its latest poll. If it has moved to another task, that task will never wake.")
			require.Zero(t, w.Wakes(), "A waiter woke itself. That is spinning: Unlock will wake it.")
		}
		require.Equal(t, []int{0, 1, 2}, line(m, all), "Three futures came in order, and two were polled again. Each must be listed once, in the place that it first took.")
		require.True(t, m.locked, "Waiting for the mutex unlocked it.")
	})
}

func TestStep7_07_AGrantIsAccepted(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		m, behind, _ := heldWith(1)
		f := &lockFuture{mutex: m, state: granted}
		require.True(t, isReady(f.Poll(unlimited())), "A granted future is Pending. The mutex is locked, but this future is its owner: it is waiting for itself.")
		require.Equal(t, "finished", f.state.named(), "A future that has accepted its grant is finished. If it stays granted, step 7.9's Drop will give the lock away.")
		require.True(t, m.locked, "The mutex must stay locked for its new holder.")
		require.Equal(t, []int{0}, line(m, behind), "Accepting a grant must leave the other waiters alone.")
	})
}

func TestStep7_07_TwoTasksRaceForIt(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "7.7", func(s *explore.Scenario) {
			m, holders := new(Mutex), 0
			for _, name := range []string{"A", "B"} {
				s.Go(name, func() {
					if isReady((&lockFuture{mutex: m}).Poll(unlimited())) {
						holders++
					}
				})
			}
			if s.Wait(); holders != 1 {
				s.Failf("Two tasks raced for a free mutex, and %d hold it.\nSeeing it free and taking it must be one hold of mu.", holders)
			}
		})
	})
}

func TestStep7_07_ItComesFreeAsAWaiterArrives(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "7.7", func(s *explore.Scenario) {
			m := &Mutex{locked: true}
			var took, found bool
			s.Go("newcomer", func() { took = isReady((&lockFuture{mutex: m}).Poll(unlimited())) })
			s.Go("holder", func() {
				m.mu.Lock()
				found = len(m.waiters) > 0 && m.waiters[0].waker != nil
				m.locked = len(m.waiters) > 0
				m.mu.Unlock()
			})
			if s.Wait(); !took && !found {
				s.Failf("The wake was lost: the holder unlocked, and found no waker to call.\nSeeing the mutex locked, joining the list and leaving a waker must be one hold of mu.")
			}
		})
	})
}

func TestStep7_07_ItIsGrantedAsAWaiterPollsAgain(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "7.7", func(s *explore.Scenario) {
			m, all, _ := heldWith(1)
			f, latest := all[0], new(witness)
			var took bool
			var woken future.Waker
			s.Go("waiter", func() { took = isReady(f.Poll(future.NewContext(latest))) })
			s.Go("holder", func() {
				m.mu.Lock()
				m.waiters, f.state, woken = nil, granted, f.waker
				m.mu.Unlock()
			})
			if s.Wait(); !took && woken != future.Waker(latest) {
				s.Failf("The wake was lost: the holder granted the mutex, and found the waker of an earlier poll.\nSeeing that f still waits and leaving the new waker must be one hold of mu.")
			}
		})
	})
}
