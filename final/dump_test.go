package final_test

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/dump"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/lock"
	"github.com/edo/edo/final/machine"
	"github.com/edo/edo/final/stream"
	"github.com/edo/edo/final/timer"
	"github.com/edo/edo/final/trace"
)

type nothing = future.Future[struct{}]

// everyKind runs test on both flavours: plain, traced and, where that works, pinned.
func everyKind(t *testing.T, test func(t *testing.T, rt *final.Runtime)) {
	kinds := map[string]final.Config{"plain": {}, "traced": {Trace: trace.NewRecorder(0)}}
	if runtime.GOOS == "linux" {
		kinds["pinned"] = final.Config{PinWorkers: true}
	}
	for name, config := range kinds {
		t.Run(name, func(t *testing.T) { runtimetest.EachWith(t, config, test) })
	}
}

// settle runs rt until no task but its own is active, and then dumps it from outside.
func settle(t *testing.T, rt *final.Runtime) dump.Snapshot {
	runtimetest.Run(t, rt, func(co *future.Co) { until(co, func() bool { return rt.Dump().Active <= 1 }) })
	return rt.Dump()
}

// quoted returns a chain as text, with the code that is at each file and line.
func quoted(t *testing.T, a dump.Await) string {
	var quote func(a dump.Await) dump.Await
	quote = func(a dump.Await) dump.Await {
		if a.File != "" {
			text, err := os.ReadFile(a.File)
			require.NoError(t, err)
			a.Name, a.File = strings.TrimSpace(strings.Split(string(text), "\n")[a.Line-1]), ""
		}
		on := a.On
		a.On = nil
		for _, next := range on {
			a.On = append(a.On, quote(next))
		}
		return a
	}
	return "\n" + quote(a).String()
}

//go:noinline
func nap() nothing {
	return future.Async(func(co *future.Co) struct{} {
		future.Await(co, future.Yield())
		return future.Await(co, timer.Sleep(time.Hour))
	})
}

func limited(co *future.Co, f nothing) {
	future.Await(co, timer.Timeout(time.Hour, f))
}

// A relay is a user's own combinator.
type relay struct {
	nothing
	awaiting func() (string, []any)
}

func (r relay) Awaiting() (string, []any) { return r.awaiting() }
func (r relay) Drop()                     { future.Drop(r.nothing) }

func tangle() nothing {
	var notify lock.Notify
	own, opaque := nap(), nap()
	inner := future.Async(func(co *future.Co) struct{} {
		lent := nap()
		defer future.Drop(lent)
		limited(co, future.Race(
			future.Map(future.Join(nap(), value(struct{}{}), nap()), func([]struct{}) (_ struct{}) { return }),
			trace.Span("lent\n", future.OnDrop(future.Borrow(lent), func() {})),
			notify.Notified(),
			relay{own, func() (string, []any) { return "own", []any{nil, own} }},
			relay{opaque, func() (string, []any) { panic("oops") }},
			future.Func[struct{}](func(*future.Context) (_ future.Poll[struct{}]) { return }),
		))
		return struct{}{}
	})
	return future.Do(func(co *future.Co) {
		future.Await(co, inner)
	})
}

const (
	napChain = `
return future.Await(co, timer.Sleep(time.Hour))
timer.Timer
`
	tangleChain = `
future.Await(co, inner)
limited(co, future.Race(
future.Await(co, timer.Timeout(time.Hour, f))
timer.Timeout
future.Race
- future.Join
  - 2 times: return future.Await(co, timer.Sleep(time.Hour))
    timer.Timer
- trace.Span "lent\n"
  return future.Await(co, timer.Sleep(time.Hour))
  timer.Timer
- lock.Notified
- own
  return future.Await(co, timer.Sleep(time.Hour))
  timer.Timer
- final_test.relay, whose Awaiting panicked: oops
- future.Func[struct{}](func(*future.Context) (_ future.Poll[struct{}]) { return }),
`
)

