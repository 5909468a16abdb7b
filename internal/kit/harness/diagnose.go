package harness

import (
	"cmp"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/edo/edo/internal/kit/step"
)

// NeverFinished opens the diagnosis of a body that reached the hang limit.
const NeverFinished = "The test never finished"

// maxWaiters is how many different places of waiting are shown.
const maxWaiters = 3

// diagnose explains how a child ended, unless its log already does.
func diagnose(id step.ID, r *result, log testLog) string {
	s := &source{files: map[string]*sourceFile{}}
	var text string
	switch {
	case r.stop == tooBig || r.alarm != nil && r.alarm.Kind == growing:
		text = s.explainGrowth(cmp.Or(r.growth, r.crash))
	case r.alarm != nil:
		text = s.explainAlarm(r.alarm)
	case r.stop == frozen:
		text = join("The test froze, and so did Go's own scheduler.", s.waiters(parseStacks(r.crash)))
	case strings.Contains(r.crash, leftBehind) && len(log.entries) > 0:
		return "" // a failed check ended the test before it could clean up
	case r.crash != "":
		text = s.explainCrash(r.crash)
	case log.verdict == "FAIL":
		return ""
	case r.state.Exited():
		text = fmt.Sprintf("The process ended in the middle of the test (%s). os.Exit and log.Fatal do that", r.state)
		if runtime.GOOS == "windows" { // where a process that is ended from outside has a status too
			text += ", and so does Task Manager"
		}
		text += "."
		for _, at := range s.exits(id) {
			text += "\n" + s.quote("perhaps at", at)
		}
	default:
		text = fmt.Sprintf("The test's process was ended from outside (%s).", r.state)
	}
	return join(r.meaning, text, s.blame(id))
}

// blame tells the reader when their code nearest to the failure is from an earlier step.
func (s *source) blame(id step.ID) string {
	if len(s.quoted) == 0 || s.quoted[0].Chapter == 0 || s.quoted[0].Compare(id) >= 0 {
		return ""
	}
	culprit := s.quoted[0]
	where := "an earlier step"
	if culprit.Chapter != id.Chapter {
		where = fmt.Sprintf("chapter %d", culprit.Chapter)
	}
	return fmt.Sprintf("That is in your step %s, from %s. The fault is either there or in how %s uses it.", culprit, where, id.Label())
}

func (s *source) explainAlarm(a *alarm) string {
	if a.Kind == tooWide {
		return NeverFinished + ": the explorer found no end to the schedules.\n" +
			"Each atomic or lock operation multiplies them. Look for a thread that keeps looping\n" +
			"where it should sleep or give up. (On a very slow machine, set " + HangLimitEnv + "=30s.)"
	}
	busy, seen := busiest(a.Dumps, goroutine.moving)
	// A loop that prints uses little CPU time, since it waits for each print to be read.
	if busy.tireless || a.Kind == spinning && len(seen) > 0 {
		return NeverFinished + ": this code keeps running. It is in an endless loop, or is far too slow.\n" + s.loop(busy, seen)
	}
	return join(NeverFinished+": it is waiting for something that does not happen.", s.waiters(parseStacks(a.Dumps[0])))
}

func (s *source) explainGrowth(dump string) string {
	headline := fmt.Sprintf("Memory grew past %d GB: the code keeps ", maxMemory>>30)
	if dump == "" { // on Windows, if the watchdog got no turn
		return headline + "adding to something, or starting goroutines, and never stops."
	}
	if at, found := breeder(dump); found {
		return headline + "starting goroutines, and never stops.\n" + s.quote("at", at)
	}
	return headline + "adding to something, and never stops.\n" + s.loop(busiest([]string{dump}, goroutine.moving))
}

// loop shows a loop. If the loop is not the reader's code, it also shows the step
// that the loop calls.
func (s *source) loop(busy goroutine, seen []frame) string {
	text := s.trace(busy)
	if i := slices.IndexFunc(seen, s.inStep); i >= 0 && !slices.ContainsFunc(busy.frames, s.inStep) {
		text += "\n" + s.quote("and keeps reaching", seen[i])
	}
	return text
}

const (
	allBlocked = "deadlock: all goroutines in bubble are blocked"
	leftBehind = "deadlock: main bubble goroutine has exited"
)

var (
	crashMessage = regexp.MustCompile(`(?s)(panic|fatal error): (.*?)(?: \[recovered[^\]]*\])?\n(?:\n|\[signal |\tpanic: |goroutine \d|$)`)
	syncMisuse   = regexp.MustCompile(`^sync: \w*nlock of unlocked`)
)

