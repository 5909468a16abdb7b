package waker

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/probe"
)

func TestStep3_07_AValueSentEarlyIsThere(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for _, sent := range []int{7, 0} {
			var o Oneshot[int]
			cx, w := probe.NewContext()
			o.Send(nil, sent)
			got, ready := o.Poll(cx).Get()

			require.True(t, ready, "%d was sent before the first poll, and Poll is Pending. No more wakes will come.", sent)
			require.Equal(t, sent, got, "Poll must return the value that was sent.")
			require.Zero(t, w.Wakes(), "Poll woke its own waker, though it had the value.")
		}
	})
}

func TestStep3_07_SendWakesTheLatestPoll(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		var o Oneshot[string]
		first, latest, from := new(hook), new(hook), newContext()
		for _, w := range []*hook{first, latest} {
			require.False(t, isReady(o.Poll(future.NewContext(w))), "Poll is Ready, but nothing has been sent.")
			require.Zero(t, w.wakes, "Poll woke its own waker. That is spinning: the wake is Send's job.")
		}
		o.Send(from, "hello")

		require.Equal(t, 1, latest.wakes, "The latest poll returned Pending, and Send must wake its waker, once. Nothing else will.")
		require.True(t, latest.from == from, "Send did not pass from on. Chapter 6 uses it to run the receiver near the sender.")
		got, _ := o.Poll(newContext()).Get()
		require.Equal(t, "hello", got, "The poll after the wake must return the value.")
	})
}

func TestStep3_07_SendRacesPoll(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "3.7", func(s *explore.Scenario) {
			var o Oneshot[int]
			explore.Show(s, &o.value, func(v *int) string { return fmt.Sprint(*v) })
			w, ready := new(hook), false
			s.Go("task", func() {
				ready = isReady(o.Poll(future.NewContext(w)))
				s.Notef("ready: %t", ready)
			})
			s.Go("sender", func() { o.Send(nil, 7) })
			s.Wait()

			if !ready && w.wakes == 0 {
				s.Failf("The wake was lost. The value is there, Poll returned Pending,\nand Send has finished without waking anybody.")
			}
		})
	})
}

func TestStep3_07_TheValueIsThereByTheWake(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		var o Oneshot[int]
		o.Poll(future.NewContext(&hook{onWake: func() {
			require.True(t, o.Sent(), "Send woke the receiver before it stored the value. The receiver could look, find nothing, and wait for ever.")
		}}))
		o.Send(nil, 7)
	})
}

func TestStep3_07_BlockOnHearsFromAnotherThread(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "3.7", func(s *explore.Scenario) {
			var o Oneshot[int]
			s.OnDeadlock("the value was sent, and BlockOn is still asleep.")
			s.Go("executor", func() {
				if got := BlockOn(NewExecutor(NewCondParker()), &o); got != 7 {
					s.Failf("7 was sent, and BlockOn returned %d.", got)
				}
			})
			s.Go("sender", func() { o.Send(nil, 7) })
		})
	})
}
