package explore

import (
	"cmp"
	"fmt"

	"github.com/edo/edo/internal/kit/explore/sched"
)

// Replay runs the scenario under one schedule, and returns its failure or nil.
// After the schedule's last switch, each thread runs until it blocks.
func Replay(options Options, schedule Schedule, scenario func(*Scenario)) *Failure {
	e := newExplorer(options, scenario)
	defer e.pool.Close()
	return e.replay(schedule)
}

func (e *explorer) replay(schedule Schedule) *Failure {
	run := &sched.Run{MaxSteps: e.MaxSteps, Story: new(sched.Story)}
	run.Pick = func(p sched.Point) int {
		if len(schedule) == 0 || schedule[0].Point != p.Index {
			return usual(p)
		}
		thread := schedule[0].Thread
		schedule = schedule[1:]
		if thread < 0 || !p.Ready.Has(thread) {
			run.End(sched.Unrepeated, "")
		}
		return thread
	}
	s := e.execute(run)
	if run.Failure == nil {
		return nil
	}
	f := &Failure{*run.Failure, run.Switches, run.Preemptions, run.Steps, run.Story.Events, e.Advice}
	if s.untold {
		f.Events = nil
	}
	switch f.Fault {
	case sched.Unrepeated:
		return e.unrepeated(f.Site)
	case sched.Deadlock:
		f.Message = cmp.Or(s.deadlock, "no thread can move")
	case sched.Livelock:
		f.Message = cmp.Or(s.livelock, "the code repeats a loop and never finishes")
	}
	return f
}

// retell runs a failed schedule again, this time keeping its story.
func (e *explorer) retell(failed *sched.Run) *Failure {
	f := e.replay(failed.Switches)
	if f == nil || f.Fault != failed.Failure.Fault || f.Steps != failed.Steps {
		f = e.unrepeated(sched.Site{})
		f.Message += fmt.Sprintf("\nOne run ended like this: %s %s", failed.Failure.Fault, failed.Failure.Message)
	}
	return f
}

func (e *explorer) unrepeated(site sched.Site) *Failure {
	f := e.failure(sched.Unrepeated, "the code did something different when run again under the same schedule.\n"+
		"Look for a random number, the clock, a range over a map, or a global that outlives one run.")
	f.Site = site
	return f
}

func (e *explorer) failure(fault sched.Fault, message string) *Failure {
	return &Failure{Failure: sched.Failure{Fault: fault, Message: message}, advice: e.Advice}
}
