package explore

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/edo/edo/internal/kit/explore/sched"
)

// String tells the failure as a story: what went wrong, and then who did what.
func (f *Failure) String() string {
	var text strings.Builder
	fmt.Fprintln(&text, f.headline())
	if f.Site.File != "" && (f.Fault == sched.Panic || f.Fault == sched.Misuse || f.Fault == sched.Unrepeated) {
		fmt.Fprintf(&text, "at %s  %s\n", place(f.Site), sourceLine(f.Site))
	}
	if events := f.worthTelling(); len(events) > 0 {
		fmt.Fprintf(&text, "\n%s\n%s", f.opening(), table(events, !f.whole))
	}
	for _, event := range f.Events {
		if event.Kind == sched.Stuck {
			fmt.Fprintf(&text, "\n%s %s\n  at %s  %s", event.Thread, event.Text, place(event.Site), sourceLine(event.Site))
		}
	}
	var lines []string
	for line := range strings.Lines(strings.TrimSpace(text.String()) + "\n\n" + f.advice) {
		lines = append(lines, strings.TrimRight(line, " \n"))
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

func (f *Failure) headline() string {
	switch f.Fault {
	case sched.Failed:
		return f.Message
	case sched.Panic:
		return f.Thread + " panicked: " + f.Message
	case sched.Misuse:
		return f.Thread + " " + f.Message
	}
	return string(f.Fault) + ": " + f.Message
}

func (f *Failure) opening() string {
	switch {
	case f.Fault == sched.Livelock:
		return fmt.Sprintf("This schedule was still going after %d operations:", f.Steps-1)
	case f.whole:
		return "This schedule:"
	case f.Preemptions == 0:
		return "The shortest way there needs no preemption:"
	case f.Preemptions == 1:
		return "The shortest way there needs 1 preemption:"
	}
	return fmt.Sprintf("The shortest way there needs %d preemptions:", f.Preemptions)
}

// worthTelling leaves out the events that set up a race, and the test's own reads
// after the race is over.
func (f *Failure) worthTelling() []sched.Event {
	raced := slices.ContainsFunc(f.Events, func(e sched.Event) bool { return !e.Setup && e.Kind != sched.Stuck })
	return slices.DeleteFunc(slices.Clone(f.Events), func(e sched.Event) bool {
		aside := e.Setup && e.Kind != sched.Noted && e.Kind != sched.Printed || e.Alone && e.Kind == sched.Saw && e.Thread == "test"
		return e.Kind == sched.Stuck || raced && aside && f.Fault != sched.Livelock
	})
}

// table lines the events up in columns. A print may run across them.
func table(events []sched.Event, shorten bool) string {
	events = rows(events, shorten)
	var who, what, where int
	for _, e := range events {
		who = max(who, utf8.RuneCountInString(e.Thread))
		if e.Kind != sched.Printed {
			what, where = max(what, utf8.RuneCountInString(e.Text)), max(where, len(place(e.Site)))
		}
	}
	var text strings.Builder
	for _, e := range events {
		row := fmt.Sprintf("  %-*s  %-*s  %-*s  %s", who, e.Thread, what, e.Text, where, place(e.Site), sourceLine(e.Site))
		fmt.Fprintln(&text, strings.TrimRight(row, " "))
	}
	return text.String()
}

// rows turns the events into the table's rows, with each loop told once.
func rows(events []sched.Event, shorten bool) []sched.Event {
	var out []sched.Event
	for len(events) > 0 {
		length, times := loop(events)
		for _, e := range events[:length] {
			switch e.Kind {
			case sched.Preempted:
				e.Text, e.Site = "-- is preempted --", sched.Site{}
			case sched.Printed:
				e.Text, e.Site = ">> "+e.Text, sched.Site{}
			case sched.Noted:
				e.Text, e.Site = "("+e.Text+")", sched.Site{}
			}
			out = append(out, e)
		}
		if times > 1 {
			what := "that line"
			if length > 1 {
				what = fmt.Sprintf("those %d lines", length)
			}
			out = append(out, sched.Event{Text: fmt.Sprintf("... %s, %d times in a row", what, times)})
		}
		events = events[length*times:]
	}
	const head, tail = 15, 30
	if cut := len(out) - head - tail; shorten && cut > 1 {
		out = slices.Replace(out, head, head+cut, sched.Event{Text: fmt.Sprintf("... %d more lines", cut)})
	}
	return out
}

// loop finds a few events at the start that repeat, or else returns 1, 1.
func loop(events []sched.Event) (length, times int) {
	const longest, fewest = 8, 4
	for length = 1; length <= longest; length++ {
		end := length
		for end < len(events) && events[end] == events[end-length] {
			end++
		}
		if end/length >= fewest {
			return length, end / length
		}
	}
	return 1, 1
}

func place(site sched.Site) string {
	if site.File == "" {
		return ""
	}
	return fmt.Sprintf("%s:%d", filepath.Base(site.File), site.Line)
}

// sourceLine returns the code at site, or nothing if the file cannot be read.
func sourceLine(site sched.Site) string {
	source, _ := os.ReadFile(site.File)
	lines := strings.Split(string(source), "\n")
	if site.Line < 1 || site.Line > len(lines) {
		return ""
	}
	return strings.Join(strings.Fields(lines[site.Line-1]), " ")
}
