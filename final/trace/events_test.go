package trace_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"runtime"
	"sync/atomic"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/channel"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/socket"
	"github.com/edo/edo/final/timer"
	"github.com/edo/edo/final/trace"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const plenty = 1 << 20

func start(s future.Scope, name string, body func(co *future.Co)) *final.JoinHandle[struct{}] {
	return final.Spawn(s, trace.Span(name, future.Do(body)))
}

// blockUntil does not await, so in a task it holds the worker.
func blockUntil(t *testing.T, done func() bool) {
	require.Eventually(t, done, runtimetest.Patience, time.Millisecond)
}

// tour makes every kind of event but overflow and refill.
func tour(t *testing.T) *trace.Recorder {
	rec := trace.NewRecorder(plenty)
	rt := runtimetest.New(t, final.Config{Workers: 2, Budget: 4, Trace: rec})
	other := runtimetest.New(t, final.Config{Workers: 1, ThreadName: "other", Trace: rec})
	waiting := func(name string) func() bool {
		return func() bool {
			var f file
			return json.Unmarshal(export(t, rec), &f) == nil && len(f.find("poll", f.task(t, name))) > 1
		}
	}
	listener, err := socket.Listen(rt, "tcp", "127.0.0.1:0")
	require.NoError(t, err)

	runtimetest.Run(t, rt, func(co *future.Co) {
		// The second spawn moves the first to the ring, and this worker gets to neither.
		stolen, rescued := start(co, "stolen", func(*future.Co) {}), start(co, "rescued", func(*future.Co) {})
		blockUntil(t, func() bool { return stolen.Done() && rescued.Done() })

		future.Await(co, start(co, "sleeper", func(co *future.Co) {
			future.Await(co, trace.Span("nap", timer.Sleep(20*time.Millisecond), slog.Int("ms", 20)))
		}))
		future.Await(co, start(co, "greedy", func(co *future.Co) {
			for range 6 {
				future.Await(co, timer.Sleep(0))
			}
		}))

		acceptor := start(co, "acceptor", func(co *future.Co) { future.Await(co, listener.Accept()).Drop() })
		future.Await(co, final.SpawnBlocking(co, func() error {
			blockUntil(t, waiting("acceptor"))
			conn, err := net.Dial("tcp", listener.Addr().String())
			require.NoError(t, err)
			return conn.Close()
		}))
		future.Await(co, acceptor)

		tx, rx := channel.Bounded[int](1)
		receiver := start(co, "receiver", func(co *future.Co) { future.Await(co, rx.Recv()) })
		start(other, "sender", func(co *future.Co) {
			blockUntil(t, waiting("receiver"))
			future.Await(co, tx.Send(1))
		}).Drop()
		future.Await(co, receiver)

		future.Await(co, start(co, "panics", func(*future.Co) { panic("on purpose") }))
		doomed := final.Spawn(co, trace.Span("doomed", timer.Sleep(time.Hour), slog.String("note", "<b>\x1b[31m\"quoted\"")))
		doomed.Abort()
		future.Await(co, doomed)
	})
	require.NoError(t, errors.Join(rt.Close(), other.Close()))
	return rec
}

// flood spawns more tasks than a ring holds.
func flood(t *testing.T, events int) *trace.Recorder {
	rec := trace.NewRecorder(events)
	rt := runtimetest.New(t, final.Config{CurrentThread: true, Trace: rec})
	runtimetest.Run(t, rt, func(co *future.Co) {
		var set final.JoinSet[struct{}]
		for range 260 {
			set.Spawn(co, timer.Sleep(0))
		}
		for set.Len() > 0 {
			future.Await(co, set.Next())
		}
	})
	require.NoError(t, rt.Close())
	return rec
}

