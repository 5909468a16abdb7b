package final_test

import (
	"context"
	"errors"
	"io"
	"log"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/timer"
)

func TestAbortedSleeperCleansUpOnceThoughItsHandleIsDropped(t *testing.T) {
	runtimetest.Each(t, func(t *testing.T, rt *final.Runtime) {
		var started atomic.Bool
		var held resource
		runtimetest.Run(t, rt, func(co *future.Co) {
			h := final.Spawn(co, future.Do(func(co *future.Co) {
				defer held.Drop()
				started.Store(true)
				future.Await(co, timer.Sleep(time.Hour))
			}))
			until(co, started.Load)
			h.Drop()
			h.Abort()
			h.Abort()
			until(co, h.Done)
			assert.EqualValues(t, 1, held.drops.Load())
		})
		require.NoError(t, rt.Close())
		assert.EqualValues(t, 1, held.drops.Load())
	})
}

func TestTaskAbortedBeforeItsFirstPollNeverRuns(t *testing.T) {
	runtimetest.EachWith(t, oneWorker, func(t *testing.T, rt *final.Runtime) {
		runtimetest.Run(t, rt, func(co *future.Co) {
			var held resource
			h := final.Spawn(co, future.OnDrop(future.Do(func(*future.Co) { t.Error("it ran") }), held.Drop))
			h.Abort()
			_, err := future.Try(co, h)
			assert.ErrorIs(t, err, final.ErrCanceled)
			assert.ErrorIs(t, err, context.Canceled)
			assert.EqualValues(t, 1, held.drops.Load())
		})
	})
}

func TestAbortDuringAPollLosesToAValueButNotToAWait(t *testing.T) {
	runtimetest.EachWith(t, oneWorker, func(t *testing.T, rt *final.Runtime) {
		runtimetest.Run(t, rt, func(co *future.Co) {
			var h *final.JoinHandle[int]
			h = final.Spawn(co, future.Async(func(*future.Co) int { h.Abort(); return 7 }))
			assert.Equal(t, future.Result[int]{Value: 7}, future.Await(co, h))

			h = final.Spawn(co, future.Async(func(co *future.Co) int { h.Abort(); return future.Await(co, add(1, 2, time.Hour)) }))
			assert.ErrorIs(t, future.Await(co, h).Err, final.ErrCanceled)
		})
	})
}

func TestResultIsDroppedOnceUnlessTaken(t *testing.T) {
	runtimetest.Each(t, func(t *testing.T, rt *final.Runtime) {
		var taken, finished resource
		var racing [500]resource
		runtimetest.Run(t, rt, func(co *future.Co) {
			h := final.Spawn(co, value(&taken))
			future.Await(co, h)
			h.Drop()

			h = final.Spawn(co, value(&finished))
			until(co, h.Done)
			h.Drop()
			h.Drop()

			var handles []*final.JoinHandle[*resource]
			for i := range racing {
				handles = append(handles, final.Spawn(rt, value(&racing[i])))
				handles[i].Drop()
			}
			for _, h := range handles {
				until(co, h.Done)
			}
		})
		require.NoError(t, rt.Close())
		assert.Zero(t, taken.drops.Load())
		assert.EqualValues(t, 1, finished.drops.Load())
		for i := range racing {
			require.EqualValues(t, 1, racing[i].drops.Load())
		}
	})
}

func explode() { panic(io.ErrUnexpectedEOF) }

// abortedOnceWaiting runs f as a task, and aborts it after its first poll.
func abortedOnceWaiting(f future.Future[struct{}]) future.Future[struct{}] {
	return future.Do(func(co *future.Co) {
		var polled atomic.Bool
		h := final.Spawn(co, future.Race(f, future.Func[struct{}](func(*future.Context) future.Poll[struct{}] {
			polled.Store(true)
			return future.Pending[struct{}]()
		})))
		until(co, polled.Load)
		h.Abort()
		panic(future.Await(co, h).Err)
	})
}

