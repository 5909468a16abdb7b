package harness

import (
	"fmt"
	"os"
	"runtime"
	"runtime/metrics"
	"time"

	"github.com/edo/edo/internal/kit/demo"
	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/wine"
)

const (
	tick      = 20 * time.Millisecond
	maxMemory = 1 << 30
	maxDump   = 1 << 20
	// earlyMemory is when the watchdog notes who is using memory. Near maxMemory it may
	// get no turn: Go cannot interrupt a huge copy, nor dump a million goroutines quickly.
	earlyMemory = maxMemory / 8
)

// An alarm is the watchdog's reason for ending the child.
type alarm struct {
	Kind  alarmKind
	Dumps []string // of every goroutine, at several moments
}

type alarmKind string

const (
	spinning alarmKind = "spinning"
	waiting  alarmKind = "waiting"
	growing  alarmKind = "growing"
	tooWide  alarmKind = "too wide"
)

func hangLimit() (time.Duration, error) {
	text := os.Getenv(HangLimitEnv)
	if text == "" {
		if wine.Running() {
			// There each system call waits for Wine's server, which may be waiting for a core.
			return 3 * DefaultHangLimit, nil
		}
		return DefaultHangLimit, nil
	}
	limit, err := time.ParseDuration(text)
	if err != nil || limit <= 0 {
		return 0, fmt.Errorf("%s=%s is not a length of time, such as 30s", HangLimitEnv, text)
	}
	return limit, nil
}

// A watchdog never reads the wall clock. It counts the CPU time that a body uses,
// and each tick at which none of the body's goroutines could run. Time spent waiting
// for a core is not counted, so a busy machine fails no test.
//
// It does not allocate until a limit is reached, because a body may be counting
// allocations.
type watchdog struct {
	limit   time.Duration
	samples []metrics.Sample
	ticker  *time.Ticker
}

func newWatchdog(limit time.Duration) *watchdog {
	w := &watchdog{limit: limit, ticker: time.NewTicker(tick), samples: []metrics.Sample{
		{Name: "/sched/goroutines/running:goroutines"},
		{Name: "/sched/goroutines/runnable:goroutines"},
		{Name: "/memory/classes/heap/objects:bytes"},
		{Name: "/memory/classes/heap/stacks:bytes"},
	}}
	w.look() // the first look allocates
	return w
}

func (w *watchdog) look() (idle bool, memory uint64) {
	metrics.Read(w.samples)
	value := func(i int) uint64 { return w.samples[i].Value.Uint64() }
	return value(0)+value(1) <= 1, value(2) + value(3)
}

var heartbeat = []byte("\n")

func (w *watchdog) watch() {
	var waited time.Duration
	var noted bool
	start, explored := demo.CPUTime(), explore.Progress()
	// Each schedule starts the count again, so exploring has a limit of its own.
	exploreUntil := start + max(w.limit, DefaultHangLimit)*5/2
	for range w.ticker.C {
		_, _ = notes.Write(heartbeat)
		if now := explore.Progress(); now != explored {
			start, explored, waited = demo.CPUTime(), now, 0
			if start > exploreUntil {
				trip(tooWide, nil)
			}
		}
		idle, memory := w.look()
		if idle && !waitsOutside.Load() {
			waited += tick
		}
		if memory > earlyMemory && !noted {
			noted = true
			send(note{Growth: dumps(1)[0]})
		}
		computed := demo.CPUTime() - start
		switch {
		case memory > maxMemory:
			trip(growing, nil)
		case computed+waited < w.limit:
		case computed > w.limit/4:
			trip(spinning, dumps(12))
		default:
			trip(waiting, dumps(12))
		}
	}
}

// trip ends the child.
func trip(kind alarmKind, dumps []string) {
	send(note{Alarm: &alarm{kind, dumps}})
	os.Exit(1)
}

// dumps returns every goroutine's stack, at up to n moments. With several, a loop can
// be distinguished from the calls that it makes.
func dumps(n int) (all []string) {
	buffer := make([]byte, maxDump)
	for range n {
		size := runtime.Stack(buffer, true)
		all = append(all, string(buffer[:size]))
		if size == len(buffer) {
			break // with so many goroutines, each dump is slow
		}
		time.Sleep(time.Millisecond)
	}
	return all
}
