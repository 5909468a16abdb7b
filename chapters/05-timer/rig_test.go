package timer

import (
	"testing"
	"time"

	future "github.com/edo/edo/chapters/01-future"
	waker "github.com/edo/edo/chapters/03-waker"
	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/probe"
)

const (
	ms = time.Millisecond
	us = time.Microsecond
)

// A strictStore is the model, and reports a call that Store forbids.
type strictStore struct {
	model
	now    Tick
	fail   func(format string, args ...any)
	onCall func(method string)
}

// narrate puts the calls from here on into the scenario's story.
func (s *strictStore) narrate(scenario *explore.Scenario) {
	s.onCall = func(method string) { scenario.Notef("store.%s", method) }
}

func (s *strictStore) Insert(e *Entry) {
	s.onCall("Insert")
	if e.when <= s.now {
		s.fail("A timer due at %d was put in a store that has been advanced to %d.\nA store takes only timers that are still to come.", e.when, s.now)
	}
	if s.holds(e) {
		s.fail("One timer was put in the store twice.")
	}
	s.model.Insert(e)
}

func (s *strictStore) Remove(e *Entry) {
	s.onCall("Remove")
	if !s.holds(e) {
		s.fail("Remove was called for a timer that is not in the store.\nA heap would use its old index, and take out another timer.")
	}
	s.model.Remove(e)
}

func (s *strictStore) Next() (Tick, bool) {
	s.onCall("Next")
	return s.model.Next()
}

func (s *strictStore) Advance(now Tick) []*Entry {
	s.onCall("Advance")
	s.now = now
	return s.model.Advance(now)
}

// A fakeParker sleeps on the virtual clock, and remembers what it was asked.
type fakeParker struct {
	t        *testing.T
	parks    []time.Duration
	unparks  int
	unparked bool
	onPark   func() // if set, it runs instead of the sleep
}

func (p *fakeParker) Park(timeout time.Duration) {
	p.parks = append(p.parks, timeout)
	switch {
	case len(p.parks) > 1000:
		p.t.Fatalf("The driver has parked a thousand times, the last for %v. That is a busy loop:\nit wakes before the tick has begun, finds nothing due, and parks again.", timeout)
	case p.onPark != nil:
		p.onPark()
	case p.unparked:
		p.unparked = false
	case timeout == waker.Forever:
		p.t.Fatal("The thread parked with no time limit, and nobody is left to wake it.\nEither no timer is in the store, or the driver ignored it.")
	default:
		time.Sleep(timeout)
	}
}

func (p *fakeParker) Unpark() {
	p.unparks++
	p.unparked = true
}

// A rig is a driver on a fake parker and a strict store, for one thread under
// harness.RunVirtual. It checks that the store is used only under the lock.
type rig struct {
	*Driver
	t      *testing.T
	parker *fakeParker
	timers *strictStore
}

func newRig(t *testing.T) *rig {
	r := &rig{t: t, parker: &fakeParker{t: t}, timers: &strictStore{fail: t.Fatalf}}
	r.Driver = NewDriver(r.parker, r.timers)
	r.timers.onCall = func(method string) {
		if !r.locked() {
			t.Fatalf("The store's %s was called without the driver's lock. A store is for one thread at a time.", method)
		}
	}
	return r
}

func (r *rig) locked() bool {
	free := r.mu.TryLock()
	if free {
		r.mu.Unlock()
	}
	return !free
}

func (r *rig) mustBeUnlocked(complaint string) {
	r.t.Helper()
	if r.locked() {
		r.t.Fatal(complaint)
	}
}

// pass lets d go by, and has the driver fire what is due.
func (r *rig) pass(d time.Duration) {
	time.Sleep(d)
	r.Park(0)
}

func (r *rig) elapsed() time.Duration { return time.Since(r.start) }

func (r *rig) waiting() []int64 { return ticksOf(r.timers.entries) }

// plant puts a timer in d's store, as register would, and returns it.
func plant(d *Driver, when Tick) *Entry {
	e := &Entry{when: when, stored: true}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.store.Insert(e)
	return e
}

// finish is a one-task executor: it polls f, and parks on r until f is woken.
func finish[T any](r *rig, name string, f future.Future[T]) T {
	r.t.Helper()
	for range 100 {
		cx, w := probe.NewContext()
		if v, ready := f.Poll(cx).Get(); ready {
			return v
		}
		for w.Wakes() == 0 {
			r.Park(waker.Forever)
		}
	}
	r.t.Fatalf("%s is still Pending after a hundred polls. It keeps being woken, and gets no nearer to Ready.", name)
	panic("unreachable")
}

// race tries every order in which the scenario's threads can move, with up to
// two preemptions. Under harness.RunVirtual the clock stands still meanwhile,
// so a scenario moves d.start back to let time pass.
func race(t *testing.T, step string, scenario func(s *explore.Scenario, d *Driver, timers *strictStore)) {
	t.Helper()
	explore.Explorable(t, step)
	explore.Check(t, explore.Options{Preemptions: 2}, func(s *explore.Scenario) {
		timers := &strictStore{fail: s.Failf, onCall: func(string) {}}
		scenario(s, NewDriver(waker.NewCondParker(), timers), timers)
	})
}

// A hook is a waker that runs a function.
type hook struct{ onWake func() }

func (h *hook) Wake() { h.onWake() }

func onAlarm(e *Entry, f func()) { e.alarm.Poll(future.NewContext(&hook{f})) }

func newContext() *future.Context { return future.NewContext(future.NoWaker{}) }

func isReady[T any](p future.Poll[T]) bool {
	_, ready := p.Get()
	return ready
}
