package check

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/edo/edo/internal/book/lesson"
)

// leastCaught is the percentage of a chapter's mutants that its tests must catch.
const leastCaught = 95

func (c *chapter) survivorsFile() string { return c.dir + "/testdata/survivors.txt" }

// readSurvivors returns the line of each mutant that has been explained.
func (c *chapter) readSurvivors() (map[string]int, error) {
	text, _ := lesson.ReadFile(c.solved, c.survivorsFile()) // a chapter may have none
	return parseSurvivors(c.survivorsFile(), string(text))
}

// parseSurvivors reads mutants' names, each group followed by an indented reason.
func parseSurvivors(file, text string) (map[string]int, error) {
	notes := map[string]int{}
	unexplained := 0
	for i, line := range strings.Split(text, "\n") {
		switch key := strings.TrimSpace(line); {
		case key == "" && unexplained > 0:
			return nil, lesson.Fault(file, unexplained, "give the reason on an indented line below")
		case key == "" || line[0] == '#':
		case line[0] == ' ' || line[0] == '\t':
			unexplained = 0
		default:
			notes[key], unexplained = i+1, i+1
		}
	}
	if unexplained > 0 {
		return nil, lesson.Fault(file, unexplained, "give the reason on an indented line below")
	}
	return notes, nil
}

func (c *chapter) judge(trials []*trial, notes map[string]int) {
	count := map[verdict]int{}
	for _, t := range trials {
		count[t.verdict]++
		place := fmt.Sprintf("%s:%d", t.fn.File, t.Line)
		switch {
		case t.verdict == caughtLater:
			c.fault("%s: only a step after %s catches\n  %s", place, t.fn.Step, t.key())
		case t.verdict == survived && notes[t.key()] == 0:
			c.fault("%s: step %s lets through\n  %s", place, t.fn.Step, t.key())
		case t.verdict == survived:
			c.say("%s: explained: %s", place, t.key())
		}
		if t.verdict == survived {
			delete(notes, t.key())
		}
	}
	for _, key := range slices.Sorted(maps.Keys(notes)) {
		tried := slices.ContainsFunc(trials, func(t *trial) bool {
			return strings.HasPrefix(key, path.Base(t.fn.File)+": "+t.fn.Name+": ")
		})
		if c.whole || tried {
			c.fault("%s:%d: this note is stale: %s", c.survivorsFile(), notes[key], key)
		}
	}
	total, killed := len(trials), len(trials)-count[survived]
	summary := fmt.Sprintf("%s: %d of %d mutants caught (%.1f%%)", c.dir, killed, total, 100*float64(killed)/float64(max(total, 1)))
	if c.whole && 100*killed < leastCaught*total {
		c.fault("%s; %d%% are needed", summary, leastCaught)
	} else {
		c.say("%s", summary)
	}
}
