package budget

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	waker "github.com/edo/edo/chapters/03-waker"
	timer "github.com/edo/edo/chapters/05-timer"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/probe"
)

// spender returns a future that takes the given number of units in each poll,
// and is Pending.
func spender(t *testing.T, units int) *probe.Script[int] {
	inner := idle(t, "The inner future", 7)
	inner.OnPoll = func(cx *future.Context) {
		for range units {
			spend(cx)
		}
	}
	return inner
}

// timeoutOf returns a timeout around inner, and the sleep that is its limit.
func timeoutOf(t *testing.T, inner future.Future[int], expired bool) (*TimeoutFuture[int], *probe.Script[struct{}]) {
	sleep := idle(t, "The limit", struct{}{})
	if expired {
		sleep.Finish()
	}
	return &TimeoutFuture[int]{inner: inner, limit: Charge(sleep)}, sleep
}

var timedOut = future.Ready(future.Result[int]{Err: context.DeadlineExceeded})

func TestStep7_06_AValueWinsAndTheLimitIsDropped(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		f, sleep := timeoutOf(t, probe.NewScript(t, "The inner future", 0, 7), true)
		cx, _, _ := withBudget(PerPoll)
		require.Equal(t, future.Ready(future.Result[int]{Value: 7}), f.Poll(cx), "The inner future goes first, so a value that is there wins even if the time is up.")
		require.True(t, sleep.Drops() > 0, "The inner future won and the limit was not dropped. Its timer would stay in the wheel.")
	})
}

func TestStep7_06_TheLimitWinsAndTheInnerFutureIsDropped(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		harness.IfStuck("This Context has no budget. exhausted handles that case.")
		inner := idle(t, "The inner future", 7)
		f, sleep := timeoutOf(t, inner, false)
		cx, w := probe.NewContext()
		require.False(t, isReady(f.Poll(cx)), "Both children are Pending, and the timeout must be too.")
		require.Equal(t, []int{1, 1}, []int{inner.Polls(), sleep.Polls()}, "The inner future and the limit must each be polled once.")
		require.Zero(t, inner.Drops()+sleep.Drops(), "A child was dropped while the race was still undecided.")
		require.Zero(t, w.Wakes(), "The timeout woke its own task. Waking is the children's job.")

		sleep.Finish()
		require.Equal(t, timedOut, f.Poll(cx), "The limit has expired, so the result is context.DeadlineExceeded.")
		require.True(t, inner.Drops() > 0, "The limit won and the inner future was not dropped. It would keep whatever it holds.")
	})
}

func TestStep7_06_ItEndsALoopThatNeverWaits(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		timers := timer.NewDriver(waker.NewCondParker(), new(timer.Wheel))
		greedy := future.Func[int](func(cx *future.Context) future.Poll[int] {
			for isReady(Charge(lucky()).Poll(cx)) {
			}
			return future.Pending[int]()
		})
		task := Budgeted(Timeout(timers, 10*time.Millisecond, greedy))
		for elapsed := range 1000 {
			if answer := task.Poll(unlimited()); isReady(answer) {
				require.Equal(t, timedOut, answer, "The loop never ends, so the result is context.DeadlineExceeded.")
				require.Equal(t, 10, elapsed, "A timeout of 10 ms must fire after that many milliseconds.")
				return
			}
			time.Sleep(time.Millisecond)
			timers.Park(0)
		}
		t.Fatal("A timeout of 10 ms around an endless loop has not fired after a second.\nIn every poll the loop spent the whole budget, and the limit was refused.")
	})
}

func TestStep7_06_TheSpareUnitIsTheLimitsOwn(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for _, expired := range []bool{false, true} {
			f, sleep := timeoutOf(t, spender(t, 1), expired)
			cx, left, w := withBudget(1)
			answer := f.Poll(cx)
			require.Equal(t, expired, isReady(answer), "The inner future took the last unit. The timeout must still answer as its limit does.")
			require.Zero(t, *left, "The spare unit ended up in the task's budget, which was empty. Give the limit a counter of its own.")
			require.True(t, sleep.Waker() == future.Waker(w), "The limit must be polled with the task's waker.")
		}
	})
}

func TestStep7_06_TheLastUnitIsTheInnerFutures(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		f, _ := timeoutOf(t, Charge(probe.NewScript(t, "The inner future", 0, 7)), true)
		cx, _, _ := withBudget(1)
		require.Equal(t, future.Ready(future.Result[int]{Value: 7}), f.Poll(cx), "The time was up, the value was there, and one unit was left. The value must win.\nDid the limit take that unit first?")
	})
}

func TestStep7_06_OtherwiseTheLimitPaysItsWay(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		f, _ := timeoutOf(t, spender(t, 2), true)
		cx, left, _ := withBudget(5)
		require.Equal(t, timedOut, f.Poll(cx), "The limit has expired, and there are units left to pay for it.")
		require.Equal(t, 2, *left, "Of 5 units the inner future took 2. The limit must pay for itself from the rest.")

		f, _ = timeoutOf(t, spender(t, 1), true)
		cx, _, w := withBudget(0)
		require.False(t, isReady(f.Poll(cx)), "The budget was empty before this poll, and the limit was helped anyway.\nThe inner future timed out without being tried, and a loop of such timeouts would never let other tasks run.")
		require.True(t, w.Wakes() > 0, "The timeout returned Pending and nobody holds its waker.")
	})
}
