package console

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/edo/edo/internal/terminal"
)

// This file turns a report into lines of plain text. All that came from the
// program goes through safe.

// safe makes text harmless to a terminal, and keeps it on one line.
func safe(text string) string {
	return strings.NewReplacer("\n", `\n`, "\t", `\t`).Replace(string(terminal.Safe(text)))
}

// table lines up rows. In align, each column has an 'l' or an 'r'.
func table(align string, rows [][]string) []string {
	widths := make([]int, len(align))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], ansi.StringWidth(cell))
		}
	}
	lines := make([]string, len(rows))
	for n, row := range rows {
		for i, cell := range row {
			padding := strings.Repeat(" ", widths[i]-ansi.StringWidth(cell))
			if align[i] == 'l' {
				lines[n] += cell + padding + "  "
			} else {
				lines[n] += padding + cell + "  "
			}
		}
		lines[n] = strings.TrimRight(lines[n], " ")
	}
	return lines
}

// duration has three or four digits, so that a column keeps its width.
func duration(d time.Duration) string {
	switch {
	case d >= 1000*time.Minute:
		return fmt.Sprintf("%.1fh", d.Hours())
	case d >= 1000*time.Second:
		return fmt.Sprintf("%.1fm", d.Minutes())
	case d >= time.Second:
		return fmt.Sprintf("%.1fs", d.Seconds())
	case d >= time.Millisecond:
		return fmt.Sprintf("%.1fms", d.Seconds()*1e3)
	}
	return fmt.Sprintf("%dµs", d.Microseconds())
}

func count(n uint64) string {
	switch {
	case n >= 1e10:
		return fmt.Sprint(n/1e9, "G")
	case n >= 1e7:
		return fmt.Sprint(n/1e6, "M")
	case n >= 1e5:
		return fmt.Sprint(n/1e3, "k")
	}
	return fmt.Sprint(n)
}

func (rt runtime) summary() string {
	return fmt.Sprintf("%s: tasks %d, global queue %d, blocking jobs %d (threads %d), cross wakes %s",
		safe(rt.Name), rt.Tasks, rt.GlobalQueue, rt.BlockingJobs, rt.BlockingThreads, count(rt.CrossWakes))
}

// workerLines has a line for each runtime, and then a table of all their workers.
func (r report) workerLines() (summaries, workers []string) {
	rows := [][]string{{"WORKER", "STATE", "QUEUE", "BUSY", "POLLS", "LIFO", "STOLE", "OVERFLOW", "PARKS", "FORCED"}}
	for _, rt := range r.Runtimes {
		summaries = append(summaries, rt.summary())
		for i, w := range rt.Workers {
			state := "awake"
			if i < len(rt.Polling) && rt.Polling[i] != 0 {
				state = fmt.Sprint("task ", rt.Polling[i])
			} else if w.Parked {
				state = "parked"
			}
			rows = append(rows, []string{
				fmt.Sprintf("%s-%d", safe(rt.Name), i), fmt.Sprintf("%-9s", state), fmt.Sprint(w.Queue), duration(w.Busy),
				count(w.Polls), count(w.LIFOHits), count(w.Stolen), count(w.Overflowed), count(w.Parks), count(w.ForcedYields),
			})
		}
	}
	return summaries, table("llrrrrrrrr", rows)
}

// taskLines is a heading, and a line for each task. Names are cut to the given width.
func (r report) taskLines(q query, nameWidth int) []string {
	heading := []string{""}
	for _, column := range Sorts {
		if column == q.Sort {
			if descending := slices.Index(Sorts, column) >= slices.Index(Sorts, "polls"); descending != q.Reverse {
				column += "▾"
			} else {
				column += "▴"
			}
		}
		heading = append(heading, strings.ToUpper(column))
	}
	rows := [][]string{append(heading, "WAITS ON", "SPAWNED AT")}
	for _, t := range r.Tasks {
		mark := " "
		if len(t.Warnings) > 0 {
			mark = "!"
		}
		rows = append(rows, []string{
			mark, fmt.Sprint(t.ID), ansi.Truncate(safe(t.Name), nameWidth, "…"), fmt.Sprintf("%-7s", safe(t.State)), count(t.Polls),
			duration(t.Busy), duration(t.Idle), duration(t.Scheduled), t.waits(), safe(t.Site),
		})
	}
	return table("lrllrrrrll", rows)
}

func (t task) waits() string {
	if slices.Contains(t.Warnings, "lost") {
		return "nothing"
	}
	return safe(strings.Join(t.Waits, ", "))
}

// explain gives a warning as a finding and a remedy.
func (t task) explain(warning string) (finding, remedy string) {
	switch warning {
	case "blocks":
		return "blocked its worker for " + duration(t.LongestPoll),
			"Give blocking calls and long computations to final.SpawnBlocking."
	case "spins":
		return fmt.Sprintf("mostly wakes itself: %s of %s wakes", count(t.SelfWakes), count(t.Wakes)),
			"If it yields to wait for something, have that thing wake it instead."
	case "lost":
		return "is pending with no waker taken",
			"Nothing can wake it. Poll must keep cx.Waker() before it returns Pending."
	}
	return safe(warning), ""
}

// warningLines has at most limit warnings, and says if there are more.
func (r report) warningLines(limit int) (lines []string) {
	shown := r.Warned[:min(len(r.Warned), limit)]
	for _, t := range shown {
		for _, warning := range t.Warnings {
			finding, _ := t.explain(warning)
			lines = append(lines, fmt.Sprintf("warning: task %d (%s) %s", t.ID, ansi.Truncate(safe(t.Name), 30, "…"), finding))
		}
	}
	if more := r.AllWarned - len(shown); more > 0 {
		lines = append(lines, fmt.Sprint("tasks with warnings that are not shown: ", more))
	}
	return lines
}

func (t task) detailLines() []string {
	site, lastWake := safe(t.Site), safe(t.Cause)
	if t.Parent != 0 {
		site += fmt.Sprint(", by task ", t.Parent)
	}
	if t.WokenBy != 0 {
		lastWake += fmt.Sprint(" ", t.WokenBy)
	}
	rows := [][]string{
		{"Spawned at", site},
		{"State", safe(t.State)},
		{"Waits on", t.waits()},
		{"Polls", fmt.Sprintf("%d; the longest took %s", t.Polls, duration(t.LongestPoll))},
		{"Busy", duration(t.Busy) + " being polled"},
		{"Idle", duration(t.Idle) + " waiting for a wake"},
		{"Scheduled", duration(t.Scheduled) + " in a queue"},
		{"Wakes", fmt.Sprintf("%d; by itself %d, forced yields %d", t.Wakes, t.SelfWakes, t.ForcedYields)},
		{"Last woken by", lastWake},
	}
	return table("ll", slices.Concat(rows, labeled("Spans", t.Spans), labeled("Awaits", t.Awaits)))
}

// labeled has a row for each line, with the label in the first.
func labeled(label string, lines []string) (rows [][]string) {
	for _, line := range lines {
		rows, label = append(rows, []string{label, safe(line)}), ""
	}
	return rows
}

var errNoDump = errors.New("the program was built with a version of Edo that has no task dump")

// dumpLines is for the answer to a query that asked for a dump.
func (r report) dumpLines() (lines []string, err error) {
	for _, line := range r.Dump {
		lines = append(lines, safe(line))
	}
	if lines == nil {
		return nil, errNoDump
	}
	return lines, nil
}
