package timer_test

import (
	"context"
	"io"
	"math"
	"net/netip"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/futuretest"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/internal/task"
	"github.com/edo/edo/final/socket"
	"github.com/edo/edo/final/timer"
)

const ms = time.Millisecond

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// took returns how long f takes by the runtime's clock.
func took[T any](co *future.Co, f future.Future[T]) time.Duration {
	start := timer.Now(co)
	future.Await(co, f)
	return timer.Now(co).Sub(start)
}

func TestNoSleepEndsEarly(t *testing.T) {
	for _, config := range []final.Config{{}, {DisableIO: true}} {
		runtimetest.EachWith(t, config, func(t *testing.T, rt *final.Runtime) {
			runtimetest.Run(t, rt, func(co *future.Co) {
				for d := time.Nanosecond; d < 5*ms; d = d*3/2 + 10*time.Microsecond {
					start := time.Now()
					future.Await(co, timer.Sleep(d))
					assert.GreaterOrEqual(t, time.Since(start), d)
				}
				deadline := time.Now().Add(1500 * time.Microsecond)
				future.Await(co, timer.SleepUntil(deadline))
				assert.False(t, time.Now().Before(deadline))

				onTheWall := time.Now().Add(1500 * time.Microsecond).Round(0) // no monotonic reading
				future.Await(co, timer.SleepUntil(onTheWall))
				assert.False(t, timer.Now(co).Before(onTheWall))
			})
		})
	}
}

func TestNearSleepIsNotHeldUntilAFarOne(t *testing.T) {
	for _, config := range []final.Config{{}, {DisableIO: true}} {
		runtimetest.EachWith(t, config, func(t *testing.T, rt *final.Runtime) {
			final.Spawn(rt, timer.Sleep(time.Hour))
			runtimetest.Run(t, rt, func(co *future.Co) {
				for range 5 {
					time.Sleep(6 * ms) // another worker, if there is one, parks in the driver
					future.Await(co, timer.Sleep(ms))
				}
			})
		})
	}
}

func TestDelayStartsAtTheFirstPollAndFiresExactlyOnItsDeadline(t *testing.T) {
	sleep := futuretest.New(timer.Sleep(time.Second))
	sleep.Advance(time.Hour)
	_, ready := sleep.Poll()
	require.False(t, ready)
	sleep.Advance(time.Second - 1)
	require.False(t, sleep.Woken())
	sleep.Advance(1)
	require.True(t, sleep.Woken())
	_, ready = sleep.Poll()
	assert.True(t, ready)
}

func TestPausedClockJumpsToEachDeadlineWithoutSpinning(t *testing.T) {
	runtimetest.Run(t, runtimetest.Paused(t), func(co *future.Co) {
		final.Spawn(co, timer.Sleep(1<<36*ms+ms))
		for _, d := range []time.Duration{ms, 64 * ms, 1<<30*ms - 70*ms, 10 * ms, 100 * 365 * 24 * time.Hour} {
			sleep, polls := timer.Sleep(d), 0
			assert.Equal(t, d, took(co, future.Func[struct{}](func(cx *future.Context) future.Poll[struct{}] {
				polls++
				return sleep.Poll(cx)
			})))
			assert.Equal(t, 2, polls)
		}
	})
}

func TestPausedClockWaitsForBlockingJobs(t *testing.T) {
	runtimetest.Run(t, runtimetest.Paused(t), func(co *future.Co) {
		job := func() int { time.Sleep(ms); return 0 }
		for range 20 {
			assert.Zero(t, took(co, timer.TryTimeout(time.Second, final.SpawnBlocking(co, job))))
		}
		final.SpawnBlocking(co, job).Drop()
		assert.Equal(t, time.Hour, took(co, timer.Sleep(time.Hour)))
	})
}

func TestPausedClockWaitsForASocketBehindManyEventsThatWakeNobody(t *testing.T) {
	runtimetest.Run(t, runtimetest.Paused(t), func(co *future.Co) {
		var last *socket.PacketConn
		for range 300 { // each is writable at once: more events than a turn of the driver takes
			var err error
			if last, err = socket.ListenPacket(co, "udp", "127.0.0.1:0"); !assert.NoError(t, err) {
				return
			}
		}
		final.Spawn(co, last.WriteTo([]byte("x"), netip.MustParseAddrPort(last.LocalAddr().String())))
		assert.Zero(t, took(co, timer.TryTimeout(time.Second, last.ReadFrom(make([]byte, 1)))))
	})
}

func TestExtremeDelaysDoNotOverflow(t *testing.T) {
	runtimetest.Each(t, func(t *testing.T, rt *final.Runtime) {
		runtimetest.Run(t, rt, func(co *future.Co) {
			future.Await(co, future.Join(timer.Sleep(math.MinInt64), timer.SleepUntil(time.Time{})))
			rare := timer.NewInterval(math.MaxInt64, timer.Skip)
			future.Await(co, rare.Tick())
			never := future.Select(rare.Tick(), future.Race(timer.Sleep(math.MaxInt64), timer.SleepUntil(time.Now().AddDate(5000, 0, 0))))
			assert.ErrorIs(t, future.Await(co, timer.Timeout(2*ms, never)).Err, context.DeadlineExceeded)
		})
	})
}

func TestWaitingTimerResetIntoThePastWakesItsTask(t *testing.T) {
	runtimetest.Each(t, func(t *testing.T, rt *final.Runtime) {
		runtimetest.Run(t, rt, func(co *future.Co) {
			sleep := timer.Sleep(time.Hour)
			future.Await(co, future.Func[struct{}](func(cx *future.Context) future.Poll[struct{}] {
				p := sleep.Poll(cx)
				time.Sleep(6 * ms)
				sleep.ResetUntil(time.Now().Add(-time.Minute))
				return p
			}))
		})
	})
}

