package stopping_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/projects/stopping"
)

// full returns a channel that holds the given values, and has room for no more.
func full[T any](t require.TestingT, values ...T) *stopping.Channel[T] {
	c := stopping.NewChannel[T](len(values))
	for _, v := range values {
		w := start(c.Send(v))
		require.True(t, w.finished(), "Send is Pending, though the channel has room.")
		require.NoError(t, w.value, "Send failed, though the channel is open.")
		w.drop() // as Await does
	}
	return c
}

// receiveAll takes what can be received without waiting.
func receiveAll(c *stopping.Channel[*parcel]) {
	for range 10 {
		w := start(c.Recv())
		if !w.finished() || w.value.Err != nil {
			w.drop()
			return
		}
		w.value.Value.receipts++
	}
}

func TestStopping_02_ValuesComeOutInOrderAndThenTheEnd(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		require.Panics(t, func() { stopping.NewChannel[int](0) }, "NewChannel must panic if the capacity is less than 1.")
		c := full(t, 5, 0, 6)
		c.Close()
		c.Close()
		for _, want := range []int{5, 0, 6} {
			w := start(c.Recv())
			require.True(t, w.finished(), "Recv is Pending, though the channel holds a value.")
			require.NoError(t, w.value.Err, "Recv failed while the closed channel still held values. They were sent with success, and must not be lost.")
			require.Equal(t, want, w.value.Value, "Recv must give the oldest value.")
		}
		for range 2 {
			w := start(c.Recv())
			require.True(t, w.finished(), "Recv is Pending on a channel that is closed and empty. It would wait for ever.")
			require.ErrorIs(t, w.value.Err, stopping.ErrClosed, "The channel is closed and empty.")
		}
	})
}

func TestStopping_02_EachSideWaitsForTheOther(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		c := stopping.NewChannel[int](1)
		recv := start(c.Recv())
		recv.mustWait(t, "A Recv on an empty channel")
		recv.poll()
		start(c.Send(1))
		require.True(t, recv.finished(), "A value was sent, and the waiting Recv did not get it. Was the waker of its latest poll woken?")
		require.Equal(t, future.Result[int]{Value: 1}, recv.value, "Recv must give the value that was sent.")

		c = full(t, 1)
		send := start(c.Send(2))
		send.mustWait(t, "A Send on a full channel")
		send.poll()
		start(c.Recv())
		require.True(t, send.finished(), "There is room, and the waiting Send did not finish. Was the waker of its latest poll woken?")
		require.Equal(t, future.Result[int]{Value: 2}, start(c.Recv()).value, "A Send that had to wait must still deliver its value.")
	})
}

func TestStopping_02_TheEndReachesEveryone(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for _, end := range []struct {
			name string
			call func(*stopping.Channel[*parcel])
		}{{"Close", (*stopping.Channel[*parcel]).Close}, {"Drop", (*stopping.Channel[*parcel]).Drop}} {
			c := stopping.NewChannel[*parcel](1)
			recv := start(c.Recv())
			end.call(c)
			require.True(t, recv.finished(), "After the channel's %s, a waiting receiver still sleeps.", end.name)
			require.ErrorIs(t, recv.value.Err, stopping.ErrClosed, "After %s, the channel is closed and empty.", end.name)
			late := start(c.Send(new(parcel)))
			require.True(t, late.finished() && errors.Is(late.value, stopping.ErrClosed), "A Send after %s must give ErrClosed, even if there is room.", end.name)

			c = full(t, new(parcel))
			values := []*parcel{{}, {}}
			sends := []*waiter[error]{start(c.Send(values[0])), start(c.Send(values[1]))}
			end.call(c)
			for i, send := range sends {
				require.True(t, send.finished(), "After the channel's %s, a waiting sender still sleeps.", end.name)
				require.ErrorIs(t, send.value, stopping.ErrClosed, "This Send was waiting when %s was called.", end.name)
				require.Equal(t, 1, values[i].drops, "A Send that gives ErrClosed must have dropped its value, once.")
				send.drop()
				require.Equal(t, 1, values[i].drops, "A value was dropped twice: when its Send failed, and again when that Send was dropped. Await drops every future, even after Ready.")
			}
		}
	})
}

func TestStopping_02_AValueHasOneOwner(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		taken, unread, waiting, unpolled := new(parcel), new(parcel), new(parcel), new(parcel)
		c := full(t, taken, unread)
		require.Zero(t, taken.drops, "A Send was dropped after it had finished, and it dropped its value. That value belongs to the channel.")

		send := start(c.Send(waiting))
		send.drop()
		require.Equal(t, 1, waiting.drops, "A Send was dropped while it waited for room. It must drop its value, once.")
		send.drop()
		require.Equal(t, 1, waiting.drops, "A Send was dropped twice, and so its value was dropped twice.")
		future.Drop(c.Send(unpolled))
		require.Equal(t, 1, unpolled.drops, "A Send was dropped before its first poll, as the loser of a Select may be. It must drop its value, once.")

		start(c.Recv()).drop()
		c.Drop()
		c.Drop()
		require.Zero(t, taken.drops, "A value that was received has been dropped too.")
		require.Equal(t, 1, unread.drops, "The channel was dropped, twice, with a value in it. That value must be dropped, once.")
		require.Equal(t, 1, waiting.drops, "The value of a dropped Send was still in the channel.")
	})
}

