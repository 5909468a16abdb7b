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
	report, err := Survey(c.Workspace)
	if err != nil {
		return nil, err
	}
	settings, err := c.settings(ctx)
	if err != nil {
		return nil, err
	}
	packages, err := c.list(ctx, report)
	if err != nil {
		return nil, err
	}
	passed, units := c.Workspace.Passed(), map[string]unit{}
	for _, part := range report.Chapters() {
		dir, in := part[0].Dir(), packages.inputsOf(part, report, settings)
		u := unit{inputs: in, digest: c.digest(in), otherTests: in.hasOtherTests(part)}
		if u.remembered = passed[dir] == u.digest; u.remembered && !u.otherTests {
			part.passAll()
		}
		units[dir] = u
		if inside, err := filepath.Rel(c.Workspace.Path(dir), c.Here); err == nil && filepath.IsLocal(inside) {
			part[0].saved = time.Now()
		}
	}

	for _, chapter := range report.Steps().Chapters() {
		if err := c.judge(ctx, chapter, units[chapter[0].Dir()]); err != nil {
			return nil, err
		}
		if !chapter.Done() && (c.Quick || chapter[len(chapter)-1].Status == Todo) {
			break
		}
	}
	for _, stages := range report.latestFirst() {
		if stages[0].blocked {
			continue
		}
		if err := c.judge(ctx, stages, units[stages[0].Dir()]); err != nil {
			return nil, err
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

// A unit is what is known of a chapter or project before it is tested.
type unit struct {
	inputs
	digest     string
	remembered bool // it has passed with these inputs
	otherTests bool // such as the reader's own
}

// judge fills in the results of a chapter or project.
func (c Checker) judge(ctx context.Context, part Report, u unit) error {
	if part.Done() {
		return nil
	}
	if u.remembered {
		// The reader's tests may read anything, and only go test keeps track of that.
		part.passAll()
		return c.testRest(ctx, part)
	}
	if err := c.missingModules(u.inputs); err != nil {
		return err
	}
	isProject := part[0].Step.ID.Project != ""
	// After a failure, the later stages of one program are only work not yet done.
	c.Quick = c.Quick || isProject && !part.independent()
	err := c.test(ctx, part, part.ready())
	if err == nil && part.Done() && (isProject || u.otherTests) {
		err = c.testRest(ctx, part)
	}
	if err == nil && part.Done() && c.digest(u.inputs) == u.digest { // nothing was saved meanwhile
		_ = c.Workspace.SetPassed(part[0].Dir(), u.digest) // without it the next check is only slower
	}
	return err
}

// testRest runs whatever go test would besides the steps' tests, which have passed. A
// failure counts against the last step.
func (c Checker) testRest(ctx context.Context, part Report) error {
	var prefixes []string
	for _, result := range part {
		prefixes = append(prefixes, "^"+result.Step.ID.TestPrefix())
	}
	rest, err := c.goTest(ctx, part[0].Packages(), nil, "-run=.", "-skip="+strings.Join(prefixes, "|"))
	if err != nil || !rest.failed {
		return err
	}
	last := &part[len(part)-1]
	last.Status, last.Elsewhere = Fail, true
	last.Output, _ = c.explain(rest.build.String())
	for _, t := range rest.tests {
		if t.action == "" {
			last.Output += "The program stopped in " + t.name + ".\n"
		}
		if t.action == "fail" || t.action == "" {
			last.Output += t.output.String()
		}
	}
	last.Output += rest.output.String()
	return nil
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
		message, unreadable := c.explain(r.build.String())
		for i := range chapter[:min(n+1, len(chapter))] {
			chapter[i].CompileError, chapter[i].unreadable = message, unreadable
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
