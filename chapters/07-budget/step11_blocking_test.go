package budget

import (
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/probe"
)

func TestStep7_11_TheCallGoesToThePoolAtOnce(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		p, calls := busyPool(), 0
		f := SpawnBlocking(p, func() int { calls++; return 7 })
		synctest.Wait()
		require.Zero(t, calls, "The call has run, though the pool has no free thread. It belongs inside the job that p.submit is given.")
		require.Equal(t, 1, p.jobs.Len(), "SpawnBlocking must submit one job at once, without waiting to be polled.")

		cx, w := probe.NewContext()
		require.False(t, isReady(f.Poll(cx)), "The future is Ready before the call has run.")
		require.Zero(t, w.Wakes(), "The future woke its own task. That is spinning: the job will wake it.")

		p.work(func() {})
		require.Equal(t, 1, calls, "The call must run once.")
		require.Equal(t, 1, w.Wakes(), "The call has returned, and its task must be woken, once.")
		require.Equal(t, future.Ready(7), f.Poll(cx), "The future must give what the call returned.")
	})
}

func TestStep7_11_TheResultIsCharged(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		f := SpawnBlocking(NewPool(1), func() int { return 7 })
		synctest.Wait()
		checkRefused(t, "SpawnBlocking's future", f)
		cx, left, _ := withBudget(5)
		require.Equal(t, future.Ready(7), f.Poll(cx), "The call returned before the first poll, and its value must have been kept.")
		require.Equal(t, 4, *left, "Taking the result must cost one unit.")
	})
}

func TestStep7_11_TheCallEndsDuringAPoll(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "7.11", func(s *explore.Scenario) {
			cx, w := probe.NewContext()
			ready := isReady(SpawnBlocking(NewPool(1), func() int { return 7 }).Poll(cx))
			if s.Wait(); !ready && w.Wakes() == 0 {
				s.Failf("The wake was lost: the call returned while the task was polling. Chapter 3's Oneshot is made for this.")
			}
		})
	})
}

func TestStep7_11_TheValueCrossesThreadsSafely(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "7.11", func(s *explore.Scenario) {
			f := SpawnBlocking(busyPool(), func() int { return 7 })
			before := s.Steps()
			if f.Poll(unlimited()); s.Steps() == before {
				s.Rejectf("A poll used no lock and no atomic, so it shares plain variables with the pool's thread.\nThat is a data race, and a wake can be lost in it. Chapter 3's Oneshot is made for this.")
			}
		})
	})
}
