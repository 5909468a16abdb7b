package waker

import (
	"fmt"
	"testing"
	"time"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/explore"
)

// race tries every order in which the scenario's threads can move, with up to
// two preemptions.
func race(t *testing.T, step string, scenario func(s *explore.Scenario)) {
	t.Helper()
	explore.Explorable(t, step)
	explore.Check(t, explore.Options{Preemptions: 2}, scenario)
}

// A mutex is the kit's or the standard one. With the wrong import the tests
// still compile, so that race can explain.
type mutex interface {
	Lock()
	TryLock() bool
	Unlock()
}

// checkLocking checks that call waits its turn for mu, and releases it. The
// explorer never splits plain code, so it would not see a lock that is missing.
func checkLocking(s *explore.Scenario, name string, mu mutex, call func()) {
	mu.Lock()
	checkWaitsFor(s, name, "The fields that mu guards may only be touched with it locked.", mu, call)
}

// checkWaitsFor is checkLocking for a lock that the test has taken, or that it
// will take from inside call. rule says why call has to wait.
func checkWaitsFor(s *explore.Scenario, name, rule string, mu mutex, call func()) {
	s.OnDeadlock(name + " never returns.")
	returned := false
	s.Go("caller", func() {
		call()
		returned = true
	})
	s.Settle()
	if returned {
		s.Rejectf("%s went ahead while another thread held mu.\n%s", name, rule)
	}
	mu.Unlock()
	s.Wait()
	if !mu.TryLock() {
		s.Rejectf("%s returned with mu still locked.\nThe next thread to want it would wait for ever.", name)
	}
	mu.Unlock()
}

func stateName(state uint32) string {
	names := map[uint32]string{idle: "idle", queued: "queued", running: "running", notified: "notified", done: "done"}
	if name, ok := names[state]; ok {
		return name
	}
	return fmt.Sprint(state)
}

func stateOf(t *Task) string { return stateName(t.state.Load()) }

// A recorder is a Scheduler that only remembers what it was given.
type recorder struct {
	tasks      []*Task
	from       *future.Context
	onSchedule func()
}

func (r *recorder) Schedule(t *Task, from *future.Context) {
	r.tasks, r.from = append(r.tasks, t), from
	if r.onSchedule != nil {
		r.onSchedule()
	}
}

// polledByAWake is the poll function of a task that a test only wakes.
func polledByAWake(*future.Context) bool {
	panic("WakeFrom polled the task itself. A wake only asks for a poll: the scheduler decides where and when.")
}

// taskIn returns a task in the given state, and its scheduler.
func taskIn(state uint32) (*Task, *recorder) {
	scheduler := new(recorder)
	task := &Task{scheduler: scheduler, poll: polledByAWake}
	task.state.Store(state)
	return task, scheduler
}

// toldTaskIn is taskIn for a scenario, whose story then names the states.
func toldTaskIn(s *explore.Scenario, state uint32) (*Task, *recorder) {
	scheduler := new(recorder)
	task := &Task{scheduler: scheduler, poll: polledByAWake}
	explore.Show(s, &task.state, stateName)
	task.state.Store(state)
	scheduler.onSchedule = func() { s.Notef("Schedule is called") }
	return task, scheduler
}

// A hook is a waker that counts its wakes, notes where the last one came from,
// and then runs onWake, if that is set.
type hook struct {
	wakes  int
	from   *future.Context
	onWake func()
}

func (h *hook) Wake() { h.WakeFrom(nil) }

func (h *hook) WakeFrom(from *future.Context) {
	h.wakes++
	h.from = from
	if h.onWake != nil {
		h.onWake()
	}
}

// lockingHook returns a waker that needs mu, as one that called back into mu's
// owner would.
func lockingHook(s *explore.Scenario, mu mutex) *hook {
	return &hook{onWake: func() {
		s.OnDeadlock("a waker was called with the lock held.\nA waker may run any code, and this one needs that same lock.")
		s.Notef("the waker runs")
		mu.Lock()
		s.Notef("the waker has the lock")
		mu.Unlock()
	}}
}

// A fakeParker never sleeps. It runs the test's functions instead.
type fakeParker struct {
	onPark   func(timeout time.Duration)
	onUnpark func()
}

func (p fakeParker) Park(timeout time.Duration) { p.onPark(timeout) }

func (p fakeParker) Unpark() {
	if p.onUnpark != nil {
		p.onUnpark()
	}
}

func newContext() *future.Context { return future.NewContext(future.NoWaker{}) }

func isReady[T any](p future.Poll[T]) bool {
	_, ready := p.Get()
	return ready
}
