package channel_test

import (
	"fmt"
	"runtime"
	"sync/atomic"
	"testing"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/edo/edo/final/channel"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/futuretest"
	"github.com/edo/edo/final/internal/wait/waittest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A parcel counts how often it is dropped.
type parcel struct{ drops atomic.Int32 }

func (p *parcel) Drop() { p.drops.Add(1) }

// waiting polls f once, and requires it to be pending.
func waiting[T any](t *testing.T, f future.Future[T]) *futuretest.Task[T] {
	t.Helper()
	task := futuretest.New(f)
	_, ready := task.Poll()
	require.False(t, ready, "ready at once")
	return task
}

// served requires a waiting task to be woken and ready.
func served[T any](t *testing.T, task *futuretest.Task[T]) T {
	t.Helper()
	require.True(t, task.Woken(), "not woken")
	v, ready := task.Poll()
	require.True(t, ready, "woken, but not ready")
	return v
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// full returns a queue of capacity 1 that holds a 0.
func full() (*channel.Sender[int], *channel.Receiver[int]) {
	tx, rx := channel.Bounded[int](1)
	must(tx.TryReserve()).Send(nil, 0)
	return tx, rx
}

func checkLeaf[T any](t *testing.T, name string, fresh func() (f future.Future[T], satisfy, reenter func())) {
	waittest.CheckLeaf(t, name, func() (l waittest.Leaf[T]) {
		l.Future, l.Satisfy, l.Reenter = fresh()
		return l
	})
}

func TestEveryFutureKeepsTheRules(t *testing.T) {
	type receive = future.Future[future.Result[int]]
	for _, closing := range []bool{false, true} {
		// A wait ends either with the usual event, or with a Close.
		end := func(usual, closer func()) func() {
			if closing {
				return closer
			}
			return usual
		}
		t.Run(fmt.Sprint("closing=", closing), func(t *testing.T) {
			checkLeaf(t, "Send", func() (future.Future[future.Result[struct{}]], func(), func()) {
				tx, rx := full()
				return tx.Send(1), end(func() { must(rx.TryRecv(nil)) }, rx.Close), func() { rx.Len() }
			})
			checkLeaf(t, "Reserve", func() (future.Future[future.Result[channel.Reservation[int]]], func(), func()) {
				tx, rx := channel.Bounded[int](1)
				room := must(tx.TryReserve())
				return tx.Reserve(), end(room.Drop, rx.Drop), func() { rx.Len() }
			})
			checkLeaf(t, "Recv", func() (receive, func(), func()) {
				tx, rx := channel.Unbounded[int]()
				return rx.Recv(), end(func() { _ = tx.TrySend(nil, 1) }, tx.Close), func() { rx.Len() }
			})
			checkLeaf(t, "Oneshot", func() (receive, func(), func()) {
				tx, rx := channel.Oneshot[int]()
				return rx, end(func() { _ = tx.Send(nil, 1) }, tx.Close), tx.Close
			})
			checkLeaf(t, "BroadcastRecv", func() (receive, func(), func()) {
				b := channel.NewBroadcast[int](1)
				return b.Subscribe().Recv(), end(func() { must(b.Send(nil, 1)) }, b.Close), func() { b.Subscribers() }
			})
			checkLeaf(t, "ReceiverGone", func() (future.Future[struct{}], func(), func()) {
				tx, rx := full()
				return tx.ReceiverGone(), end(rx.Drop, rx.Close), func() { rx.Len() }
			})
			checkLeaf(t, "Oneshot's ReceiverGone", func() (future.Future[struct{}], func(), func()) {
				tx, rx := channel.Oneshot[int]()
				return tx.ReceiverGone(), end(rx.Drop, func() { tx.Close(); futuretest.New(rx).Poll() }), tx.Close
			})
			checkLeaf(t, "SubscribersGone", func() (future.Future[struct{}], func(), func()) {
				b := channel.NewBroadcast[int](1)
				sub := b.Subscribe()
				return b.SubscribersGone(), end(sub.Drop, sub.Close), func() { b.Subscribers() }
			})
			checkLeaf(t, "Changed", func() (receive, func(), func()) {
				w := channel.NewWatch(0)
				return w.Subscribe().Changed(), end(func() { _ = w.Set(nil, 1) }, w.Close), func() { w.Get() }
			})
		})
	}
}

func TestOnlyTheReceiverEndsTheWaitForItToGo(t *testing.T) {
	tx, rx := full()
	first, second := waiting(t, tx.ReceiverGone()), waiting(t, tx.ReceiverGone())
	tx.Close()
	must(rx.TryRecv(nil))
	assert.False(t, first.Woken())
	rx.Drop()
	served(t, first)
	served(t, second)

	reply, answer := channel.Oneshot[int]()
	gone := waiting(t, reply.ReceiverGone())
	require.NoError(t, reply.Send(nil, 1))
	assert.False(t, gone.Woken())
	answer.Drop()
	served(t, gone)
}

func TestSubscribersAreGoneOnlyWhileThereIsNone(t *testing.T) {
	b := channel.NewBroadcast[int](1)
	_, ready := futuretest.New(b.SubscribersGone()).Poll()
	assert.True(t, ready)

	first, second := b.Subscribe(), b.Subscribe()
	gone := waiting(t, b.SubscribersGone())
	first.Close()
	first.Close()
	assert.False(t, gone.Woken())
	second.Close()
	late := b.Subscribe()
	_, ready = gone.Poll()
	require.False(t, ready)
	late.Close()
	served(t, gone)
}

func TestAClosedReceiverSeesTheEndWhenTheLastReservationIsGivenUp(t *testing.T) {
	tx, rx := channel.Bounded[int](2)
	used, unused := must(tx.TryReserve()), must(tx.TryReserve())
	rx.Close()
	used.Send(nil, 7)
	assert.Equal(t, 7, must(rx.TryRecv(nil)))
	recv := waiting(t, rx.Recv())
	unused.Drop()
	assert.ErrorIs(t, served(t, recv).Err, channel.ErrClosed)
}

func TestASubscriptionMadeAfterTheEndIsClosedAtOnce(t *testing.T) {
	b := channel.NewBroadcast[int](4)
	early := b.Subscribe()
	must(b.Send(nil, 1))
	b.Close()
	result, ready := futuretest.New(b.Subscribe().Recv()).Poll()
	require.True(t, ready)
	assert.ErrorIs(t, result.Err, channel.ErrClosed)
	assert.Equal(t, 1, must(early.TryRecv()))
}

func TestAReservationSendsOnce(t *testing.T) {
	const spent = "channel: Send on a Reservation that was used, dropped or never made"
	tx, rx := channel.Bounded[int](2)
	stale := must(tx.TryReserve())
	stale.Send(nil, 1)
	must(tx.TryReserve())
	assert.PanicsWithValue(t, spent, func() { stale.Send(nil, 2) })
	assert.Equal(t, 1, rx.Len())

	none, err := tx.TryReserve()
	assert.ErrorIs(t, err, channel.ErrFull)
	assert.PanicsWithValue(t, spent, func() { none.Send(nil, 2) })
	none.Drop()
}

func TestCapacityMustBePositive(t *testing.T) {
	assert.PanicsWithValue(t, "channel: capacity is 0, and must be at least 1", func() { channel.Bounded[int](0) })
	assert.PanicsWithValue(t, "channel: capacity is -1, and must be at least 1", func() { channel.NewBroadcast[int](-1) })
}

func TestAnUnboundedQueueKeepsOrderAsItGrowsAndShrinks(t *testing.T) {
	tx, rx := channel.Unbounded[int]()
	sent, received := 0, 0
	for _, backlog := range []int{3, 1, 10_000, 100, 5000, 0} {
		for ; sent-received < backlog; sent++ {
			require.NoError(t, tx.TrySend(nil, sent))
		}
		for ; sent-received > backlog; received++ {
			require.Equal(t, received, must(rx.TryRecv(nil)))
		}
	}
}

func TestAOneshotValueIsTakenOrDroppedOnce(t *testing.T) {
	t.Run("taken", func(t *testing.T) {
		tx, rx := channel.Oneshot[*parcel]()
		var first, second parcel
		require.NoError(t, tx.Send(nil, &first))
		require.ErrorIs(t, tx.Send(nil, &second), channel.ErrClosed)
		tx.Close()
		assert.Same(t, &first, waittest.BlockOn(rx).Value)
		rx.Drop()
		assert.EqualValues(t, 0, first.drops.Load())
		assert.EqualValues(t, 1, second.drops.Load())
	})
	t.Run("sent, then dropped", func(t *testing.T) {
		tx, rx := channel.Oneshot[*parcel]()
		var p parcel
		require.NoError(t, tx.Send(nil, &p))
		rx.Drop()
		rx.Drop()
		assert.EqualValues(t, 1, p.drops.Load())
	})
	t.Run("dropped, then sent", func(t *testing.T) {
		tx, rx := channel.Oneshot[*parcel]()
		var p parcel
		rx.Drop()
		require.ErrorIs(t, tx.Send(nil, &p), channel.ErrClosed)
		assert.EqualValues(t, 1, p.drops.Load())
	})
}

func TestDroppingAReceiverClosesTheEndsThatWereSentToIt(t *testing.T) {
	tx, rx := channel.Unbounded[interface{ Drop() }]()
	reply, answer := channel.Oneshot[int]()
	b := channel.NewBroadcast[int](1)
	// The queue's own sender is among them, so they must be dropped outside its lock.
	for _, end := range []interface{ Drop() }{reply, b.Subscribe(), tx.Clone()} {
		require.NoError(t, tx.TrySend(nil, end))
	}
	asker := waiting(t, answer)
	rx.Drop()
	assert.ErrorIs(t, served(t, asker).Err, channel.ErrClosed)
	assert.Zero(t, b.Subscribers())
}

func TestAChannelLetsGoOfWhatNobodyCanRead(t *testing.T) {
	type big [1024]byte
	var sent []weak.Pointer[big]
	next := func() *big {
		v := new(big)
		sent = append(sent, weak.Make(v))
		return v
	}
	tx, rx := channel.Bounded[*big](4)
	send := tx.Send(next())
	waittest.BlockOn(send)
	must(rx.TryRecv(nil))

	b := channel.NewBroadcast[*big](4)
	must(b.Send(nil, next()))
	reader, leaver := b.Subscribe(), b.Subscribe()
	must(b.Send(nil, next()))
	must(reader.TryRecv())
	leaver.Close()

	runtime.GC()
	for i, p := range sent {
		assert.True(t, p.Value() == nil, "value %d is still held", i)
	}
	runtime.KeepAlive([]any{send, rx, b})
}

// A select on a Go channel is often turned off by setting the channel to nil.
func TestABranchThatIsLeftOutNeedsNoChannel(t *testing.T) {
	var (
		tx  *channel.Sender[int]
		rx  channel.Receiver[int]
		sub *channel.Subscription[int]
	)
	assert.NotPanics(t, func() { future.Case(tx.Send(1)).If(false) }, "a nil Sender")
	assert.NotPanics(t, func() { future.Case(rx.Recv()).If(false) }, "a zero Receiver")
	assert.NotPanics(t, func() { future.Case(sub.Recv()).If(false) }, "a nil Subscription")
}
