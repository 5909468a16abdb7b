package scratch_test

import (
	"math"
	"runtime"
	"testing"
	"time"
	"weak"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/projects/scratch"
)

const neverWoke = "a sleep of a few milliseconds never ended"

func TestScratch_03_ASleepIsNeverEarly(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		rt := scratch.New(2)
		for _, d := range []time.Duration{math.MinInt64, -time.Second, 0, 900 * time.Microsecond, 20 * time.Millisecond} {
			for _, restless := range []bool{false, true} {
				began := time.Now()
				sleep := rt.Sleep(d)
				await(start(rt, task(func(cx *future.Context) poll {
					if restless { // a poll does not mean that the time has come
						cx.Waker().Wake()
					}
					return sleep.Poll(cx)
				})), "Sleep("+d.String()+") never ended")
				require.GreaterOrEqual(t, time.Since(began), d, "a sleep was Ready early")
			}
		}
	})
}

func TestScratch_03_ANearerSleepInterruptsTheWait(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for _, workers := range []int{1, 3} {
			rt := scratch.New(workers)
			longest, hour := start(rt, rt.Sleep(math.MaxInt64)), start(rt, rt.Sleep(time.Hour))
			awaitParked()
			await(start(rt, whenParked(func() future.Future[struct{}] { return rt.Sleep(5 * time.Millisecond) })),
				"the runtime was waiting for a sleep of an hour, and a nearer sleep did not interrupt that wait")
			require.Zero(t, len(longest)+len(hour), "a sleep of an hour or more was Ready early")
		}
	})
}

func TestScratch_03_TheLatestWakerIsWoken(t *testing.T) {
	harness.Run(t, func(*testing.T) {
		rt := scratch.New(1)
		for d := 10 * time.Millisecond; ; d *= 2 { // again, if it was due before its second poll
			sleep, latest := rt.Sleep(d), newBell()
			if !pollWith(rt, sleep, newBell()) && !pollWith(rt, sleep, latest) {
				await(latest.rung, "a sleep was polled with one waker and then with another, and the latest waker was never woken")
				return
			}
		}
	})
}

func TestScratch_03_ASleepIsNotAGoroutine(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		limitGoroutines(t, 2, "A goroutine for each sleep works, and time.AfterFunc starts one too. But then Go's timers do the job that you came to learn. Keep the deadlines yourself.", func() {
			rt := scratch.New(2)
			var sleeps []<-chan struct{}
			for i := range 50 {
				// The sleep is made in its first poll, so that it is not due yet.
				first := once(func(*future.Context) {})
				sleeps = append(sleeps, start(rt, future.Then(first, func(struct{}) future.Future[struct{}] {
					return rt.Sleep(time.Duration(5+i*7%30) * time.Millisecond)
				})))
			}
			for _, done := range sleeps {
				await(done, "of 50 sleeps of a few milliseconds, one never ended")
			}
		})
	})
}

func TestScratch_03_ADroppedSleepIsReleased(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		rt := scratch.New(1)
		start(rt, rt.Sleep(time.Minute)) // nearer, so that the others never come first
		var wakers []weak.Pointer[bell]
		for range 20 {
			sleep, waker := rt.Sleep(time.Hour), newBell()
			pollWith(rt, sleep, waker)
			future.Drop(sleep)
			future.Drop(sleep)
			wakers = append(wakers, weak.Make(waker))
		}
		awaitCollected(wakers, 2, "20 sleeps were dropped, and the runtime still holds their wakers")

		const sleeps = 10_000
		before, waker := heapSize(), newBell()
		for range sleeps / 10 {
			inTask(rt, func(cx *future.Context) {
				for range 10 {
					sleep := rt.Sleep(time.Hour)
					sleep.Poll(cx.WithWaker(waker))
					future.Drop(sleep)
				}
			})
		}
		require.Less(t, heapSize()-before, sleeps*12, "10,000 sleeps were dropped, and the runtime still holds memory for them (in bytes)")
		await(start(rt, rt.Sleep(5*time.Millisecond)), neverWoke)
	})
}

func TestScratch_03_SleepsThatAreDroppedTogetherAreReleased(t *testing.T) {
	harness.Run(t, func(*testing.T) {
		rt := scratch.New(1)
		var sleeps []future.Future[struct{}]
		var wakers []weak.Pointer[bell]
		for range 20 {
			sleep, waker := rt.Sleep(time.Hour), newBell()
			pollWith(rt, sleep, waker)
			sleeps, wakers = append(sleeps, sleep), append(wakers, weak.Make(waker))
		}
		for _, sleep := range sleeps {
			future.Drop(sleep)
		}
		clear(sleeps)
		awaitCollected(wakers, 2, "20 sleeps were dropped together, and the runtime still holds their wakers. The collector sees a slice's spare capacity too")
		runtime.KeepAlive(rt)
	})
}

func TestScratch_03_InterruptsNeverBlock(t *testing.T) {
	harness.Run(t, func(*testing.T) {
		rt, done := scratch.New(1), make(chan struct{})
		rt.Spawn(nil, once(func(cx *future.Context) {
			for range 70_000 { // more than a pipe holds
				sleep := rt.Sleep(time.Hour)
				sleep.Poll(cx)
				future.Drop(sleep)
			}
			close(done)
		}))
		await(done, "one poll began and dropped 70,000 sleeps, and never returned. If each writes a byte to a pipe, the pipe is full, and its only reader is this same worker")
	})
}

func heapSize() int {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestScratch_03_ARuntimeWithSleepsRests(t *testing.T) {
	harness.Run(t, func(*testing.T) {
		rt := scratch.New(2)
		await(start(rt, rt.Sleep(20*time.Millisecond)), neverWoke)
		awaitNoTimeLimit()
		start(rt, rt.Sleep(math.MaxInt64))
		awaitQuiet()
	})
}
