// Package explore runs concurrent code under every schedule of its atomics,
// locks and parks, up to a bound, and reports the shortest one that fails.
//
//	explore.Check(t, explore.Options{Preemptions: 2}, func(s *explore.Scenario) {
//		parker := NewParker()
//		s.OnDeadlock("the executor sleeps while there is work")
//		s.Go("executor", parker.Park)
//		s.Go("waker", parker.Unpark)
//	})
//
// The code must take its atomics, locks and goroutines from the kit's packages
// atomic and sync. Those packages read one global variable, so nothing else may use
// them while an exploration runs.
package explore

import (
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/edo/edo/internal/kit/explore/sched"
)

// Options set the limits of an exploration.
type Options struct {
	// Preemptions is how often, in one schedule, a thread may lose its turn
	// while it could go on. A switch away from a blocked thread is free.
	Preemptions int
	// MaxSteps is how many operations one schedule may take before it counts as
	// a livelock. Zero means 10,000.
	MaxSteps int
	// MaxSchedules is where the search gives up and fails. Zero means 1,000,000.
	MaxSchedules int
	// Advice ends the report of any failure: for example, where to read more.
	Advice string
}

// A Result is what an exploration found.
type Result struct {
	Schedules int      // how many different ones were tried
	Failure   *Failure // nil if they all passed
}

// A Schedule is the switches between threads that make one run. The scenario's
// own function is thread 0, and the rest are numbered as they are started.
type Schedule []sched.Switch

// A Failure is a schedule that fails, and what happens in it.
type Failure struct {
	sched.Failure
	Schedule    Schedule
	Preemptions int
	Steps       int
	Events      []sched.Event

	advice string
	whole  bool // the story is not shortened
}

// Check explores the scenario, and ends the test with the story of the
// shortest schedule that fails, if any does. What the code prints is set into
// that story. With go test's flag -schedule, it runs only the one schedule.
func Check(t testing.TB, options Options, scenario func(*Scenario)) Result {
	t.Helper()
	t.Setenv("EDO_EXPLORING", t.Name()) // for its refusal to run in a parallel test
	explorations[topLevel(t)]++
	this := rerun{exploration: explorations[topLevel(t)]}
	if chosen.exploration != 0 && chosen.exploration != this.exploration {
		return Result{}
	}
	result, remark, err := check(options, scenario)
	if err != nil {
		t.Fatalf("the explorer needs a temporary file for what the code prints: %v", err)
	}
	fmt.Print(remark)
	switch f := result.Failure; {
	case f == nil:
	case f.whole || f.Events == nil:
		t.Fatal(f)
	default:
		this.schedule = f.Schedule
		t.Fatalf("%s\n\nWhat your code prints appears in this story. To run this schedule alone:\n  %s", f, this.command(t))
	}
	return result
}

// check is Check's work. The remark is for a reader whose code did not fail.
func check(options Options, scenario func(*Scenario)) (result Result, remark string, err error) {
	e := newExplorer(options, scenario)
	defer e.pool.Close()
	if e.prints, err = startCapture(); err != nil {
		return result, "", err
	}
	defer e.prints.stop()
	if chosen.exploration != 0 {
		remark, failure := e.runChosen()
		return Result{1, failure}, remark, nil
	}
	if result = e.searchAll(); result.Failure == nil && e.prints.skip() {
		first, _ := e.tell(nil)
		remark = fmt.Sprintf("The explorer tried %d schedules, and all passed. It shows only what the first one printed:\n%s",
			result.Schedules, table(onlyPrints(first.Story.Events), true))
	}
	return result, remark, nil
}

var progress atomic.Uint64

// Progress counts the schedules that this process has run. While it rises, an
// exploration is long but not stuck. Any goroutine may call it.
func Progress() uint64 { return progress.Load() }
