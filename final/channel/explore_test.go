//go:build explore

package channel_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/edo/edo/final/channel"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/wait/waittest"
	"github.com/edo/edo/internal/kit/explore"
)

var bound = explore.Options{Preemptions: 2}

func drain(rx *channel.Receiver[int]) (values []int) {
	for {
		result := waittest.BlockOn(rx.Recv())
		if result.Err != nil {
			return values
		}
		values = append(values, result.Value)
	}
}

func TestExploreAQueueDeliversEverythingAndEnds(t *testing.T) {
	explore.Check(t, bound, func(s *explore.Scenario) {
		tx, rx := channel.Bounded[int](1)
		s.OnDeadlock("a sender or the receiver was not woken")
		for i, tx := range []*channel.Sender[int]{tx, tx.Clone()} {
			s.Go(fmt.Sprint("sender ", i), func() {
				waittest.BlockOn(tx.Send(i))
				tx.Close()
			})
		}
		assert.ElementsMatch(s, []int{0, 1}, drain(rx))
	})
}

func TestExploreRoomPassesOverASenderThatGivesUp(t *testing.T) {
	explore.Check(t, bound, func(s *explore.Scenario) {
		tx, rx := channel.Bounded[int](1)
		s.OnDeadlock("there is room, and a sender sleeps")
		s.Go("holder", must(tx.TryReserve()).Drop)
		s.Go("impatient", func() {
			result, _ := waittest.GiveUp(tx.Reserve())
			result.Value.Drop()
		})
		s.Go("patient", func() { waittest.BlockOn(tx.Send(1)) })
		s.Wait()
		assert.Equal(s, 1, rx.Len())
	})
}

func TestExploreAValuePassesOverAReceiverThatGivesUp(t *testing.T) {
	explore.Check(t, bound, func(s *explore.Scenario) {
		tx, rx := channel.Bounded[int](1)
		var early, late []int
		s.OnDeadlock("a value went down with a dropped future")
		s.Go("impatient", func() {
			if result, ready := waittest.GiveUp(rx.Recv()); ready && result.Err == nil {
				early = append(early, result.Value)
			}
		})
		s.Go("patient", func() { late = drain(rx) })
		must(tx.TryReserve()).Send(nil, 7)
		tx.Close()
		s.Wait()
		assert.Equal(s, []int{7}, slices.Concat(early, late))
	})
}

func TestExploreCloseRacesAReservationThatIsGivenUp(t *testing.T) {
	explore.Check(t, bound, func(s *explore.Scenario) {
		tx, rx := channel.Bounded[int](1)
		s.OnDeadlock("the receiver waits for a reservation that is gone")
		s.Go("sender", func() { waittest.BlockOn(tx.Reserve()).Drop() })
		s.Go("receiver", func() {
			rx.Close()
			assert.Empty(s, drain(rx))
		})
	})
}

func TestExploreAValueIsDroppedOnceWhenItsReceiverLeaves(t *testing.T) {
	explore.Check(t, bound, func(s *explore.Scenario) {
		tx, rx := channel.Bounded[*parcel](1)
		var sent, reserved parcel
		room := must(tx.TryReserve())
		s.Go("sender", func() { waittest.BlockOn(tx.Send(&sent)) })
		s.Go("reserver", func() { room.Send(nil, &reserved) })
		s.Go("receiver", rx.Drop)
		s.Wait()
		assert.Equal(s, []int32{1, 1}, []int32{sent.drops.Load(), reserved.drops.Load()})
	})
}

func TestExploreAOneshotIsTakenOrDropped(t *testing.T) {
	explore.Check(t, bound, func(s *explore.Scenario) {
		first, awaited := channel.Oneshot[int]()
		second, abandoned := channel.Oneshot[*parcel]()
		var p parcel
		s.OnDeadlock("the value was sent, and its receiver sleeps")
		s.Go("sender", func() {
			_ = first.Send(nil, 7)
			_ = second.Send(nil, &p)
		})
		assert.Equal(s, 7, waittest.BlockOn(awaited).Value)
		if result, ready := waittest.GiveUp(abandoned); ready {
			result.Drop()
		}
		s.Wait()
		assert.EqualValues(s, 1, p.drops.Load())
	})
}

func TestExploreASubscriberSeesOrMissesEachValue(t *testing.T) {
	explore.Check(t, bound, func(s *explore.Scenario) {
		b := channel.NewBroadcast[int](1)
		sub := b.Subscribe()
		s.OnDeadlock("a subscriber was not woken")
		s.Go("leaver", b.Subscribe().Close)
		s.Go("sender", func() {
			must(b.Send(nil, 0))
			must(b.Send(nil, 1))
		})
		if first := waittest.BlockOn(sub.Recv()); first.Err != nil {
			assert.Equal(s, &channel.LagError{Missed: 1}, first.Err)
		} else {
			assert.Equal(s, 0, first.Value)
		}
		assert.Equal(s, future.Result[int]{Value: 1}, waittest.BlockOn(sub.Recv()))
	})
}

func TestExploreAWatcherSeesTheLastValueBeforeTheEnd(t *testing.T) {
	explore.Check(t, bound, func(s *explore.Scenario) {
		w := channel.NewWatch(0)
		watcher := w.Subscribe()
		s.OnDeadlock("a watcher was not woken")
		s.Go("setter", func() {
			_ = w.Set(nil, 1)
			_ = w.Set(nil, 2)
			w.Close()
		})
		last := 0
		for r := waittest.BlockOn(watcher.Changed()); r.Err == nil; r = waittest.BlockOn(watcher.Changed()) {
			last = r.Value
		}
		assert.Equal(s, 2, last)
	})
}

func TestExploreASenderSeesItsReceiverGo(t *testing.T) {
	explore.Check(t, bound, func(s *explore.Scenario) {
		tx, rx := channel.Bounded[int](1)
		reply, answer := channel.Oneshot[int]()
		s.OnDeadlock("the receiver has gone, and its sender sleeps")
		s.Go("impatient", func() { waittest.GiveUp(tx.ReceiverGone()) })
		s.Go("receiver", func() {
			rx.Drop()
			answer.Drop()
		})
		waittest.BlockOn(tx.ReceiverGone())
		waittest.BlockOn(reply.ReceiverGone())
	})
}
