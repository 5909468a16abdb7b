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
	run, s := e.tell(schedule)
	if run.Failure == nil {
		return nil
	}
	return e.describe(run, s)
}

// tell runs one schedule, and keeps its story.
func (e *explorer) tell(schedule Schedule) (*sched.Run, *Scenario) {
	run := &sched.Run{MaxSteps: e.MaxSteps, Story: new(sched.Story)}
	if e.prints != nil {
		e.prints.skip()
		run.Story.Prints = e.prints.take
	}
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
	return run, e.execute(run)
}

// describe puts a failed run in the scenario's words.
func (e *explorer) describe(run *sched.Run, s *Scenario) *Failure {
	f := &Failure{Failure: *run.Failure, Schedule: run.Switches, Preemptions: run.Preemptions, Steps: run.Steps, Events: run.Story.Events, advice: e.Advice}
	if s.untold {
		f.Events = onlyPrints(f.Events)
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

func onlyPrints(events []sched.Event) (prints []sched.Event) {
	for _, event := range events {
		if event.Kind == sched.Printed {
			prints = append(prints, event)
		}
	}
	return prints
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
