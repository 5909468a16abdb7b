package hunts_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	executor "github.com/edo/edo/chapters/02-executor"
	waker "github.com/edo/edo/chapters/03-waker"
	timer "github.com/edo/edo/chapters/05-timer"
	budget "github.com/edo/edo/chapters/07-budget"
	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/sync"
)

const (
	ms = time.Millisecond
	// maxPolls is far more than any of these programs needs in one run.
	maxPolls = 30_000
)

// runVirtual is harness.RunVirtual, but tasks may still be waiting at the end. A
// repair may spawn one that lasts as long as its program.
func runVirtual(t *testing.T, body func(t *testing.T)) {
	t.Helper()
	harness.Run(t, func(t *testing.T) {
		ended := false
		defer func() {
			if ended {
				_ = recover() // synctest's complaint about the coroutines that remain
			}
		}()
		synctest.Test(t, func(t *testing.T) {
			defer func() { ended = true }()
			body(t)
		})
	})
}

// A rig is a runtime with one worker, the test's own goroutine, for the virtual
// clock. It keeps a timeline, which a failure shows.
type rig struct {
	*budget.Runtime
	t     *testing.T
	tasks *waker.Executor
	start time.Time

	mu       sync.Mutex // the pool's threads write to the timeline too
	timeline []string
}

type oneWorker struct{ *waker.Executor }

func (oneWorker) Close() {}

func newRig(t *testing.T) *rig {
	timers := timer.NewDriver(waker.NewCondParker(), new(timer.Heap))
	tasks := waker.NewExecutor(timers)
	rt := &budget.Runtime{Timers: timers, Scheduler: oneWorker{tasks}, Pool: budget.NewPool(4)}
	return &rig{Runtime: rt, t: t, tasks: tasks, start: time.Now()}
}

func (r *rig) now() time.Duration { return time.Since(r.start) }

// at starts a task that runs body at the given time on the rig's clock.
func (r *rig) at(when time.Duration, body func(co *executor.Co)) {
	budget.Spawn(r.Runtime, nil, executor.Async(func(co *executor.Co) struct{} {
		executor.Await(co, r.Timers.SleepUntil(r.start.Add(when)))
		body(co)
		return struct{}{}
	}))
}

// runUntil is the worker, until the given time on the rig's clock.
func (r *rig) runUntil(end time.Duration) {
	r.t.Helper()
	for polls := 0; r.now() < end; {
		if !r.tasks.RunNext() {
			r.Timers.Park(end - r.now())
			continue
		}
		if polls++; polls == maxPolls {
			r.failf("The worker never rests: it has made %d polls. A task that has nothing to do must sleep until it is woken.", polls)
		}
		r.Timers.Park(0)
	}
}

func (r *rig) notef(format string, args ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.timeline = append(r.timeline, fmt.Sprintf("%8v  %s", r.now(), fmt.Sprintf(format, args...)))
}

func (r *rig) failf(format string, args ...any) {
	r.t.Helper()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.t.Fatalf("%s\n\nWhat happened, on the virtual clock:\n%s", fmt.Sprintf(format, args...), strings.Join(r.timeline, "\n"))
}

// explorable is explore.Explorable for the program in a folder.
func explorable(t *testing.T, folder string, names ...string) {
	t.Helper()
	t.Chdir(folder)
	explore.Explorable(t, names...)
	t.Chdir("..")
}