func (s *source) explainCrash(crash string) string {
	stacks := parseStacks(crash)
	if strings.Contains(crash, "WARNING: DATA RACE") {
		text := "Data race: two goroutines use the same memory, and no lock or atomic orders them."
		for _, g := range stacks {
			text = join(text, g.state+":\n"+s.trace(g))
		}
		// The earlier of two racing steps was right until the later one was written.
		slices.SortFunc(s.quoted, func(a, b step.ID) int { return b.Compare(a) })
		return text
	}
	kind, message := "fatal error", strings.SplitN(crash, "\n", 2)[0]
	if m := crashMessage.FindStringSubmatch(crash); m != nil {
		kind, message = m[1], m[2]
	}
	message, inBody := cutBodyLines(message)
	bubbled := slices.DeleteFunc(slices.Clone(stacks), func(g goroutine) bool { return !g.bubbled })
	var headline string
	switch {
	case strings.HasPrefix(message, allBlocked):
		return join("Deadlock: every goroutine is waiting, and nothing is left that could wake one.", s.waiters(bubbled))
	case strings.HasPrefix(message, leftBehind):
		return join("The test is over, but it has left a goroutine behind that is still waiting.", s.waiters(bubbled))
	case message == "stack overflow":
		headline = "The stack overflowed: a function calls itself, directly or through others, and never stops."
		for i := range stacks {
			stacks[i].skipToCycle()
		}
	case strings.Contains(message, "out of memory"):
		headline = "The code asked for more memory than there is."
	case strings.Contains(message, "os.Exit(0)"):
		headline = "The code called os.Exit in the middle of the test."
	case strings.Contains(message, "runtime.Goexit"):
		headline = "The code called runtime.Goexit, which ended the test's goroutine."
	case strings.HasPrefix(message, "TODO step "):
		headline = "The code reached the panic of a blank step, which you have not removed yet: " + message
	case syncMisuse.MatchString(message):
		headline = "The code unlocked a lock that was not locked (" + message + ")."
	case kind == "panic":
		headline = "The code panicked: " + shorten(message)
	default:
		headline = "Go's runtime stopped the program: " + shorten(message)
	}
	// The goroutine that crashed comes first, after any of the runtime's own.
	if i := slices.IndexFunc(stacks, func(g goroutine) bool { return g.id != "0" }); i >= 0 {
		stacks[i].frames = append(inBody, stacks[i].frames...)
		headline += "\n" + s.trace(stacks[i])
	}
	return headline
}

func shorten(message string) string {
	return strings.Join(trimDetails(strings.Split(strings.ReplaceAll(message, "\n\t", "\n  "), "\n")), "\n")
}

var waits = map[string]string{
	"chan receive":            "to receive from a channel",
	"chan send":               "to send on a channel",
	"chan receive (nil chan)": "to receive from a nil channel",
	"chan send (nil chan)":    "to send on a nil channel",
	"select":                  "in a select",
	"select (no cases)":       "in an empty select",
	"sync.Mutex.Lock":         "for a lock that is already held",
	"sync.RWMutex.Lock":       "for a lock that is already held",
	"sync.RWMutex.RLock":      "for a lock that is already held",
	"sync.Cond.Wait":          "for a signal on a condition variable",
	"sync.WaitGroup.Wait":     "for a WaitGroup",
	"sleep":                   "in time.Sleep",
	"syscall":                 "in a system call",
	"IO wait":                 "for input or output",
	"coroutine":               "to be resumed, as a coroutine",
}

// resting is how a parked worker and a suspended task wait. They do so whatever
// the fault is, so the steps that they wait in are not blamed.
var resting = []string{"sync.Cond.Wait", "syscall", "coroutine"}

// waiters shows where goroutines wait, those in the reader's steps first.
func (s *source) waiters(all []goroutine) string {
	type group struct {
		goroutine
		count int
	}
	var groups []group
	for _, g := range all {
		if len(g.frames) == 0 {
			continue
		}
		if i := slices.IndexFunc(groups, func(o group) bool { return o.frames[0] == g.frames[0] && o.state == g.state }); i >= 0 {
			groups[i].count++
		} else {
			groups = append(groups, group{g, 1})
		}
	}
	rank := func(g group) int {
		switch {
		case g.state == "coroutine":
			return 3
		case !slices.ContainsFunc(g.frames, s.inStep):
			return 2
		case !strings.Contains(g.state, "Mutex"):
			return 1
		}
		return 0
	}
	slices.SortStableFunc(groups, func(a, b group) int {
		return cmp.Or(rank(a)-rank(b), cmp.Compare(a.frames[0].file, b.frames[0].file), a.frames[0].line-b.frames[0].line)
	})
	var paragraphs []string
	for _, g := range groups[:min(len(groups), maxWaiters)] {
		who := "One goroutine waits"
		if g.count > 1 {
			who = fmt.Sprintf("%d goroutines wait", g.count)
		}
		suspects := s.quoted
		paragraphs = append(paragraphs, fmt.Sprintf("%s %s\n%s", who, cmp.Or(waits[g.state], "here"), s.trace(g.goroutine)))
		if slices.Contains(resting, g.state) {
			s.quoted = suspects
		}
	}
	return join(paragraphs...)
}
