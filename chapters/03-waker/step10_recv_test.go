package waker

import (
	"testing"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/probe"
)

func TestStep3_10_RecvTakesTheLock(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "3.10", func(s *explore.Scenario) {
			c := channelOf(1, 7)
			recv := func() { c.pollRecv(newContext()) }
			checkLocking(s, "pollRecv, with a value to take,", &c.mu, recv)
			checkLocking(s, "pollRecv, on an empty channel,", &c.mu, recv)
		})
	})
}

func TestStep3_10_ValuesComeOutInOrder(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		c := channelOf(3, 5, 0, 6)
		cx, w := probe.NewContext()
		for _, want := range []int{5, 0, 6} {
			got, ready := c.pollRecv(cx).Get()
			require.True(t, ready, "pollRecv is Pending, though %d is in the buffer.", want)
			require.Equal(t, want, got, "pollRecv must take the oldest value out of the buffer.")
		}
		require.False(t, isReady(c.pollRecv(cx)), "pollRecv is Ready, but the channel is empty.")
		require.Zero(t, w.Wakes(), "The receiver woke itself. That is spinning: a sender will wake it.")
	})
}

func TestStep3_10_TheLatestReceiverWaits(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		c := channelOf(1)
		first, latest := new(hook), new(hook)
		c.pollRecv(future.NewContext(first))
		c.pollRecv(future.NewContext(latest))
		c.pollSend(newContext(), 7)

		require.Equal(t, 1, latest.wakes, "The latest receive returned Pending and nobody holds its waker. A future can move to another task between polls.")
	})
}

func TestStep3_10_EverySenderIsWokenOutsideTheLock(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "3.10", func(s *explore.Scenario) {
			c, cx := channelOf(2, 1, 2), newContext()
			a, b := lockingHook(s, &c.mu), lockingHook(s, &c.mu)
			c.senders = []future.Waker{a, b}
			c.pollRecv(cx)
			if a.wakes == 0 || b.wakes == 0 {
				s.Rejectf("There is room, and a waiting sender was not woken.\nWake them all: any one of them may have given up.")
			}
			if a.from != cx || b.from != cx {
				s.Rejectf("A sender was not told where the wake came from. cx.Wake(w) tells it, and w.Wake() does not.")
			}
			c.pollRecv(cx)
			if a.wakes > 1 || b.wakes > 1 {
				s.Rejectf("A sender waited once and was woken twice. Remove a waker from the channel when you wake it.")
			}
		})
	})
}

func TestStep3_10_SendersMayComeBackDuringTheWakes(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		c := channelOf(1, 0)
		a, b, late := new(hook), new(hook), []*hook{new(hook), new(hook)}
		// Other threads could do all this during the first wake, whichever sender gets it.
		a.onWake = func() {
			a.onWake, b.onWake = nil, nil
			c.pollSend(newContext(), 1)
			for _, w := range late {
				c.pollSend(future.NewContext(w), 2)
			}
		}
		b.onWake = a.onWake
		c.senders = []future.Waker{a, b}
		c.pollRecv(newContext())
		require.True(t, a.wakes == 1 && b.wakes == 1, "A waiting sender was overwritten by a new one. The slice that you took out must not share its array with c.senders.")

		c.pollRecv(newContext())
		require.NotZero(t, late[0].wakes, "A sender that began to wait during the wakes was thrown away. Empty the list before the wakes, not after.")
	})
}

func TestStep3_10_ThreeThreadsShareAChannel(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		explore.Explorable(t, "3.10")
		explore.Check(t, explore.Options{Preemptions: 1}, func(s *explore.Scenario) {
			c := channelOf(1)
			s.OnDeadlock("a wake was lost, and a thread waits for ever.\nDo not release the lock between looking at the buffer and leaving a waker.")
			s.Go("receiver", func() {
				if a, b := wait(c.Recv()), wait(c.Recv()); a+b != 3 {
					s.Failf("1 and 2 were sent, but %d and %d were received.", a, b)
				}
			})
			s.Go("A", func() { wait(c.Send(1)) })
			s.Go("B", func() { wait(c.Send(2)) })
		})
	})
}

// wait polls f, and parks the calling thread between one wake and the next.
func wait[T any](f future.Future[T]) T {
	parker := NewCondParker()
	for {
		if v, ready := f.Poll(future.NewContext(unparker{parker})).Get(); ready {
			return v
		}
		parker.Park(Forever)
	}
}

func TestStep3_10_TheSendersAreTakenUnderTheLock(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "3.10", func(s *explore.Scenario) {
			c, sender := channelOf(1, 7), new(hook)
			c.senders = []future.Waker{sender}
			s.Go("receiver", func() { c.pollRecv(newContext()) })
			probe.Disturb(s, &c.mu, "c.senders", &c.senders)
			if s.Wait(); sender.wakes != 1 || len(c.senders) > 0 {
				s.Failf("pollRecv used c.senders while another thread held mu. That is a data race.\nMove the list to a local variable under the lock, and wake the senders afterwards.")
			}
		})
	})
}
