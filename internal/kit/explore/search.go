package explore

import (
	"cmp"
	"fmt"
	"math/bits"

	"github.com/edo/edo/internal/kit/explore/sched"
)

// Search is Check without a test: it returns what it finds. Of the schedules
// that fail it picks one with the fewest preemptions, and then the fewest steps.
func Search(options Options, scenario func(*Scenario)) Result {
	e := newExplorer(options, scenario)
	defer e.pool.Close()
	return e.searchAll()
}

func (e *explorer) searchAll() Result {
	for bound := range max(e.Preemptions, 0) + 1 {
		if failure := e.search(bound); failure != nil {
			return Result{e.schedules, failure}
		}
	}
	return Result{Schedules: e.schedules}
}

type explorer struct {
	Options
	scenario  func(*Scenario)
	pool      sched.Pool
	schedules int
	prints    *capture // nil unless Check is exploring
}

func newExplorer(options Options, scenario func(*Scenario)) *explorer {
	options.MaxSteps = cmp.Or(options.MaxSteps, 10_000)
	options.MaxSchedules = cmp.Or(options.MaxSchedules, 1_000_000)
	return &explorer{Options: options, scenario: scenario}
}

func (e *explorer) execute(run *sched.Run) *Scenario {
	s := &Scenario{run: run}
	run.Execute(&e.pool, "test", func() {
		e.scenario(s)
		s.Wait()
	})
	progress.Add(1)
	return s
}

// search tries the schedules with bound preemptions. It also repeats the schedules
// with fewer preemptions, which are a small part of the total, and does not count
// them.
func (e *explorer) search(bound int) *Failure {
	var shortest *sched.Run
	tree := walk{bound: bound}
	pick := tree.pick
	for more := true; more; more = tree.advance() {
		if e.schedules >= e.MaxSchedules && shortest != nil {
			break
		}
		run := &sched.Run{Pick: pick, MaxSteps: e.MaxSteps}
		if shortest != nil {
			run.MaxSteps = shortest.Steps - 1 // a longer failure is of no use
		}
		tree.begin(run)
		e.execute(run)
		if run.Preemptions == bound {
			e.schedules++
		}

		var fault sched.Fault
		if run.Failure != nil {
			fault = run.Failure.Fault
		}
		switch {
		case fault == sched.Livelock && shortest != nil:
			tree.path = tree.path[:tree.depth] // every schedule below this fork is too long as well
		case fault == sched.Unrepeated:
			return e.unrepeated(run.Failure.Site)
		case tree.depth < len(tree.path):
			return e.unrepeated(sched.Site{})
		case fault == sched.Livelock: // every livelock is as long as every other
			return e.retell(run)
		case fault != "":
			if shortest == nil || run.Steps < shortest.Steps {
				shortest = run
			}
		case e.schedules > e.MaxSchedules:
			return e.failure(sched.TooLarge, fmt.Sprintf(
				"%d schedules passed, but there are more. Each atomic or lock operation multiplies the schedules: look for operations that the code does not need",
				e.MaxSchedules))
		}
	}
	if shortest == nil {
		return nil
	}
	return e.retell(shortest)
}

// A walk goes depth first through the tree of schedules. A run cannot be
// copied, so each one starts from the beginning and follows the path to the next branch.
type walk struct {
	bound int
	path  []fork
	run   *sched.Run
	depth int // how many of the path's forks this run has passed
}

// A fork is a point at which more than one thread could be picked.
type fork struct {
	point   sched.Point
	taken   int
	untried sched.Set
}

func (w *walk) begin(run *sched.Run) { w.run, w.depth = run, 0 }

func (w *walk) pick(p sched.Point) int {
	first := usual(p)
	untried := p.Ready &^ (1 << first)
	if untried == 0 || first == p.Running && w.run.Preemptions == w.bound {
		return first
	}
	if w.depth == len(w.path) {
		w.path = append(w.path, fork{p, first, untried})
	}
	f := &w.path[w.depth]
	w.depth++
	if f.point != p {
		w.run.End(sched.Unrepeated, "")
	}
	return f.taken
}

// advance changes the path at the last fork that has an untried choice, if there is one.
func (w *walk) advance() bool {
	for ; len(w.path) > 0; w.path = w.path[:len(w.path)-1] {
		if f := &w.path[len(w.path)-1]; f.untried != 0 {
			f.taken = lowest(f.untried)
			f.untried &^= 1 << f.taken
			return true
		}
	}
	return false
}

// usual is the pick that costs nothing: the running thread if it can go on.
func usual(p sched.Point) int {
	if p.Ready.Has(p.Running) {
		return p.Running
	}
	return lowest(p.Ready)
}

func lowest(threads sched.Set) int { return bits.TrailingZeros64(uint64(threads)) }
