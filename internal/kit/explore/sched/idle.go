package sched

import (
	"math"
	"time"
)

// What happens when no thread can move: first a thread in Rest goes on. If there is
// none, time passes.

type resting struct {
	until func() bool
	open  bool
}

func (g *resting) Open() bool         { return g.open }
func (g *resting) Why(*Thread) string { return "" }

// Rest blocks the caller until no other thread can move and the function `until`
// returns true.
func (r *Run) Rest(until func() bool) { r.Block(&resting{until: until}) }

func (r *Run) rest() bool {
	for _, t := range r.Threads {
		if barrier, ok := t.barrier.(*resting); ok && barrier.until() {
			barrier.open = true
			return true
		}
	}
	return false
}

type alarm struct {
	at   time.Duration
	ring func() bool
}

// SetAlarm calls ring after d of the run's own time, if the caller is still in
// its next Block. Ring reports whether the thread was still waiting.
func (r *Run) SetAlarm(d time.Duration, ring func() bool) {
	r.running.alarm = &alarm{r.now + min(d, math.MaxInt64-r.now), ring}
}

// expire rings the earliest alarm, and reports whether there was one.
func (r *Run) expire() bool {
	var first *Thread
	for _, t := range r.Threads {
		if t.alarm != nil && (first == nil || t.alarm.at < first.alarm.at) {
			first = t
		}
	}
	if first == nil {
		return false
	}
	if first.alarm.ring() {
		r.now = first.alarm.at
		r.Timeouts++
	}
	first.alarm = nil
	return true
}
