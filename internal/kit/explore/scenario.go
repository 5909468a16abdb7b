package explore

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/edo/edo/internal/kit/explore/sched"
)

// A Scenario is one run of a test's function. That function is called again for
// every schedule, so it must create everything that its threads share. It is itself
// a thread, named "test", and ends with a Wait.
type Scenario struct {
	run                *sched.Run
	deadlock, livelock string
	untold             bool // the failure needs no story
}

// Go starts a thread that must return.
func (s *Scenario) Go(name string, body func()) { s.run.Go(name, body) }

// Daemon starts a thread that may stay parked at the end, and so may the threads
// that it starts. A thread that waits for a lock does not count as parked.
func (s *Scenario) Daemon(name string, body func()) { s.run.Go(name, body).Daemon = true }

// MayStayParked makes a daemon of every thread that has been started so far.
func (s *Scenario) MayStayParked() {
	for _, t := range s.run.Threads[1:] {
		t.Daemon = true
	}
}

// Wait returns when every other thread has returned or is a parked daemon.
func (s *Scenario) Wait() {
	me := s.run.Running()
	s.run.Rest(func() bool {
		return !slices.ContainsFunc(s.run.Threads, func(t *sched.Thread) bool {
			finished := t == me || t.Done() || t.Daemon && t.Parked()
			return !finished
		})
	})
}

// Settle returns when every other thread has returned or is blocked. It lets no
// timed wait expire.
func (s *Scenario) Settle() { s.run.Rest(func() bool { return true }) }

// Timeouts returns how many timed waits have expired. A timeout may hide a lost wake-up.
func (s *Scenario) Timeouts() int { return s.run.Timeouts }

// Steps returns how many operations on atomics, locks and parks there have been.
func (s *Scenario) Steps() int { return s.run.Steps }

// Notef adds a line to the story, under the calling thread's name.
func (s *Scenario) Notef(format string, args ...any) {
	if s.run.Story != nil {
		s.run.Note(fmt.Sprintf(format, args...))
	}
}

// Failf fails the schedule. Any thread may call it, and it does not return.
func (s *Scenario) Failf(format string, args ...any) {
	s.run.Fail(sched.Failed, fmt.Sprintf(format, args...))
}

// Rejectf is Failf for a fault that has nothing to do with the order of the
// threads. The report is the message alone, with no story.
func (s *Scenario) Rejectf(format string, args ...any) {
	s.untold = s.untold || s.run.Failure == nil
	s.Failf(format, args...)
}

// Errorf is Failf. With FailNow, it lets s replace t in testify's assertions.
func (s *Scenario) Errorf(format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if _, rest, ok := strings.Cut(message, "\tError:"); ok {
		message = rest // testify's stack trace would be mostly the explorer's own
	}
	s.Failf("%s", strings.TrimSpace(message))
}

// FailNow is Failf with nothing to say.
func (s *Scenario) FailNow() { s.Failf("the scenario called FailNow") }

// OnDeadlock says what it means if, from now on, no thread can move.
func (s *Scenario) OnDeadlock(meaning string) { s.deadlock = meaning }

// OnLivelock says what it means if, from now on, the threads move for ever.
func (s *Scenario) OnLivelock(meaning string) { s.livelock = meaning }

// Show makes the story print an atomic's values with format: for example, a state by
// its name, or a packed word by its parts. Format is never given a nil pointer.
func Show[T any](s *Scenario, atomic interface{ Load() T }, format func(T) string) {
	if story := s.run.Story; story != nil {
		story.SetFormat(reflect.ValueOf(atomic).UnsafePointer(), func(value any) string { return format(value.(T)) })
	}
}
