package trace

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/edo/edo/final/internal/observe"
)

// This file is the console's protocol, whose other end is internal/finaltools/console. It is
// private to the two. Fields may be added. The version changes with anything else, and a
// console refuses any other.
const protocolVersion = 1

// These bound a report, however many tasks there are.
const (
	maxRows   = 1000
	maxWarned = 20
	maxSpans  = 16
	maxText   = 200

	maxDumpLines  = 20_000
	maxChainLines = 200
)

type query struct {
	Sort    string
	Reverse bool
	Focus   uint64 // a task to describe, wherever it sorts
	Dump    bool
}

type report struct {
	Protocol, PID int
	Runtimes      []runtimeReport
	Tasks, Warned []taskReport // the first of each
	AllTasks      int
	AllWarned     int
	Focus         *taskReport
	Dump          []string // if the query asks
}

type runtimeReport struct {
	Metrics
	Polling []uint64 // each worker's task, or 0
}

type taskReport struct {
	ID, Parent, WokenBy                   uint64
	Name, Site, State, Cause              string
	Waits, Spans, Warnings                []string
	Awaits                                []string // only for the Focus
	Polls, Wakes, SelfWakes, ForcedYields uint64
	Busy, Idle, Scheduled, LongestPoll    time.Duration
}

// orders put the largest count or time first. The other columns go in ascending
// order.
var orders = map[string]func(a, b observe.Status) int{
	"id":    func(a, b observe.Status) int { return cmp.Compare(a.ID, b.ID) },
	"name":  func(a, b observe.Status) int { return cmp.Compare(a.Name, b.Name) },
	"state": func(a, b observe.Status) int { return cmp.Compare(a.State, b.State) },
	"polls": func(a, b observe.Status) int { return cmp.Compare(b.Polls, a.Polls) },
	"busy":  func(a, b observe.Status) int { return cmp.Compare(b.Busy, a.Busy) },
	"idle":  func(a, b observe.Status) int { return cmp.Compare(b.Idle, a.Idle) },
	"sched": func(a, b observe.Status) int { return cmp.Compare(b.Scheduled, a.Scheduled) },
}

func (q query) compare(a, b observe.Status) int {
	if q.Reverse {
		a, b = b, a
	}
	if order, ok := orders[q.Sort]; ok {
		return cmp.Or(order(a, b), cmp.Compare(a.ID, b.ID))
	}
	return cmp.Compare(a.ID, b.ID)
}

func (r *Recorder) report(q query) report {
	out := report{Protocol: protocolVersion, PID: os.Getpid()}
	tasks, warned := ranking{limit: maxRows, query: q}, ranking{limit: maxWarned}
	for _, rt := range observe.Of(r).Runtimes() {
		rr := runtimeReport{Metrics: r.metricsOf(rt)}
		for _, worker := range rt.Threads[:rt.Workers] {
			rr.Polling = append(rr.Polling, worker.Polling.Load())
		}
		out.Runtimes = append(out.Runtimes, rr)

		for s := range rt.Statuses {
			tasks.add(s)
			if warnings(s) != nil {
				warned.add(s)
			}
			if s.ID == q.Focus {
				out.Focus = new(describe(s))
				out.Focus.Awaits = chainLines(rt, s)
			}
		}
	}
	if q.Dump {
		out.Dump = dumpLines(observe.Of(r).Runtimes())
	}
	out.Tasks, out.AllTasks = tasks.first(), tasks.seen
	out.Warned, out.AllWarned = warned.first(), warned.seen
	return out
}

// A ranking finds the first of many tasks, and stores at most twice the limit.
type ranking struct {
	query       query
	limit, seen int
	kept        []observe.Status
}

func (r *ranking) add(s observe.Status) {
	r.seen++
	if r.kept = append(r.kept, s); len(r.kept) == 2*r.limit {
		r.trim()
	}
}

func (r *ranking) trim() {
	slices.SortFunc(r.kept, r.query.compare)
	r.kept = r.kept[:min(len(r.kept), r.limit)]
}

func (r *ranking) first() (rows []taskReport) {
	r.trim()
	for _, s := range r.kept {
		rows = append(rows, describe(s))
	}
	return rows
}

func warnings(s observe.Status) (raised []string) {
	if s.Blocks() {
		raised = append(raised, "blocks")
	}
	if s.Spins() {
		raised = append(raised, "spins")
	}
	if s.Lost() {
		raised = append(raised, "lost")
	}
	return raised
}

func describe(s observe.Status) taskReport {
	t := taskReport{
		ID: s.ID, Parent: s.Parent,
		Name: clip(s.Name), Site: clip(s.Site), State: s.State.String(), Warnings: warnings(s),
		Polls: s.Polls, Wakes: s.Wakes, SelfWakes: s.SelfWakes, ForcedYields: s.ForcedYields,
		Busy: s.Busy, Idle: s.Idle, Scheduled: s.Scheduled, LongestPoll: s.LongestPoll,
	}
	if s.Wakes > 0 {
		t.Cause, t.WokenBy = s.Cause.String(), s.WokenBy
	}
	if s.State == observe.Idle {
		t.Waits = s.Waits.Names()
	}
	for _, span := range s.Spans[:min(len(s.Spans), maxSpans)] {
		text := clip(span.Name)
		for _, key := range slices.Sorted(maps.Keys(span.Attrs)) {
			text = clip(text + " " + clip(key) + "=" + clip(span.Attrs[key]))
		}
		t.Spans = append(t.Spans, text)
	}
	return t
}

func clip(text string) string { return fmt.Sprintf("%.*s", maxText, text) }