func TestEventsTellWhatHappened(t *testing.T) {
	rec := tour(t)
	f := replay(t, export(t, rec))
	first := func(cat, name string) event {
		found := f.find(cat, f.task(t, name))
		require.NotEmpty(t, found, "%s has no %s event", name, cat)
		return found[0]
	}
	root := f.find("spawn", 0)[0]
	assert.Equal(t, "runtimetest.Run", root.Args.Name)

	spawn := first("spawn", "stolen")
	assert.Regexp(t, `^trace/events_test.go:\d+$`, spawn.Args.Site)
	assert.Equal(t, root.Args.Task, spawn.Args.By)
	assert.Equal(t, "lifo", first("queue", "rescued").Args.To)
	assert.Equal(t, "global", first("rescue", "rescued").Args.To)
	assert.NotEmpty(t, append(f.find("steal", spawn.Args.Task), f.find("rescue", spawn.Args.Task)...))

	assert.Equal(t, first("timer", "sleeper").TID, first("wake", "sleeper").TID)
	assert.Equal(t, "timer", first("wake", "sleeper").Args.Cause)
	assert.Equal(t, first("readiness", "acceptor").TID, first("wake", "acceptor").TID)
	assert.Equal(t, "readiness", first("wake", "acceptor").Args.Cause)
	assert.Equal(t, "self", first("wake", "greedy").Args.Cause)
	assert.NotEmpty(t, f.find("forced_yield", f.task(t, "greedy")))
	assert.Empty(t, f.find("forced_yield", f.task(t, "sleeper")))

	wake := first("wake", "receiver")
	assert.Equal(t, []any{"task", f.task(t, "sender"), true, 2}, []any{wake.Args.Cause, wake.Args.By, wake.Args.Cross, wake.PID})
	assert.Equal(t, 2, first("spawn", "sender").Args.Runtime)

	for name, waits := range map[string]string{"sleeper": "timer", "acceptor": "read", "receiver": "receive"} {
		assert.Equal(t, []string{waits}, f.find("poll", f.task(t, name))[1].Args.Waits, name)
	}
	assert.Equal(t, "ready", first("done", "sleeper").Args.Outcome)
	assert.Equal(t, "panicked", first("done", "panics").Args.Outcome)
	assert.Equal(t, "canceled", first("done", "doomed").Args.Outcome)
	assert.Equal(t, "<b>\x1b[31m\"quoted\"", first("spawn", "doomed").Args.Attrs["note"])

	nap := f.find("span", f.task(t, "sleeper"))[1]
	assert.Equal(t, []any{"nap", map[string]string{"ms": "20"}}, []any{nap.Name, nap.Args.Attrs})
	assert.Len(t, f.find("done", 0), len(f.find("spawn", 0)))
	countsMatch(t, rec, f)
}

// countsMatch checks the metrics of closed runtimes against their events.
func countsMatch(t *testing.T, rec *trace.Recorder, f file) {
	for i, m := range rec.Metrics() {
		counted := func(worker int) map[string]uint64 {
			n := map[string]uint64{}
			for _, e := range f.TraceEvents {
				if e.PID == i+1 && min(e.TID-1, len(m.Workers)) == worker && e.Ph != "E" {
					n[e.Cat]++
				}
			}
			return n
		}
		for worker, w := range append(m.Workers, trace.WorkerMetrics{Counts: m.Elsewhere}) {
			n := counted(worker)
			assert.Equal(t, trace.WorkerMetrics{Counts: trace.Counts{
				Spawns: n["spawn"], Polls: n["poll"], Wakes: n["wake"], LIFOHits: n["lifo_hit"],
				Overflowed: n["overflow"], Stolen: n["steal"], Parks: n["park"], Timers: n["timer"],
				Readiness: n["readiness"], ForcedYields: n["forced_yield"], Busy: w.Busy,
			}}, w, "runtime %d, worker %d", i, worker)
			assert.Equal(t, w.Polls > 0, w.Busy > 0)
		}
		assert.Zero(t, m.Tasks)
	}
}

func TestAFullRingOverflows(t *testing.T) {
	rec := flood(t, plenty)
	f := replay(t, export(t, rec))
	assert.Len(t, f.find("overflow", 0), 129, "half of the ring, and the task that did not fit")
	assert.NotEmpty(t, f.find("refill", 0))
	assert.Equal(t, "trace_test.flood", f.find("spawn", 0)[1].Args.Name, "JoinSet.Spawn is not the site")
	countsMatch(t, rec, f)
}

