package bridge_test

import (
	"context"
	"os"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/bridge"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/futuretest"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/internal/runtimetest/processtest"
)

func TestMain(m *testing.M) { processtest.Main(m, map[string]func(){"signalled": awaitOwnSignal}) }

func inTask(t *testing.T, body func(t *testing.T, co *future.Co)) {
	runtimetest.EachWith(t, final.Config{Workers: 2}, func(t *testing.T, rt *final.Runtime) {
		runtimetest.Run(t, rt, func(co *future.Co) { body(t, co) })
	})
}

// running runs test on each flavour, with a BlockOn in progress.
func running(t *testing.T, test func(t *testing.T, rt *final.Runtime)) {
	runtimetest.Each(t, func(t *testing.T, rt *final.Runtime) {
		go final.BlockOn(rt, runtimetest.Never()) //nolint:errcheck // it ends when the runtime closes
		test(t, rt)
	})
}

// waiting returns f after a poll that must be Pending.
func waiting[T any](t *testing.T, f future.Future[T]) *futuretest.Task[T] {
	t.Helper()
	task := futuretest.New(f)
	_, ready := task.Poll()
	require.False(t, ready)
	return task
}

func woken[T any](t *testing.T, task *futuretest.Task[T]) T {
	t.Helper()
	require.Eventually(t, task.Woken, runtimetest.Patience, time.Millisecond)
	v, ready := task.Poll()
	require.True(t, ready)
	return v
}

func TestValueThatArrivesAsTheReceiveIsDroppedIsKept(t *testing.T) {
	c := make(chan int)
	r := bridge.NewReceiver(c)
	task := waiting(t, r.Recv())
	c <- 1
	task.Drop()
	got, _ := futuretest.New(r.Recv()).Poll()
	assert.Equal(t, future.Result[int]{Value: 1}, got)

	waiting(t, r.Recv()).Drop()
	select {
	case c <- 2:
		t.Error("a dropped receive is still receiving")
	default:
	}

	task = waiting(t, r.Recv())
	close(c)
	assert.ErrorIs(t, woken(t, task).Err, bridge.ErrClosed)
}

func TestDroppedSendSaysWhetherItWasSent(t *testing.T) {
	c := make(chan int)
	send := bridge.Send(c, 1)
	waiting(t, send).Drop()
	assert.False(t, send.Sent())

	send = bridge.Send(c, 2)
	task := waiting(t, send)
	assert.Equal(t, 2, <-c)
	task.Drop()
	assert.True(t, send.Sent())

	close(c)
	err, _ := futuretest.New(bridge.Send(c, 3)).Poll()
	assert.ErrorIs(t, err, bridge.ErrClosed)
}

func TestEveryValueCrossesOnceThoughBothEndsKeepGivingUp(t *testing.T) {
	const values = 500
	giveUp := func() future.Future[struct{}] { // once the goroutines have had a chance
		return future.Map(future.Yield(), func(none struct{}) struct{} { runtime.Gosched(); return none })
	}
	inTask(t, func(t *testing.T, co *future.Co) {
		in, out := make(chan int), make(chan int)
		go func() {
			defer close(out)
			for v := range in {
				out <- v
			}
		}()
		final.Spawn(co, future.Do(func(co *future.Co) {
			defer close(in)
			for v := 0; v < values; {
				send := bridge.Send(in, v)
				if future.Await(co, future.Select(send, giveUp())); send.Sent() {
					v++
				}
			}
		}))
		r := bridge.NewReceiver(out)
		for want := 0; want < values; {
			if got := future.Await(co, future.Select(r.Recv(), giveUp())); got.IsLeft {
				require.Equal(t, future.Result[int]{Value: want}, got.Left)
				want++
			}
		}
		assert.ErrorIs(t, future.Await(co, r.Recv()).Err, bridge.ErrClosed)
	})
}

func TestOnlyTheLatestWakerIsWoken(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	done, recv := bridge.Done(ctx), bridge.NewReceiver(ctx.Done()).Recv()
	oldDone, oldRecv, dropped := waiting(t, done), waiting(t, recv), waiting(t, bridge.Done(ctx))
	newDone, newRecv := waiting(t, done), waiting(t, recv)
	dropped.Drop()
	cancel()
	assert.Equal(t, context.Canceled, woken(t, newDone))
	assert.Equal(t, bridge.ErrClosed, woken(t, newRecv).Err)
	assert.False(t, oldDone.Woken() || oldRecv.Woken() || dropped.Woken())
}

func TestReadyChannelsAndContextsSpendTheBudget(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, done := futuretest.New(bridge.Done(ctx)).PollBudget(0)
	_, received := futuretest.New(bridge.NewReceiver(ctx.Done()).Recv()).PollBudget(0)
	_, sent := futuretest.New(bridge.Send(make(chan int, 1), 1)).PollBudget(0)
	assert.False(t, done || received || sent)
}

func TestWaitGivesWhatAwaitWould(t *testing.T) {
	running(t, func(t *testing.T, rt *final.Runtime) {
		c := make(chan int, 1)
		h := final.Spawn(rt, bridge.NewReceiver(c).Recv())
		brief, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		_, err := bridge.Wait(brief, h)
		assert.ErrorIs(t, err, context.DeadlineExceeded)
		runtimetest.Run(t, rt, func(*future.Co) {
			_, err := bridge.Wait(t.Context(), h)
			assert.ErrorIs(t, err, final.ErrNested)
		})
		c <- 7
		got, err := bridge.Wait(t.Context(), h)
		assert.NoError(t, err)
		assert.Equal(t, 7, got.Value)

		_, err = bridge.Wait(t.Context(), final.Spawn(rt, future.Do(func(*future.Co) { panic(os.ErrInvalid) })))
		assert.ErrorIs(t, err, os.ErrInvalid)

		never := final.Spawn(rt, runtimetest.Never())
		go rt.Close()
		_, err = bridge.Wait(t.Context(), never)
		assert.ErrorIs(t, err, final.ErrCanceled)
	})
}
