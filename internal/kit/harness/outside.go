package harness

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"time"
)

// This file serves tests that run the reader's code in a process of its own.

// maxPlaces is how many different places of waiting are shown for such a process.
const maxPlaces = 6

var waitsOutside atomic.Bool

// WaitOutside stops the watchdog from counting the time that this body is idle.
// The body waits for another process, which may itself be waiting for a core.
// The caller must put a limit on every wait, and gets the hang limit for that.
func WaitOutside() time.Duration {
	waitsOutside.Store(true)
	limit, _ := hangLimit() // Run has checked it
	return limit
}

// ExplainCrash explains what Go printed when another process crashed.
func ExplainCrash(crash string) string {
	return (&source{files: map[string]*sourceFile{}}).explainCrash(crash)
}

func (f frame) inProject() bool { return strings.HasPrefix(f.file, "projects/") && !f.inTest() }

// serving reports whether a server's goroutine is at work. A server makes only one
// system call that waits, in Reactor.Park, so every other call is work.
func (g goroutine) serving() bool {
	parked := slices.ContainsFunc(g.frames, func(f frame) bool { return f.within("Reactor.Park") })
	return len(g.frames) > 0 && (g.moving() || g.state == "syscall" && !parked)
}

// AtRest reports whether a dump of a server shows none of the reader's code at work.
func AtRest(dump string) bool {
	return !slices.ContainsFunc(parseStacks(dump), goroutine.serving)
}

// ExplainLoop shows the code that keeps running in several dumps of another process.
// The project's code comes first: a task that spins also keeps waking the other workers.
func ExplainLoop(dumps []string) string {
	busy, seen := busiest(dumps, func(g goroutine) bool { return g.serving() && slices.ContainsFunc(g.frames, frame.inProject) })
	if len(seen) == 0 {
		busy, seen = busiest(dumps, goroutine.serving)
	}
	return (&source{files: map[string]*sourceFile{}}).loop(busy, seen)
}

// ExplainWaits shows the lines of a project at which the tasks and goroutines
// in a dump wait. Those that block a thread on a lock come first, and then tasks.
func ExplainWaits(dump string) string {
	type place struct {
		frame
		state string
	}
	counts := map[place]int{}
	for _, g := range parseStacks(dump) {
		i := slices.IndexFunc(g.frames, frame.inProject)
		if i < 0 || g.moving() {
			continue
		}
		counts[place{g.frames[i], g.state}]++
	}
	order := func(p place) string {
		return fmt.Sprintf("%t %t %s %9d %s", !strings.Contains(p.state, "Mutex"), p.state != "coroutine", p.file, p.line, p.state)
	}
	places := slices.SortedFunc(maps.Keys(counts), func(a, b place) int { return strings.Compare(order(a), order(b)) })
	s := &source{files: map[string]*sourceFile{}}
	var lines []string
	for _, p := range places[:min(len(places), maxPlaces)] {
		what := "suspended"
		if p.state != "coroutine" {
			what = strings.TrimSpace("waiting " + waits[p.state])
		}
		lines = append(lines, s.quote(fmt.Sprintf("%d %s at", counts[p], what), p.frame))
	}
	return strings.Join(lines, "\n")
}
