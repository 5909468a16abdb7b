package budget

import (
	"testing"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/harness"
)

func TestStep7_08_UnlockTakesTheInnerLock(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "7.8", func(s *explore.Scenario) {
			alone, _, _ := heldWith(0)
			checkLocking(s, "Unlock, with no waiters,", &alone.mu, func() { alone.Unlock(nil) })
			wanted, _, _ := heldWith(1)
			checkLocking(s, "Unlock, with a waiter,", &wanted.mu, func() { wanted.Unlock(nil) })
		})
	})
}

func TestStep7_08_ItIsHandedOnInOrder(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		m, all, wakers := heldWith(3)
		for i, f := range all {
			from := unlimited()
			m.Unlock(from)
			require.True(t, m.locked, "The mutex became free while a task was waiting. A newcomer could take it before that task is polled, and again the next time.")
			require.Equal(t, "granted", f.state.named(), "The oldest waiter must be granted the lock.")
			require.Equal(t, []int{0, 1, 2}[i+1:], line(m, all), "The oldest waiter must leave the list, and the rest keep their order.")
			require.Equal(t, 1, wakers[i].wakes, "The waiter that was granted the lock must be woken, once. Nothing else will queue it.")
			require.True(t, wakers[i].from == from, "The waiter was not told where the wake came from. from.Wake(w) tells it, and w.Wake() does not.")
			for _, w := range wakers[i+1:] {
				require.Zero(t, w.wakes, "A waiter was woken before its turn.")
			}
			f.Poll(unlimited())
		}
		m.Unlock(nil)
		require.False(t, m.locked, "Nobody is waiting, and Unlock left the mutex locked.")
	})
}

func TestStep7_08_TheGrantComesBeforeTheWake(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "7.8", func(s *explore.Scenario) {
			s.OnDeadlock("a waker was called with mu held.\nA waker may run any code, and this one polls the waiter, which needs that same lock.")
			m, all, wakers := heldWith(1)
			wakers[0].onWake = func() {
				s.Notef("the waker runs")
				if !isReady(all[0].Poll(unlimited())) {
					s.Failf("The waiter was woken, and polled at once, before it had been granted the lock. No second wake will come.")
				}
			}
			m.Unlock(nil)
		})
	})
}

func TestStep7_08_AWaiterArrivesDuringUnlock(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "7.8", func(s *explore.Scenario) {
			m, _, _ := heldWith(0)
			w, took := new(witness), false
			s.Go("holder", func() { m.Unlock(nil) })
			s.Go("newcomer", func() { took = isReady((&lockFuture{mutex: m}).Poll(future.NewContext(w))) })
			if s.Wait(); !took && w.wakes == 0 {
				s.Failf("The wake was lost: the newcomer waits for a mutex that nobody holds.\nFinding no waiters and unlocking must be one hold of mu.")
			}
		})
	})
}

func TestStep7_08_AWaiterMovesDuringUnlock(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "7.8", func(s *explore.Scenario) {
			m, all, _ := heldWith(1)
			w, took := new(witness), false
			s.Go("holder", func() { m.Unlock(nil) })
			s.Go("waiter", func() { took = isReady(all[0].Poll(future.NewContext(w))) })
			if s.Wait(); !took && w.wakes == 0 {
				s.Failf("The waiter left a new waker, and the old one was woken.\nGranting the lock and reading the waker must be one hold of mu.")
			}
		})
	})
}

func TestStep7_08_TheWakerIsCopiedUnderTheLock(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "7.8", func(s *explore.Scenario) {
			m, all, _ := heldWith(1)
			late := new(witness)
			s.Go("holder", func() { m.Unlock(nil) })
			s.Go("waiter", func() { // as a Poll or a Drop may
				m.mu.Lock()
				defer m.mu.Unlock()
				if all[0].state == granted {
					all[0].waker = late
				}
			})
			if s.Wait(); late.wakes > 0 {
				s.Rejectf("Unlock read the waiter's waker after it had released mu. By then another thread may be polling or dropping\nthat future, and writing the field: a data race. Copy the waker to a local under the lock, and wake the copy.")
			}
		})
	})
}

func TestStep7_08_TheStateChangesWithTheList(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "7.8", func(s *explore.Scenario) {
			m, all, _ := heldWith(1)
			s.Go("holder", func() { m.Unlock(nil) })
			s.Go("waiter", func() { // as a Drop may
				m.mu.Lock()
				defer m.mu.Unlock()
				if inLine := len(m.waiters) > 0; inLine != (all[0].state == waiting) {
					s.Failf("Another thread took mu, and found a future that is neither waiting nor granted: its state and the list disagree.\nA Drop at that moment would lose the mutex. Taking it off the list and granting it must be one hold of mu.")
				}
			})
		})
	})
}
