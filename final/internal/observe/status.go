package observe

import (
	"maps"
	"slices"
	"time"
)

// A State is what a task is doing.
type State uint8

// The states.
const (
	Running State = iota
	Queued
	Idle
	Ended
)

func (s State) String() string { return [...]string{"running", "queued", "idle", "ended"}[s] }

// Status is a task's history so far.
type Status struct {
	*Label
	Parent uint64
	Job    bool // it belongs to the blocking pool
	State  State
	Waits  Waits    // as its last poll left them
	Spans  []*Label // those that it is in, outermost first

	Polls, Wakes, SelfWakes, ForcedYields uint64
	Busy, Idle, Scheduled, LongestPoll    time.Duration

	Cause   Cause // of the last wake
	WokenBy uint64

	woken  bool // since its last poll began
	forced bool // it then woke itself because it had no budget
}

// spend adds time in the present state.
func (s *Status) spend(d time.Duration) {
	switch s.State {
	case Running:
		s.Busy += d
		s.LongestPoll = max(s.LongestPoll, d)
	case Queued:
		s.Scheduled += d
	case Idle:
		s.Idle += d
	}
}

const (
	longPoll      = 100 * time.Millisecond
	manySelfWakes = 100
	keptBlockers  = 32
)

// Blocks reports whether the task has held a worker for too long, or is holding one.
func (s *Status) Blocks() bool { return !s.Job && s.LongestPoll >= longPoll }

// Spins reports whether the task mostly wakes itself, when it need not.
func (s *Status) Spins() bool { return s.SelfWakes >= manySelfWakes && s.SelfWakes > s.Wakes/2 }

// Lost reports whether the task returned Pending and left no way to wake it.
func (s *Status) Lost() bool { return s.State == Idle && s.Waits == 0 && !s.woken }

// retire forgets r, whose mutex the caller holds. But a task that blocked its
// worker and ended would be gone before anyone could look, so a few are kept.
func (rt *Runtime) retire(r *Record) {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	delete(rt.live, r)
	if r.status.Blocks() {
		rt.blocked = append(rt.blocked[max(len(rt.blocked)-keptBlockers+1, 0):], r.status)
	}
}

// Live returns the number of tasks that have not ended.
func (rt *Runtime) Live() int {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	return len(rt.live)
}

// Statuses yields each live task, and each that retire kept.
func (rt *Runtime) Statuses(yield func(Status) bool) {
	rt.mu.Lock()
	live, blocked := slices.Collect(maps.Keys(rt.live)), slices.Clone(rt.blocked)
	rt.mu.Unlock()
	for _, r := range live {
		if !yield(r.snapshot()) {
			return
		}
	}
	slices.Values(blocked)(yield)
}

func (r *Record) snapshot() Status {
	r.mu.Lock()
	defer r.mu.Unlock()
	s := r.status
	s.Spans = slices.Clone(s.Spans)
	s.spend(r.runtime.recorder.log.now() - r.since)
	return s
}
