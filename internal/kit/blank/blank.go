// Package blank finds the first unwritten step, and describes it to the reader.
package blank

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/edo/edo/internal/kit/built"
	"github.com/edo/edo/internal/kit/step"
)

var buildTags = strings.Split(built.With("-tags"), ",")

// Scan returns the steps under root that this binary was built from.
func Scan(root string) []step.Step {
	// What the binary needs has compiled, so a file that does not parse is in a
	// later chapter.
	steps, _ := step.Scan(os.DirFS(root), buildTags...)
	return steps
}

// ScanProject is Scan for a project: the chapters that it imports, and then its own stages.
func ScanProject(root, name string) []step.Step {
	needs := step.Needs(os.DirFS(root), name)
	steps := slices.DeleteFunc(Scan(root), func(s step.Step) bool { return s.ID.Chapter > needs })
	stages, _ := step.ScanProject(os.DirFS(root), name, buildTags...) // as in Scan
	return append(steps, stages...)
}

// First returns the first blank step that is no later than through.
func First(steps []step.Step, through step.ID) (step.Step, bool) {
	for _, s := range steps {
		if s.Blank() && s.ID.Compare(through) <= 0 {
			return s, true
		}
	}
	return step.Step{}, false
}

// Places lists the step's blank functions, one a line.
func Places(s step.Step) string {
	var lines []string
	for _, f := range s.Funcs {
		if f.Blank {
			lines = append(lines, fmt.Sprintf("  %s:%d: write %s", f.File, f.Line, f.Name))
		}
	}
	return strings.Join(lines, "\n")
}

// Lesson points to a step's section. The page is named as in "03-waker" or "chat".
func Lesson(page string, id step.ID) string {
	hint := "edo hint"
	if id.Project != "" {
		hint += " " + id.String()
	}
	return fmt.Sprintf("Lesson: %s.html#%s (`edo serve` serves the book; `%s` gives a hint)", page, id.Anchor(), hint)
}