func TestAFullRecorderKeepsTheBeginningAndCountsTheRest(t *testing.T) {
	for _, room := range []int{0, 1, 700} {
		rec := flood(t, room)
		f := replay(t, export(t, rec))
		assert.Len(t, f.TraceEvents, room+len(f.find("__metadata", 0)))

		m := rec.Metrics()[0]
		assert.Equal(t, m.DroppedEvents, f.Metadata.Edo.Dropped)
		assert.Greater(t, m.DroppedEvents, 5*260-uint64(room), "each task has five events or more")
		assert.EqualValues(t, 260, m.Workers[0].Spawns)
	}
}

func TestABusyRuntimeReplays(t *testing.T) {
	for name, config := range map[string]final.Config{
		"plain":  {Workers: 4},
		"pinned": {Workers: 2, PinWorkers: true},
		"paused": {CurrentThread: true, PausedClock: true},
	} {
		t.Run(name, func(t *testing.T) {
			if config.PinWorkers && runtime.GOOS != "linux" {
				t.Skip("PinWorkers needs Linux")
			}
			config.Trace, config.OnPanic = trace.NewRecorder(plenty), func(*final.PanicError) {}
			rt := runtimetest.New(t, config)
			tx, rx := channel.Bounded[int](2)
			var sent atomic.Int32
			runtimetest.Run(t, rt, func(co *future.Co) {
				for i := range 400 {
					h := start(co, "busy", func(co *future.Co) {
						future.Await(co, future.Yield())
						future.Await(co, timer.Timeout(time.Millisecond, final.SpawnBlocking(co, func() int { return i })))
						if i%50 == 1 {
							runtime.Goexit()
						}
						future.Await(co, tx.Send(i))
						sent.Add(1)
					})
					if i%7 == 0 {
						h.Abort()
					}
				}
				for range 300 { // the rest are left for Close
					future.Await(co, rx.Recv())
				}
				config.Trace.Metrics()
				require.NoError(t, config.Trace.WriteJSON(io.Discard))
			})
			require.NoError(t, rt.Close())
			final.Spawn(rt, runtimetest.Never())

			f := replay(t, export(t, config.Trace))
			assert.Len(t, f.find("done", 0), len(f.find("spawn", 0)))
			countsMatch(t, config.Trace, f)
		})
	}
}

// shapes lists the keys and the types of their values, for each sort of event.
func shapes(t *testing.T, text []byte, into map[string]bool) {
	var root any
	require.NoError(t, json.Unmarshal(text, &root))
	var walk func(path string, v any)
	walk = func(path string, v any) {
		into[fmt.Sprintf("%s: %T", path, v)] = true
		switch v := v.(type) {
		case []any:
			for _, element := range v {
				walk(path, element)
			}
		case map[string]any:
			if cat, ok := v["cat"]; ok {
				path = fmt.Sprint(cat, " ", v["ph"])
			}
			for key, value := range v {
				walk(path+"."+key, value)
			}
		}
	}
	walk("", root)
}

// The files in testdata are real runs of tour and flood, and must never change.
func TestFormatOneIsKept(t *testing.T) {
	frozen := map[string]bool{}
	for _, name := range []string{"testdata/format-1.json", "testdata/format-1-dropped.json"} {
		text, err := os.ReadFile(name)
		require.NoError(t, err)
		replay(t, text)
		shapes(t, text, frozen)
	}
	today := map[string]bool{}
	shapes(t, export(t, flood(t, plenty)), today)
	missing := func() (lost []string) {
		for shape := range frozen {
			if !today[shape] {
				lost = append(lost, shape)
			}
		}
		return lost
	}
	for try := 0; try < 20 && missing() != nil; try++ { // a run can, by chance, have no steal
		shapes(t, export(t, tour(t)), today)
	}
	assert.Empty(t, missing())
}

func TestWriteJSON(t *testing.T) {
	assert.Empty(t, replay(t, export(t, new(trace.Recorder))).TraceEvents)

	r, w := io.Pipe()
	r.CloseWithError(iotest.ErrTimeout)
	assert.ErrorIs(t, flood(t, plenty).WriteJSON(w), iotest.ErrTimeout)
	assert.Panics(t, func() { trace.NewRecorder(-1) })
}