func TestDumpShowsEachChainOnceWithItsLines(t *testing.T) {
	everyKind(t, func(t *testing.T, rt *final.Runtime) {
		final.Spawn(rt, tangle())
		for range 3 {
			final.Spawn(rt, nap())
		}
		settle(t, rt)
		check := func(d dump.Snapshot) {
			require.Len(t, d.Waiting, 2, "%v", d)
			assert.Equal(t, []int{3, 1, 0}, []int{d.Waiting[0].Count, d.Waiting[1].Count, d.Blocked})
			assert.Equal(t, "final_test.nap", d.Waiting[0].Name)
			assert.Equal(t, napChain, quoted(t, d.Waiting[0]))
			assert.Equal(t, tangleChain, quoted(t, d.Waiting[1]))
		}
		check(rt.Dump()) // on the current-thread flavour, no BlockOn is in progress
		runtimetest.Run(t, rt, func(*future.Co) { check(rt.Dump()) })
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		check(rt.Dump())

		require.NoError(t, rt.Close())
		assert.Zero(t, rt.Dump())
	})
}

func TestDumpPollsNothing(t *testing.T) {
	everyKind(t, func(t *testing.T, rt *final.Runtime) {
		var polls atomic.Int32
		final.Spawn(rt, future.Do(func(co *future.Co) {
			future.Await(co, future.Func[int](func(*future.Context) future.Poll[int] {
				polls.Add(1)
				return future.Pending[int]()
			}))
		}))
		assert.Len(t, settle(t, rt).Waiting, 1)
		assert.EqualValues(t, 1, polls.Load())
	})
}

// Timers fire while their tasks are held. The clock must not jump past those tasks, nor
// may they change places.
func TestDumpsChangeNeitherOrderNorPausedTime(t *testing.T) {
	run := func(dumpers int) (log []string) {
		rt := runtimetest.Paused(t)
		defer keepDumping(rt, dumpers)()
		runtimetest.Run(t, rt, func(co *future.Co) {
			start := timer.Now(co)
			var set final.JoinSet[struct{}]
			for i := range 8 {
				set.Spawn(co, future.Do(func(co *future.Co) {
					for range 300 {
						future.Await(co, timer.Sleep(time.Duration(1+i%3)*time.Second))
						log = append(log, fmt.Sprint(i, timer.Now(co).Sub(start)))
						runtime.Gosched()
					}
				}))
			}
			for set.Len() > 0 {
				future.Await(co, set.Next())
			}
		})
		return log
	}
	assert.Equal(t, run(0), run(2))
}

func keepDumping(rt *final.Runtime, dumpers int) (stop func()) {
	var stopped atomic.Bool
	var running sync.WaitGroup
	for range dumpers {
		running.Go(func() {
			for !stopped.Load() {
				rt.Dump()
			}
		})
	}
	return func() { stopped.Store(true); running.Wait() }
}

func TestDumpsRaceWithPollsAbortsAndShutdown(t *testing.T) {
	everyKind(t, func(t *testing.T, rt *final.Runtime) {
		defer keepDumping(rt, 2)()
		runtimetest.Run(t, rt, func(co *future.Co) {
			for range 30 {
				doomed := final.Spawn(co, tangle())
				final.Spawn(co, tangle())
				assert.Equal(t, 3, future.Await(co, final.Spawn(co, add(1, 2, 1))).Value)
				doomed.Abort()
				assert.ErrorIs(t, future.Await(co, doomed).Err, final.ErrCanceled)
			}
		})
		require.NoError(t, rt.Close())
	})
}

func TestDumpReportsABlockedWorkerEvenDuringShutdown(t *testing.T) {
	t.Parallel() // each dump waits for a second
	for name, want := range map[string]string{"plain": napChain, "pinned": "\nfuture.Async, pinned to a worker that is blocked\n"} {
		if name == "pinned" && runtime.GOOS != "linux" {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			rt := runtimetest.New(t, final.Config{Workers: 1, PinWorkers: name == "pinned"})
			final.Spawn(rt, nap())
			settle(t, rt)
			blocking, release := make(chan int), make(chan int)
			defer close(release)
			block := func() int { blocking <- 0; return <-release }
			final.SpawnBlocking(rt, block)
			final.Spawn(rt, future.Async(func(*future.Co) int { return block() }))
			receive(t, blocking)
			receive(t, blocking)

			d := rt.Dump()
			assert.Equal(t, []int{1, 1, 1}, []int{d.Blocked, d.Active, d.Jobs})
			require.Len(t, d.Waiting, 1)
			assert.Equal(t, want, quoted(t, d.Waiting[0]))

			ended, cancel := context.WithCancel(t.Context())
			cancel()
			require.ErrorIs(t, rt.Shutdown(ended), context.Canceled)
			assert.Contains(t, rt.Dump().String(), "1 worker blocked")
		})
	}
}

