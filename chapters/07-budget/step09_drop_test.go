package budget

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	waker "github.com/edo/edo/chapters/03-waker"
	timer "github.com/edo/edo/chapters/05-timer"
	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/harness"
)

func TestStep7_09_DropTakesTheInnerLock(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for _, state := range []lockState{fresh, waiting, granted} {
			race(t, "7.9", func(s *explore.Scenario) {
				m := &Mutex{locked: true}
				f := &lockFuture{mutex: m, state: state, waker: new(witness)}
				if state == waiting {
					m.waiters = []*lockFuture{f}
				}
				checkLocking(s, "Drop, of a "+state.named()+" future,", &m.mu, f.Drop)
			})
		}
	})
}

func TestStep7_09_AHolderKeepsTheMutex(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		m := new(Mutex)
		holder, unpolled := &lockFuture{mutex: m}, &lockFuture{mutex: m}
		holder.Poll(unlimited())
		holder.Drop()
		require.True(t, m.locked, "Dropping a future that had returned Ready unlocked the mutex. Await drops every future that it finishes, and the task still holds the lock.")
		unpolled.Drop()
		require.True(t, m.locked, "Dropping a future that was never polled unlocked the mutex.")
		require.Equal(t, "finished", unpolled.state.named(), "A dropped future is finished.")
	})
}

func TestStep7_09_AWaiterLeavesTheLine(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for leaver := range 4 {
			m, all, wakers := heldWith(4)
			for range 2 {
				harness.IfStuck("A waiting future was dropped, and then dropped again. The second time it is finished, and in no list.")
				all[leaver].Drop()
				require.Equal(t, slices.Delete([]int{0, 1, 2, 3}, leaver, leaver+1), line(m, all), "Waiter %d was dropped. It must leave the list, and the others keep their order.", leaver)
				require.Equal(t, "finished", all[leaver].state.named(), "A dropped future is finished.")
			}
			require.True(t, m.locked, "A waiter gave up, and that unlocked a mutex that another task holds.")
			require.False(t, slices.ContainsFunc(wakers, func(w *witness) bool { return w.wakes > 0 }), "A waiter gave up, and somebody was woken. The mutex is still held.")
		}
	})
}

func TestStep7_09_AnUnusedGrantIsPassedOn(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		m, all, wakers := heldWith(3)
		m.Unlock(nil)
		all[0].Drop()
		require.True(t, all[1].state == granted && wakers[1].wakes == 1, "A waiter was handed the lock, and dropped before its next poll. The lock was lost with it.\nThe next waiter must be granted it and woken, or the mutex stays locked for ever.")
		require.Equal(t, "finished", all[0].state.named(), "A dropped future is finished.")
		all[0].Drop()
		require.Equal(t, "waiting", all[2].state.named(), "A second Drop unlocked again, so two tasks hold the mutex.")

		all[2].Drop()
		all[1].Drop()
		require.False(t, m.locked, "Every waiter has given up, and the mutex is still locked.")
	})
}

func TestStep7_09_DropRacesTheGrant(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "7.9", func(s *explore.Scenario) {
			m, all, wakers := heldWith(2)
			s.Go("holder", func() { m.Unlock(nil) })
			s.Go("leaver", func() {
				s.Notef("Drop begins")
				all[0].Drop()
			})
			if s.Wait(); all[1].state != granted || wakers[1].wakes != 1 || !m.locked {
				s.Failf("The first waiter gave up as the lock was handed over, and the second never got it.\nReading the state and leaving the list must be one hold of mu.\nThe story shows no plain reads: one that comes before Drop's first Lock happens at \"Drop begins\".")
			}
		})
	})
}

func TestStep7_09_ALockCanTimeOut(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		timers := timer.NewDriver(waker.NewCondParker(), new(timer.Wheel))
		m := &Mutex{locked: true}
		hasty, patient := Timeout(timers, time.Second, m.Lock()), m.Lock()
		hasty.Poll(unlimited())
		patient.Poll(unlimited())
		time.Sleep(time.Second)
		timers.Park(0)
		require.True(t, isReady(hasty.Poll(unlimited())), "A second has passed, and the timeout has not fired.")
		m.Unlock(nil)
		require.True(t, isReady(patient.Poll(unlimited())), "The first waiter timed out, so the lock must go to the second.")
	})
}