func TestReset(t *testing.T) {
	runtimetest.Run(t, runtimetest.Paused(t), func(co *future.Co) {
		sleep := timer.Sleep(time.Hour)
		sleep.Reset(10 * ms)
		assert.Equal(t, 10*ms, took(co, sleep), "before the first poll")
		sleep.Reset(20 * ms)
		future.Await(co, timer.Timeout(5*ms, future.Borrow(sleep)))
		sleep.Reset(30 * ms)
		assert.Equal(t, 30*ms, took(co, sleep), "while waiting")
		sleep.Reset(20 * ms)
		future.Await(co, timer.Sleep(5*ms))
		assert.Equal(t, 15*ms, took(co, sleep), "after it was ready")
	})
}

func TestTimeoutExpiresThoughItsFutureSpendsTheWholeBudget(t *testing.T) {
	runtimetest.Each(t, func(t *testing.T, rt *final.Runtime) {
		runtimetest.Run(t, rt, func(co *future.Co) {
			unwound := false
			_, err := future.Try(co, timer.Timeout(5*ms, future.Do(func(co *future.Co) {
				defer func() { unwound = true }()
				for {
					future.Await(co, timer.Sleep(0))
				}
			})))
			assert.ErrorIs(t, err, context.DeadlineExceeded)
			assert.True(t, unwound)
		})
	})
}

func TestValueBeatsAnExpiredDeadlineEvenWithNoBudgetLeft(t *testing.T) {
	limited := futuretest.New(timer.Timeout(0, timer.Sleep(0)))
	_, ready := limited.PollBudget(0)
	require.False(t, ready)
	require.True(t, limited.Woken())
	r, ready := limited.Poll()
	assert.True(t, ready)
	assert.NoError(t, r.Err)
}

func TestTimeoutExpiresIfItsFirstPollOutlastsIt(t *testing.T) {
	runtimetest.Run(t, runtimetest.Paused(t), func(co *future.Co) {
		_, err := future.Try(co, timer.Timeout(time.Hour, future.Do(func(co *future.Co) {
			task.Of(co).Clock.Advance(2 * time.Hour)
			future.Await(co, future.Yield())
		})))
		assert.ErrorIs(t, err, context.DeadlineExceeded)
	})
}

func TestTryTimeoutHasOneError(t *testing.T) {
	after := func(d time.Duration, err error) future.Future[future.Result[int]] {
		return future.Map(timer.Sleep(d), func(struct{}) future.Result[int] { return future.Result[int]{Value: 7, Err: err} })
	}
	runtimetest.Run(t, runtimetest.Paused(t), func(co *future.Co) {
		assert.Equal(t, future.Result[int]{Value: 7}, future.Await(co, timer.TryTimeout(time.Second, after(ms, nil))))
		assert.Equal(t, future.Result[int]{Value: 7, Err: io.EOF}, future.Await(co, timer.TryTimeout(time.Second, after(ms, io.EOF))))
		assert.Equal(t, context.DeadlineExceeded, future.Await(co, timer.TryTimeout(time.Second, after(time.Hour, nil))).Err)
		future.Await(co, future.Select(timer.TryTimeout(time.Hour, after(time.Hour, nil)), future.Yield()))
		assert.Zero(t, task.Of(co).Clock.Len(), "timers left behind")
	})
}

func TestIntervalAfterMissedTicks(t *testing.T) {
	for _, c := range []struct {
		name   string
		missed timer.Missed
		stall  time.Duration
		want   []int64
	}{
		{"Burst", timer.Burst, 250 * ms, []int64{250, 250, 300, 400}},
		{"Delay", timer.Delay, 250 * ms, []int64{250, 350, 450, 550}},
		{"Skip", timer.Skip, 250 * ms, []int64{250, 300, 400, 500}},
		{"slightly late is not missed", timer.Delay, 105 * ms, []int64{105, 200, 300, 400}},
	} {
		runtimetest.Run(t, runtimetest.Paused(t), func(co *future.Co) {
			interval, start := timer.NewInterval(100*ms, c.missed), timer.Now(co)
			assert.Equal(t, start, future.Await(co, interval.Tick()))
			future.Await(co, timer.Sleep(c.stall))
			var got []int64
			for range 4 {
				future.Await(co, interval.Tick())
				got = append(got, timer.Now(co).Sub(start).Milliseconds())
			}
			assert.Equal(t, c.want, got, c.name)
		})
	}
}

func TestIntervalKeepsADroppedTickAndResets(t *testing.T) {
	runtimetest.Run(t, runtimetest.Paused(t), func(co *future.Co) {
		interval := timer.NewInterval(100*ms, timer.Burst)
		future.Await(co, interval.Tick())
		require.Error(t, future.Await(co, timer.Timeout(30*ms, interval.Tick())).Err)
		assert.Zero(t, task.Of(co).Clock.Len())
		assert.Equal(t, 70*ms, took(co, interval.Tick()))

		future.Await(co, timer.Sleep(30*ms))
		interval.Reset()
		assert.Equal(t, 100*ms, took(co, interval.Tick()))
	})
	assert.Panics(t, func() { timer.NewInterval(0, timer.Burst) })
	assert.Panics(t, func() { timer.NewInterval(ms, timer.Skip+1) })
}