func TestDumpFollowsStreamsToTheirLeaves(t *testing.T) {
	rt := runtimetest.Paused(t)
	lines, _ := stream.Pipe(1)
	a, halfClosed := stream.Pipe(1)
	b, _ := stream.Pipe(1)
	require.NoError(t, halfClosed.CloseWrite())
	final.Spawn(rt, future.Select(stream.NewBufferedReader(lines).ReadLine(8), stream.CopyBoth(a, b, 0)))
	assert.Equal(t, `
future.Race
- stream.BufferedReader
  stream.pipeRead
- stream.CopyBoth
  stream.Copy
  stream.pipeRead
`, quoted(t, settle(t, rt).Waiting[0]))
}

// An oldMachine is like those in a twin from before there were dumps.
type oldMachine struct {
	state machine.State
	nothing
}

func TestDumpSaysAtWhichAwaitAnOldMachineIs(t *testing.T) {
	rt := runtimetest.Paused(t)
	final.Spawn(rt, &oldMachine{machine.FirstAwait + 1, runtimetest.Never()})
	assert.Contains(t, settle(t, rt).String(), "final_test.oldMachine, at its await number 2 ")
}

// allocated counts the bytes that fn allocates.
func allocated(fn func()) float64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	fn()
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc - before.TotalAlloc)
}

func TestDumpAndItsTextGrowInProportion(t *testing.T) {
	nest := func(n int, wrap func(nothing) nothing) nothing {
		f := nothing(timer.Sleep(time.Hour))
		for range n {
			f = wrap(f)
		}
		return f
	}
	for shape, spawn := range map[string]func(rt *final.Runtime, n int){
		"different tasks": func(rt *final.Runtime, n int) {
			for i := range n {
				final.Spawn(rt, trace.Span(fmt.Sprint(i), timer.Sleep(time.Hour)))
			}
		},
		"a long chain": func(rt *final.Runtime, n int) {
			final.Spawn(rt, nest(n, func(f nothing) nothing { return future.Do(func(co *future.Co) { future.Await(co, f) }) }))
		},
		"a deep tree": func(rt *final.Runtime, n int) {
			final.Spawn(rt, nest(n, func(f nothing) nothing { return future.Race(f, timer.Sleep(time.Hour)) }))
		},
	} {
		cost := func(n int) float64 {
			rt := runtimetest.Paused(t)
			spawn(rt, n)
			runtimetest.Run(t, rt, func(co *future.Co) { future.Await(co, timer.Sleep(1)) })
			return allocated(func() { assert.GreaterOrEqual(t, strings.Count(rt.Dump().String(), "\n"), n, shape) })
		}
		assert.Less(t, cost(2000)/cost(500), 7.0, shape)
	}
}

func ExampleRuntime_Dump() {
	rt, err := final.New(final.Config{CurrentThread: true, PausedClock: true})
	if err != nil {
		panic(err)
	}
	defer rt.Close()

	var bell lock.Notify
	for range 3 {
		final.Spawn(rt, trace.Span("porter", future.Select(bell.Notified(), timer.Sleep(time.Hour))))
	}
	if _, err := final.BlockOn(rt, timer.Sleep(time.Second)); err != nil {
		panic(err)
	}
	fmt.Print(rt.Dump())
	// Output:
	// 3 tasks waiting, 0 running or queued, 0 blocking jobs
	//
	// 3 tasks:
	//   trace.Span "porter"
	//   future.Race
	//   - lock.Notified
	//   - timer.Timer
}

func TestDumpOfAFutureThatTwoTasksShareOnOneThread(t *testing.T) {
	rt := runtimetest.New(t, final.Config{CurrentThread: true})
	var dumps sync.WaitGroup
	defer dumps.Wait()
	runtimetest.Run(t, rt, func(co *future.Co) {
		var gate lock.Notify
		shared := future.Do(func(co *future.Co) {
			future.Await(co, gate.Notified())
			assert.Contains(t, rt.Dump().String(), "future.Async", "it is running, so the borrower's chain ends there")
			for range 100 {
				dumps.Go(func() { rt.Dump() })
				future.Await(co, future.Yield())
			}
		})
		borrower := final.Spawn(co, future.Borrow(shared))
		defer borrower.Abort()
		future.Await(co, future.Yield())
		future.Await(co, future.Join(shared, future.Do(func(co *future.Co) { gate.NotifyOne(co) })))
	})
}
