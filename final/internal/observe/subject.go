package observe

import "github.com/edo/edo/final/dump"

// A Subject is what a runtime says about itself.
type Subject struct {
	Name                      string
	Workers, RingSize, Budget int
}

// A Scheduler answers questions about a runtime that is running, from any goroutine.
type Scheduler interface {
	Depths() Depths
	Dump() dump.Snapshot
	ChainOf(task uint64) []dump.Await
}

// Depths says how much is waiting at one moment.
type Depths struct {
	Workers       []int
	Global        int
	Threads, Jobs int // of the blocking pool
}

// Scheduler returns the runtime's scheduler, or nil unless that is running.
func (rt *Runtime) Scheduler() Scheduler {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	return rt.scheduler
}

// Started reports that s is ready for questions. Like Stopped, it does nothing if rt is nil.
func (rt *Runtime) Started(s Scheduler) {
	if rt != nil {
		rt.mu.Lock()
		defer rt.mu.Unlock()
		rt.scheduler = s
	}
}

// Stopped lets go of the scheduler, and of the room that its tasks' records took. A
// recorder may outlive any number of runtimes, and must keep only their counts.
func (rt *Runtime) Stopped() {
	if rt != nil {
		rt.mu.Lock()
		defer rt.mu.Unlock()
		rt.scheduler, rt.live = nil, map[*Record]struct{}{}
	}
}