// places returns futures that each call fail from a different kind of place.
func places(fail func()) map[string]future.Future[struct{}] {
	body := func() future.Future[struct{}] {
		return future.Do(func(co *future.Co) { future.Await(co, future.Yield()); fail() })
	}
	return map[string]future.Future[struct{}]{
		"body":        body(),
		"nested body": future.Do(func(co *future.Co) { future.Await(co, timer.Timeout(time.Hour, body())) }),
		"Poll":        future.Func[struct{}](func(*future.Context) future.Poll[struct{}] { fail(); panic("unreachable") }),
		"Drop":        abortedOnceWaiting(future.OnDrop(runtimetest.Never(), fail)),
		"defer during a drop": abortedOnceWaiting(future.Do(func(co *future.Co) {
			defer fail()
			future.Await(co, runtimetest.Never())
		})),
		"blocking job": future.Do(func(co *future.Co) {
			panic(future.Await(co, final.SpawnBlocking(co, func() int { fail(); return 0 })).Err)
		}),
	}
}

func testFailuresAreContained(t *testing.T, rt *final.Runtime) {
	for want, fail := range map[error]func(){io.ErrUnexpectedEOF: explode, final.ErrGoexit: runtime.Goexit} {
		for place, f := range places(fail) {
			_, err := final.BlockOn(rt, f)
			var p *final.PanicError
			require.ErrorAs(t, err, &p, place)
			assert.ErrorIs(t, err, want, place)
			if errors.Is(want, io.ErrUnexpectedEOF) {
				assert.Contains(t, err.Error(), "final_test.explode", "the stack of a panic in a %s", place)
			}
			sum, err := final.BlockOn(rt, add(1, 2, 0))
			require.NoError(t, err)
			require.Equal(t, 3, sum)
		}
	}
}

func TestPanicAndGoexitEndOnlyTheirTask(t *testing.T) {
	runtimetest.EachWith(t, final.Config{Workers: 1, MaxBlockingThreads: 1}, testFailuresAreContained)
}

func TestPanicDropsWhatTheTaskHeld(t *testing.T) {
	runtimetest.Each(t, func(t *testing.T, rt *final.Runtime) {
		var sibling resource
		_, err := final.BlockOn(rt, future.Join(future.OnDrop(runtimetest.Never(), sibling.Drop), places(explode)["body"]))
		assert.ErrorIs(t, err, io.ErrUnexpectedEOF)
		assert.EqualValues(t, 1, sibling.drops.Load())
	})
}

func TestUnjoinedPanicIsReportedOnce(t *testing.T) {
	reports := make(chan *final.PanicError, 10)
	config := final.Config{OnPanic: func(p *final.PanicError) { reports <- p }}
	runtimetest.EachWith(t, config, func(t *testing.T, rt *final.Runtime) {
		spawn := func(co *future.Co, why string) *final.JoinHandle[struct{}] {
			return final.Spawn(co, future.Do(func(*future.Co) { panic(why) }))
		}
		var kept *final.JoinHandle[struct{}]
		runtimetest.Run(t, rt, func(co *future.Co) {
			expect := func(why string) {
				until(co, func() bool { runtime.GC(); return len(reports) > 0 })
				assert.Equal(t, why, (<-reports).Value)
			}
			require.Error(t, future.Await(co, spawn(co, "joined")).Err)
			kept = spawn(co, "kept")
			until(co, kept.Done)

			spawn(co, "detached").Drop()
			expect("detached")

			h := spawn(co, "dropped afterwards")
			until(co, h.Done)
			h.Drop()
			expect("dropped afterwards")

			spawn(co, "forgotten")
			expect("forgotten")
		})
		require.Empty(t, reports)
		require.NoError(t, rt.Close())
		kept.Drop()
		require.Len(t, reports, 1)
		assert.Equal(t, "kept", (<-reports).Value)
	})
}

