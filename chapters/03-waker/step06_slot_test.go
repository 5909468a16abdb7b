package waker

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/harness"
)

func TestStep3_06_TheSlotMayBeEmpty(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		harness.IfStuck("Wake was called on an empty slot. There is nobody to wake, and from.Wake must not be given a nil waker.")
		var slot Slot
		slot.Wake(newContext())
		require.Nil(t, slot.waker, "A Wake must leave an empty slot empty.")
	})
}

func TestStep3_06_BothMethodsTakeTheLock(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "3.6", func(s *explore.Scenario) {
			var slot Slot
			checkLocking(s, "Wake, on an empty slot,", &slot.mu, func() { slot.Wake(nil) })
			checkLocking(s, "Register", &slot.mu, func() { slot.Register(new(hook)) })
			checkLocking(s, "Wake", &slot.mu, func() { slot.Wake(nil) })
		})
	})
}

func TestStep3_06_ARegisteredWakerIsWokenOnce(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		var slot Slot
		w, from := new(hook), newContext()
		slot.Wake(nil)
		slot.Register(w)
		require.Zero(t, w.wakes, "Register woke the waker. A future that is woken whenever it waits is spinning.")

		slot.Wake(from)
		require.Equal(t, 1, w.wakes, "Wake must wake the registered waker, once.")
		require.True(t, w.from == from, "The waker was not told where the wake came from. from.Wake(w) tells it, and w.Wake() does not.")
		slot.Wake(from)
		require.Equal(t, 1, w.wakes, "Wake did not empty the slot. The task would be woken for things that it no longer waits for.")

		slot.Register(w)
		slot.Wake(nil)
		require.Equal(t, 2, w.wakes, "A slot must work a second time, and with a nil from.")
	})
}

func TestStep3_06_TheLatestWakerWins(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		var slot Slot
		first, latest := new(hook), new(hook)
		slot.Register(first)
		slot.Register(latest)
		slot.Wake(nil)

		require.Equal(t, 1, latest.wakes, "The latest waker was not woken. A future can move to another task, and then only that task's waker is useful.")
		require.Zero(t, first.wakes, "A waker that had been replaced was still woken.")
	})
}

func TestStep3_06_TheWakerMayUseTheSlot(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "3.6", func(s *explore.Scenario) {
			var slot Slot
			next := new(hook)
			slot.Register(&hook{onWake: func() { slot.Register(next) }})
			s.OnDeadlock("a waker was called with the lock held.\nA waker may run any code, and this one uses the slot.")
			s.Go("waker", func() { slot.Wake(nil) })
			s.Wait()

			slot.Wake(nil)
			if next.wakes != 1 {
				s.Rejectf("A waker that was registered during a wake was thrown away.\nThe slot must be emptied before the wake, not after.")
			}
		})
	})
}

func TestStep3_06_RegisterRacesWake(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "3.6", func(s *explore.Scenario) {
			var slot Slot
			old, latest := new(hook), new(hook)
			slot.Register(old)
			s.Go("waker", func() { slot.Wake(nil) })
			s.Go("task", func() { slot.Register(latest) })
			s.Wait()

			slot.Wake(nil)
			if latest.wakes != 1 {
				s.Failf("A waker registered while Wake ran was woken %d times, not once.\nWake must take the waker and empty the slot without releasing the lock in between.", latest.wakes)
			}
		})
	})
}
