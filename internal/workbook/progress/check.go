package progress

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/edo/edo/internal/kit/step"
	"github.com/edo/edo/internal/workbook/workspace"
)

// A Checker tests a workspace.
type Checker struct {
	Workspace *workspace.Workspace
	Flags     Flags
	Quick     bool   // leave the steps after the first failure untested
	Here      string // the reader's folder: in a chapter or project, it counts as the latest save
}

// Check tests each step before the first unwritten one, and compiles that
// one's chapter. It does the same for each project. A chapter or project that has
// passed is not run again until something that it is built from changes.
func (c Checker) Check(ctx context.Context) (Report, error) {
	inputs := c.inputs()
	report, err := Survey(c.Workspace)
	if err != nil {
		return nil, err
	}
	passed := c.Workspace.Passed()
	for _, part := range report.Chapters() {
		dir := part[0].Dir()
		if inputs[dir] != "" && passed[dir] == inputs[dir] {
			for i := range part {
				part[i].Status = Pass
			}
		}
		if inside, err := filepath.Rel(c.Workspace.Path(dir), c.Here); err == nil && filepath.IsLocal(inside) {
			part[0].saved = time.Now()
		}
	}
	remember := func(part Report) {
		if dir := part[0].Dir(); part.Done() && c.inputs()[dir] == inputs[dir] { // nothing was saved meanwhile
			passed[dir] = inputs[dir]
			_ = c.Workspace.SetPassed(passed) // without it the next check is only slower
		}
	}

	for _, chapter := range report.Steps().Chapters() {
		if chapter.Done() {
			continue
		}
		if err := c.test(ctx, chapter, chapter.ready()); err != nil {
			return nil, err
		}
		remember(chapter)
		if !chapter.Done() && (c.Quick || chapter[len(chapter)-1].Status == Todo) {
			break
		}
	}
	for _, stages := range report.latestFirst() {
		if stages[0].blocked {
			continue
		}
		if !stages.Done() {
			if err := c.testProject(ctx, stages); err != nil {
				return nil, err
			}
			remember(stages)
		}
		if stages[0].CompileError == "" {
			reached := len(stages.until(func(r Result) bool { return r.Status != Pass }))
			_ = c.Workspace.SetReached(stages[0].Step.ID.Project, reached) // it is only a reminder
		}
		if c.Quick && !stages.Done() {
			break
		}
	}
	return report, nil
}

// test fills in the results of a chapter's first n steps.
func (c Checker) test(ctx context.Context, chapter Report, n int, args ...string) error {
	dir := chapter[0].Dir()
	var steps []step.Step
	for _, result := range chapter[:n] {
		steps = append(steps, result.Step)
	}
	r, err := c.goTest(ctx, dir, steps, args...)
	if err != nil {
		return err
	}
	if r.buildFailed {
		message := c.explain(r.build.String())
		for i := range chapter[:min(n+1, len(chapter))] {
			chapter[i].CompileError = message
			if i < n {
				chapter[i].Status = Fail
			}
		}
		return nil
	}

	failed := false
	for i := range chapter[:n] {
		result := &chapter[i]
		tests := r.testsOf(result.Step.ID)
		if failed && len(r.tests) > 0 && !slices.ContainsFunc(tests, func(t *test) bool { return t.action != "skip" }) {
			if len(tests) > 0 || c.Quick {
				return nil // the harness stopped early, as it does after a few hangs
			}
			// A crash ended the run, so the remaining steps get a new run.
			return c.test(ctx, chapter[i:], n-i, args...)
		}
		result.Status, result.Output = r.verdict(tests, c.Workspace.Tests(result.Step))
		failed = failed || result.Status == Fail
	}
	if r.failed && !failed && n > 0 {
		chapter[n-1].Status, chapter[n-1].Output = Fail, "The tests passed, and then the program failed:\n"+r.output.String()
	}
	return nil
}

func (r *run) testsOf(id step.ID) []*test {
	return slices.DeleteFunc(slices.Clone(r.tests), func(t *test) bool { return !strings.HasPrefix(t.name, id.TestPrefix()) })
}

// verdict judges a step by those of its tests that ran, and the names of those that
// should have run.
func (r *run) verdict(tests []*test, expected []string) (Status, string) {
	passed := false
	for _, t := range tests {
		switch t.action {
		case "fail":
			return Fail, t.output.String()
		case "":
			return Fail, fmt.Sprintf("The program stopped in %s.\n%s%s", t.name, t.output, r.output)
		case "pass":
			passed = true
		}
	}
	if len(r.tests) == 0 && r.failed {
		return Fail, "The program stopped before its first test.\n" + r.output.String()
	}
	for _, name := range expected {
		if !slices.ContainsFunc(tests, func(t *test) bool { return t.name == name }) {
			return Fail, name + " did not run. If its file was changed or deleted, an upgrade puts it back.\n"
		}
	}
	switch {
	case len(tests) == 0:
		return Fail, "No test of this step ran.\n"
	case !passed:
		return Fail, "Every test of this step was skipped.\n" + tests[0].output.String()
	}
	return Pass, ""
}