func TestUnjoinedPanicIsLoggedByDefault(t *testing.T) {
	var logged strings.Builder
	defer log.SetOutput(log.Writer())
	log.SetOutput(&logged)

	rt, err := final.New(final.Config{})
	require.NoError(t, err)
	h := final.Spawn(rt, places(explode)["body"])
	eventually(t, h.Done, "the task ends")
	require.NoError(t, rt.Close())
	h.Drop()
	assert.Contains(t, logged.String(), "final_test.explode")
}

func TestWaitingForARuntimeInsideOneIsAnError(t *testing.T) {
	runtimetest.Each(t, func(t *testing.T, rt *final.Runtime) {
		var check func(depth int)
		check = func(depth int) {
			if depth > 0 {
				check(depth - 1)
				return
			}
			var held resource
			_, err := final.BlockOn(rt, future.OnDrop(value(1), held.Drop))
			assert.ErrorIs(t, err, final.ErrNested)
			assert.EqualValues(t, 1, held.drops.Load())
			assert.ErrorIs(t, rt.Close(), final.ErrNested)
		}
		runtimetest.Run(t, rt, func(co *future.Co) {
			check(0)
			check(1000)
			future.Await(co, final.Spawn(co, future.Func[int](func(*future.Context) future.Poll[int] {
				check(0)
				return future.Ready(0)
			})))
			future.Await(co, timer.Timeout(0, future.Do(func(co *future.Co) {
				defer check(0)
				future.Await(co, runtimetest.Never())
			})))
			future.Await(co, final.SpawnBlocking(co, func() int {
				assert.ErrorIs(t, rt.Close(), final.ErrNested)
				sum, err := final.BlockOn(rt, add(1, 2, 0)) // a job may block
				assert.NoError(t, err)
				assert.Equal(t, 3, sum)
				return 0
			}))
		})
	})
}

func TestCallerMayHaveLockedItsThread(t *testing.T) {
	runtimetest.Each(t, func(t *testing.T, rt *final.Runtime) {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		var held resource
		lent := future.Do(func(co *future.Co) { defer held.Drop(); future.Await(co, runtimetest.Never()) })
		_, err := final.BlockOn(rt, timer.Timeout(time.Millisecond, future.Borrow(lent)))
		require.NoError(t, err)
		future.Drop(lent)
		assert.EqualValues(t, 1, held.drops.Load())
		assert.NoError(t, rt.Close())
	})
}

func TestSpareCoroutinesEndOnAWorkerThatAPollLeftLocked(t *testing.T) {
	rt := runtimetest.New(t, oneWorker)
	runtimetest.Run(t, rt, func(*future.Co) {})
	_, err := final.BlockOn(rt, future.Func[int](func(*future.Context) future.Poll[int] {
		runtime.LockOSThread()
		return future.Ready(0)
	}))
	require.NoError(t, err)
	assert.NoError(t, rt.Close())
}

func TestAwaitingAHandleTwiceFailsClearly(t *testing.T) {
	_, err := final.BlockOn(runtimetest.New(t, oneWorker), future.Do(func(co *future.Co) {
		h := final.Spawn(co, value(1))
		future.Await(co, h)
		future.Await(co, h)
	}))
	assert.ErrorContains(t, err, "JoinHandle polled after it was ready")
}

func TestSpawningAnAsyncTwiceFailsClearly(t *testing.T) {
	runtimetest.Run(t, runtimetest.New(t, final.Config{CurrentThread: true, DisableLIFOSlot: true}), func(co *future.Co) {
		f := future.Async(func(*future.Co) int { return 1 })
		first, second := final.Spawn(co, f), final.Spawn(co, f)
		assert.Equal(t, future.Ok(1), future.Await(co, first))
		assert.ErrorContains(t, future.Await(co, second).Err, "Async polled after it was ready")
	})
}
