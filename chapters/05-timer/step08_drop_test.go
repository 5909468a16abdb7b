package timer

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/probe"
)

func TestStep5_08_DropTakesTheTimerOut(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		r := newRig(t)
		cx, w := probe.NewContext()
		kept, dropped := r.Sleep(20*ms), r.Sleep(10*ms)
		kept.Poll(newContext())
		dropped.Poll(cx)
		dropped.Drop()

		r.mustBeUnlocked("Drop returned with the lock still held.")
		require.Equal(t, []int64{20}, r.waiting(), "The sleep due at 10 was dropped, so the store must hold only the one due at 20.\nA cancelled timer that stays in place holds its task's memory until the deadline.")
		r.pass(10 * ms)
		require.Zero(t, w.Wakes(), "A dropped sleep woke its task.")
	})
}

func TestStep5_08_DropIsHarmlessAtAnyTime(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		r := newRig(t)
		harness.IfStuck("A sleep was dropped before its first poll, when it has no entry yet.")
		r.Sleep(ms).Drop()
		r.mustBeUnlocked("Drop, before the first poll, returned with the lock still held.")

		harness.IfStuck("A sleep was dropped after it had fired. Await does that to every sleep.")
		fired := r.Sleep(ms)
		finish(r, "The sleep", fired)
		fired.Drop()
		r.mustBeUnlocked("Drop, after the timer had fired, returned with the lock still held.")

		harness.IfStuck("A sleep was dropped twice.")
		twice := r.Sleep(ms)
		twice.Poll(newContext())
		e := twice.entry
		twice.Drop()
		require.False(t, e.stored, "After Drop, the entry is not in the store, but it is still marked stored. A second Drop would remove it again.")
		twice.Drop()
		r.mustBeUnlocked("The second Drop returned with the lock still held.")
	})
}

func TestStep5_08_DropRacesTheFiring(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		race(t, "5.8", func(s *explore.Scenario, d *Driver, timers *strictStore) {
			f := d.Sleep(5 * ms)
			f.Poll(newContext())
			e := f.entry
			d.start = d.start.Add(-5 * ms)
			timers.narrate(s)
			s.Go("task", f.Drop)
			s.Go("parker", func() { d.Park(0) })
			s.Wait()
			if e.stored || timers.holds(e) {
				s.Failf("The timer was both dropped and due, and is still stored.")
			}
		})
	})
}

func TestStep5_08_DroppingAnAsyncCancelsItsSleep(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		r := newRig(t)
		f := executor.Async(func(co *executor.Co) struct{} { return executor.Await(co, r.Sleep(time.Hour)) })
		f.Poll(newContext())
		future.Drop(f)
		require.Empty(t, r.waiting(), "An Async was dropped while it awaited a sleep, and the timer is still in the store.\nAwait (step 2.8) must defer future.Drop of what it awaits.")
	})
}

func TestStep5_08_AnOverdueTimerIsTakenOutToo(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		r := newRig(t)
		f := r.Sleep(ms)
		f.Poll(newContext())
		time.Sleep(time.Second)
		f.Drop()
		require.Empty(t, r.waiting(), "The deadline has passed, but the timer has not fired yet, and Drop left it in the store.\nOnly a Park fires timers. The stored mark says where the entry is, and the clock does not.")
	})
}
