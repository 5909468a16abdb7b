package reactor

import (
	"fmt"
	"testing"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/probe"
	"github.com/stretchr/testify/require"
)

// showWord has the explorer's story spell out r's word.
func showWord(s *explore.Scenario, r *Readiness) {
	explore.Show(s, &r.word, func(word uint64) string {
		ready, tick := unpack(word)
		return fmt.Sprintf("[%s, tick %d]", [...]string{"--", "R-", "-W", "RW"}[ready&both], tick)
	})
}

func TestStep4_05_SetAddsBitsAndCountsEveryEvent(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		var r Readiness
		r.Set(Readable)
		require.Equal(t, named(Readable), bits(&r), "Set did not record the event's bits. The kernel will not repeat an edge.")
		require.Equal(t, 1, int(tickOf(&r)), "Set must add one to the tick.")
		r.Set(Writable)
		require.Equal(t, named(both), bits(&r), "A Writable event erased the Readable bit. An event adds to what is known: the data is still there.")
		r.Set(Writable)
		require.Equal(t, named(both), bits(&r), "Setting a bit that was set already changed the bits.")
		require.Equal(t, 3, int(tickOf(&r)), "Three events must make three ticks, even if one changed no bit. The tick is the only trace that such an event leaves.")
	})
}

func TestStep4_05_PollAnswersForItsOwnDirection(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for _, direction := range directions {
			var r Readiness
			cx, w := probe.NewContext()
			r.word.Store(pack(both&^direction, 6))
			_, ready := r.Poll(cx, direction).Get()
			require.False(t, ready, "Poll(%s) is Ready, though only the other bit is set.", named(direction))
			require.Zero(t, w.Wakes(), "Poll woke its own waker. The task would spin instead of waiting for an event.")

			for _, set := range []Ready{direction, both} {
				r.word.Store(pack(set, 7))
				tick, ready := r.Poll(cx, direction).Get()
				require.True(t, ready, "Poll(%s) is Pending, though the bits are %s.", named(direction), named(set))
				require.Equal(t, 7, int(tick), "Poll must be Ready with the current tick.")
				require.True(t, r.word.Load() == pack(set, 7), "Poll changed the word. A socket stays ready until a system call says otherwise: one read may not take all the data.")
			}
		}
	})
}

func TestStep4_05_SetWakesThoseWhoWaitInItsDirections(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for _, event := range []Ready{Readable, Writable, both} {
			var r Readiness
			waiting := map[Ready]*probe.Waker{Readable: {}, Writable: {}}
			for _, direction := range directions {
				r.Poll(future.NewContext(future.NoWaker{}), direction) // an older poll
				r.Poll(future.NewContext(waiting[direction]), direction)
			}
			r.Set(event)
			for _, direction := range directions {
				woken := waiting[direction].Wakes() > 0
				if event&direction != 0 {
					require.True(t, woken, "A task waits for %s, and Set(%s) did not wake it. It returned Pending and will never be polled again.", named(direction), named(event))
				} else {
					require.False(t, woken, "Set(%s) woke the task that waits for %s, which has nothing to do.", named(event), named(direction))
				}
			}
		}
	})
}

func TestStep4_05_AnOldBitWakesNobody(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for _, event := range directions {
			var r Readiness
			other, w := both&^event, &probe.Waker{}
			r.Set(other)
			r.slot(other).Register(w)
			r.Set(event)
			require.True(t, w.Wakes() == 0, "Set(%s) woke the slot for %s, whose bit was left from an earlier event.\nWake by this event's bits, and not by the merged ones: nothing has happened in the other direction.", named(event), named(other))
		}
	})
}

func TestStep4_05_TheBitIsSetBeforeTheWake(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for _, direction := range directions {
			var r Readiness
			var seen string
			r.Poll(future.NewContext(&hook{func() { seen = bits(&r) }}), direction)
			r.Set(direction)
			require.Equal(t, named(direction), seen, "Set woke the task before it set the bit. On another thread the task could run at once, see nothing, and go back to waiting.")
		}
	})
}

func TestStep4_05_NoWakeIsLostBetweenThreads(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		explore.Explorable(t, "4.5")
		for _, direction := range directions {
			explore.Check(t, explore.Options{Preemptions: 2}, func(s *explore.Scenario) {
				var r Readiness
				showWord(s, &r)
				cx, w := probe.NewContext()
				var ready bool
				s.Go("task", func() { _, ready = r.Poll(cx, direction).Get() })
				s.Go("reactor", func() { r.Set(direction) })
				s.Wait()
				if !ready && w.Wakes() == 0 {
					s.Failf("the wake was lost: the socket is ready, but Poll returned Pending and Set found no waker")
				}
			})
		}
	})
}

func TestStep4_05_BitsAndTickChangeInOneStep(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		explore.Explorable(t, "4.5")
		explore.Check(t, explore.Options{Preemptions: 2}, func(s *explore.Scenario) {
			var r Readiness
			showWord(s, &r)
			s.Go("reactor", func() { r.Set(Readable) })
			s.Go("task", func() {
				if word := r.word.Load(); word != 0 && word != pack(Readable, 1) {
					s.Failf("another thread saw half of an event: the bits and the tick must change in one atomic step")
				}
			})
		})
		explore.Check(t, explore.Options{Preemptions: 2}, func(s *explore.Scenario) {
			var r Readiness
			showWord(s, &r)
			s.Go("reactor", func() { r.Set(Readable) })
			s.Go("closer", func() { r.Set(Writable) })
			s.Wait()
			if r.word.Load() != pack(both, 2) {
				s.Failf("two threads called Set, and one event was lost: the word changed between one's load and its write")
			}
		})
	})
}

func TestStep4_05_TheOtherBitChangesNothing(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for _, direction := range directions {
			for _, event := range []Ready{direction, both} {
				var r Readiness
				cx, w := probe.NewContext()
				r.Set(both &^ direction)
				r.Poll(cx, direction)
				r.Set(event)
				require.True(t, w.Wakes() > 0, "A task waits for %s, and Set(%s) did not wake it. The other bit was set already, as Writable nearly always is.\nPoll must leave its waker, and Set must wake it, whatever the other bit says.", named(direction), named(event))
			}
		}
	})
}
