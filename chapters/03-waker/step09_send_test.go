package waker

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/probe"
)

// channelOf returns a channel that already holds the given values.
func channelOf(capacity int, values ...int) *Channel[int] {
	c := NewChannel[int](capacity)
	for _, v := range values {
		c.buffer.Push(v)
	}
	return c
}

// drain empties c's buffer, and returns what was in it.
func drain(c *Channel[int]) (values []int) {
	for c.buffer.Len() > 0 {
		v, _ := c.buffer.Pop()
		values = append(values, v)
	}
	return values
}

func TestStep3_09_NoReceiverNeedBeWaiting(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		harness.IfStuck("A value was sent while no receiver was waiting. There is nobody to wake, and cx.Wake must not be given a nil waker.")
		require.True(t, isReady(channelOf(1).pollSend(newContext(), 1)), "A send to an empty channel is Pending. It needs only room, and not a waiting receiver.")
	})
}

func TestStep3_09_SendTakesTheLock(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "3.9", func(s *explore.Scenario) {
			c := channelOf(1)
			send := func() { c.pollSend(newContext(), 1) }
			checkLocking(s, "pollSend, with room in the buffer,", &c.mu, send)
			checkLocking(s, "pollSend, on a full channel,", &c.mu, send)
		})
	})
}

func TestStep3_09_SendsSucceedUntilItIsFull(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		c := channelOf(3)
		cx, w := probe.NewContext()
		for v := 1; v <= 3; v++ {
			require.True(t, isReady(c.pollSend(cx, v)), "Send %d is Pending, though the channel has room for 3.", v)
		}
		require.Zero(t, len(c.senders), "A send that succeeded left its waker among the senders. It has nothing to wait for.")
		require.False(t, isReady(c.pollSend(cx, 4)), "A fourth value went into a channel of 3. With no limit, a fast sender fills the memory.")
		require.Equal(t, []int{1, 2, 3}, drain(c), "The buffer must hold the value of each Ready send, in order. A Pending send will bring its value again.")
		require.Zero(t, w.Wakes(), "A sender woke itself. That is spinning: the receiver will wake it when there is room.")
	})
}

func TestStep3_09_EachWaitingSenderIsListedOnce(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		c := channelOf(1, 0)
		a, b := new(hook), new(hook)
		for _, w := range []*hook{a, b, a, a} {
			c.pollSend(future.NewContext(w), 1)
		}
		for _, w := range []future.Waker{a, b} {
			require.True(t, slices.Contains(c.senders, w), "A sender returned Pending and nobody holds its waker. It will not hear when there is room.")
		}
		require.Equal(t, 2, len(c.senders), "A sender that is polled again is listed again. The list would grow for as long as it waits.")
	})
}

func TestStep3_09_TheReceiverIsWokenOutsideTheLock(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "3.9", func(s *explore.Scenario) {
			c := channelOf(2)
			receiver, cx := lockingHook(s, &c.mu), newContext()
			c.receiver = receiver
			c.pollSend(cx, 1)
			if receiver.wakes == 0 {
				s.Rejectf("A value arrived and the waiting receiver was not woken. Nothing else will queue it.")
			}
			if receiver.from != cx {
				s.Rejectf("The receiver was not told where the wake came from. cx.Wake(w) tells it, and w.Wake() does not.")
			}
			c.pollSend(cx, 2)
			if receiver.wakes > 1 {
				s.Rejectf("The receiver waited once and was woken twice. Remove a waker from the channel when you wake it.")
			}
		})
	})
}

func TestStep3_09_TwoSendersRaceForOnePlace(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "3.9", func(s *explore.Scenario) {
			c := channelOf(1)
			s.Go("A", func() { c.pollSend(newContext(), 1) })
			s.Go("B", func() { c.pollSend(newContext(), 2) })
			s.Wait()

			if n := c.buffer.Len(); n != 1 {
				s.Failf("Two senders raced for one place, and the buffer holds %d values.\nDo not release the lock between seeing the room and taking it.", n)
			}
		})
	})
}

func TestStep3_09_RoomAppearsAsASenderGivesUp(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "3.9", func(s *explore.Scenario) {
			c := channelOf(1, 0)
			var sent, found bool
			s.Go("sender", func() { sent = isReady(c.pollSend(newContext(), 1)) })
			s.Go("receiver", func() {
				c.mu.Lock()
				c.buffer.Pop()
				found = len(c.senders) > 0
				c.mu.Unlock()
			})
			s.Wait()

			if !sent && !found {
				s.Failf("The wake was lost: the receiver made room, and found no sender to wake.\nDo not release the lock between seeing a full buffer and leaving a waker.")
			}
		})
	})
}

func TestStep3_09_TheReceiverMayComeBackDuringItsWake(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		c, again := channelOf(1), new(hook)
		// Another thread could do this as soon as it is woken: take the value, and wait for the next.
		c.receiver = &hook{onWake: func() { c.buffer.Pop(); c.receiver = again }}
		c.pollSend(newContext(), 1)
		c.pollSend(newContext(), 2)
		require.Equal(t, 1, again.wakes, "A receiver that began to wait during the wake was thrown away. Empty c.receiver before the wake, not after.")
	})
}

func TestStep3_09_TheReceiverIsTakenUnderTheLock(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "3.9", func(s *explore.Scenario) {
			c, receiver := channelOf(1), new(hook)
			c.receiver = receiver
			s.Go("sender", func() { c.pollSend(newContext(), 1) })
			probe.Disturb(s, &c.mu, "c.receiver", &c.receiver)
			if s.Wait(); receiver.wakes != 1 || c.receiver != nil {
				s.Failf("pollSend used c.receiver while another thread held mu. That is a data race.\nMove the waker to a local variable under the lock, and wake it afterwards.")
			}
		})
	})
}