func TestStopping_02_ADroppedRecvLosesNothing(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		c := stopping.NewChannel[int](1)
		loser := start(c.Recv())
		start(c.Send(7))
		loser.drop()
		future.Drop(c.Recv())
		next := start(c.Recv())
		require.True(t, next.finished(), "A value is lost. It was sent while a Recv waited, and that Recv was dropped before its next poll.")
		require.Equal(t, future.Result[int]{Value: 7}, next.value, "The next Recv must give the value that the dropped one did not.")

		last := start(c.Recv())
		next.drop()
		start(c.Send(8))
		require.True(t, last.finished(), "A Recv that had finished was dropped, and the Recv that was waiting lost its wake.")
	})
}

func TestStopping_02_ASenderThatGivesUpHarmsNoOther(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for i := range tries {
			c, quitter := full(t, 0), i%2
			sends := []*waiter[error]{start(c.Send(1)), start(c.Send(2))}
			start(c.Recv())
			sends[quitter].drop()
			// A channel may have moved the quitter's value in already. Then there is no room.
			require.True(t, sends[1-quitter].finished() || start(c.Recv()).ready, "A sender sleeps while there is room. Two were waiting, room came, and the other was dropped before its next poll.")

			c = full(t, 0)
			pair := []future.Future[error]{c.Send(1), c.Send(2)}
			task := start(future.Join(pair[0], pair[1]))
			future.Drop(pair[quitter])
			start(c.Recv())
			require.True(t, task.woken(), "One task had two Sends waiting, with the same waker. It dropped one, and the other lost its wake.")
		}

		c := full(t, 0)
		mustNotGrow(t, "Senders wait on a full channel and give up, and the channel keeps something of each.", func() {
			send := start(c.Send(1))
			send.poll()
			send.drop()
		})
	})
}

func TestStopping_02_CallersMayComeBack(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "stopping.2", func(s *explore.Scenario) {
			c := stopping.NewChannel[*parcel](1)
			mustSynchronize(s, "Send", func() { start(c.Send(new(parcel))) })
			mustSynchronize(s, "Recv", func() { start(c.Recv()) })
			mustSynchronize(s, "Close", c.Close)

			s.OnDeadlock("a waker was called with a lock held.\nA waker may run any code, and this one closes the channel.")
			closer := future.NewContext(&hook{func() { c.Close() }})
			c = stopping.NewChannel[*parcel](1)
			c.Recv().Poll(closer)
			start(c.Send(new(parcel)))
			c = full(s, new(parcel))
			c.Send(new(parcel)).Poll(closer)
			start(c.Recv())
			c = full(s, new(parcel))
			c.Send(new(parcel)).Poll(closer)
			c.Close()

			s.OnDeadlock("a value was dropped with a lock held.\nIts Drop may run any code, and this one closes the channel.")
			closing := func() *parcel { return &parcel{onDrop: func() { c.Close() }} }
			c = full(s, closing())
			start(c.Send(closing())).drop()
			start(c.Send(closing()))
			c.Drop()
		})
	})
}

func TestStopping_02_NoWakeIsLostInARace(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for _, closing := range []bool{false, true} {
			race(t, "stopping.2", func(s *explore.Scenario) {
				c := stopping.NewChannel[int](1)
				var recv *waiter[future.Result[int]]
				s.Go("receiver", func() { recv = start(c.Recv()) })
				if closing {
					s.Go("closer", c.Close)
				} else {
					s.Go("sender", func() { start(c.Send(1)) })
				}
				if s.Wait(); !recv.finished() {
					s.Failf("A wake was lost: the receiver sleeps, and has no reason to.")
				}
			})
			race(t, "stopping.2", func(s *explore.Scenario) {
				c := full(s, 1)
				var send *waiter[error]
				s.Go("sender", func() { send = start(c.Send(2)) })
				if closing {
					s.Go("closer", c.Close)
				} else {
					s.Go("receiver", func() { start(c.Recv()) })
				}
				if s.Wait(); !send.finished() {
					s.Failf("A wake was lost: the sender sleeps, and has no reason to.")
				}
			})
		}
	})
}

func TestStopping_02_NoValueIsLostInARace(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		race(t, "stopping.2", func(s *explore.Scenario) {
			c, v := stopping.NewChannel[*parcel](1), new(parcel)
			s.Go("sender", func() { start(c.Send(v)).drop() })
			s.Go("dropper", c.Drop)
			s.Wait()
			v.checkFate(s)
		})
		race(t, "stopping.2", func(s *explore.Scenario) {
			c, v := stopping.NewChannel[*parcel](1), new(parcel)
			s.Go("sender", func() { start(c.Send(v)).drop() })
			s.Go("receiver", func() {
				c.Close()
				receiveAll(c)
			})
			s.Wait()
			v.checkFate(s)
		})
		race(t, "stopping.2", func(s *explore.Scenario) {
			first, second := new(parcel), new(parcel)
			c := full(s, first)
			s.Go("sender", start(c.Send(second)).drop)
			s.Go("receiver", func() { receiveAll(c) })
			s.Wait()
			c.Drop()
			first.checkFate(s)
			second.checkFate(s)
		})
	})
}
