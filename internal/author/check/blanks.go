package check

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/edo/edo/internal/author/mutant"
	"github.com/edo/edo/internal/book/lesson"
	"github.com/edo/edo/internal/kit/step"
)

// Blanks checks that each step is complete, and is needed by its own tests and
// by no earlier ones.
func (t *Tool) Blanks(ctx context.Context, args []string) error {
	return t.eachChapter(ctx, args, func(c *chapter) error {
		c.checkParts()
		for _, v := range c.variants {
			v.checkTestNames()
			if err := v.checkStarters(); err != nil {
				return err
			}
		}
		c.say("%s: %d steps checked, %d faults", c.dir, len(c.variants[0].own), c.faults)
		return nil
	})
}

// checkParts looks for what every step must come with.
func (c *chapter) checkParts() {
	// A missing file is reported as a missing part of each step.
	text, _ := lesson.ReadFile(c.solved, c.dir+"/hints.md")
	hints, hintsErr := lesson.ParseHints(c.dir+"/hints.md", text)
	text, _ = lesson.ReadFile(c.solved, c.dir+"/lesson.md")
	outline, lessonErr := lesson.Parse(c.dir+"/lesson.md", text)
	answers, answersErr := c.answers()
	for _, err := range []error{hintsErr, lessonErr, answersErr} {
		if err != nil {
			c.fault("%v", err)
		}
	}
	for _, s := range c.variants[0].own {
		var lacks []string
		need := func(what string, has bool) {
			if !has {
				lacks = append(lacks, what)
			}
		}
		need("tests", !slices.ContainsFunc(c.variants, func(v *variant) bool { return !v.tested(s.ID) }))
		need("hints", len(hints[s.ID]) > 0)
		need("a {{step}} card", slices.ContainsFunc(outline.Directives, func(d lesson.Directive) bool { return d.Name == "step" && d.Step == s.ID }))
		need("a wrong answer", slices.ContainsFunc(answers, func(a answer) bool { return a.wrong && a.id == s.ID }))
		if lacks != nil {
			c.fault("%s lacks %s", s.ID, strings.Join(lacks, ", "))
		}
	}
}

func (v *variant) checkTestNames() {
	var last step.ID
	for _, name := range v.tests {
		id, ok := step.OfTest(name)
		if _, err := v.step(id); !ok || err != nil {
			v.fault("%s names none of the chapter's steps", name)
			continue
		}
		if id.Compare(last) < 0 {
			v.fault("%s runs after a test of step %s: files run in the order of their names", name, last)
		}
		last = id
	}
}

func (v *variant) checkStarters() error {
	if len(v.own) == 0 {
		return nil
	}
	if v.project != nil {
		return v.checkProjectStarter()
	}
	files, err := v.withAlternatives(v.starterAlternatives)
	if err != nil {
		return err
	}
	tests, err := v.compile("blanks", files)
	if err != nil {
		return err
	}
	if v.whole {
		if err := v.vet("with every step blank", func(step.ID) bool { return true }); err != nil {
			return err
		}
	}
	for _, s := range v.own {
		if v.tested(s.ID) {
			if err := tests.checkStarter(s); err != nil {
				return err
			}
		}
	}
	return nil
}

// starterAlternatives lets one binary stand for every starter of the chapter.
func (v *variant) starterAlternatives(f mutant.Func) []mutant.Alternative {
	blank := mutant.Alternative{Keys: []string{"blank " + f.Step.String()}, Code: f.WithBody("{ " + f.Step.BlankBody() + " }")}
	for _, s := range v.steps {
		if s.ID.Compare(f.Step) < 0 {
			blank.Keys = append(blank.Keys, "through "+s.ID.String())
		}
	}
	return []mutant.Alternative{blank, {Keys: []string{"zero " + f.Step.String()}, Code: f.Zero()}}
}

// withAlternatives returns the solved code, with more bodies for its steps.
func (v *variant) withAlternatives(of func(mutant.Func) []mutant.Alternative) (tree, error) {
	files := map[string][]byte{}
	for _, name := range slices.DeleteFunc(v.solved.built(v.dir, v.tags), isTest) {
		var pkg string
		var err error
		if files[name], pkg, err = mutant.Weave(name, v.solved.text(name), of); err != nil {
			return tree{}, err
		}
		files[v.dir+"/edo_mutant.go"] = mutant.Chooser(pkg)
	}
	return v.solved.with(files), nil
}

// vet leaves the picked steps blank on disk, where the harness looks for them.
func (v *variant) vet(when string, pick func(step.ID) bool) error {
	files, err := v.solved.blanked(v.dir, pick)
	if err != nil {
		return err
	}
	result, err := v.goTool(files, "vet")
	if err == nil && !result.passed {
		v.fault("%s, go vet fails:%s", when, quoted(result.output))
	}
	return err
}

func (b binary) checkStarter(s step.Step) error {
	label, only := b.label(s.ID), []step.Step{s}
	choose := func(key string) string { return fmt.Sprintf("%s=%s %s", mutant.Env, key, s.ID) }

	if err := b.vet("with "+label+" blank", func(id step.ID) bool { return id == s.ID }); err != nil {
		return err
	}
	result, err := b.test(only, []string{choose("blank")}, "-test.v")
	if err != nil {
		return err
	}
	if !strings.Contains(result.output, fmt.Sprintf("Step %s is not written yet", s.ID)) ||
		strings.Count(result.output, "\n--- FAIL") != 1 || strings.Contains(result.output, "\n--- PASS") {
		b.fault("with %s blank, its tests must fail once, naming it (do they all use the harness?):%s", label, quoted(result.output))
	}

	through, err := b.solved.blanked(b.dir, func(id step.ID) bool { return id.Compare(s.ID) > 0 })
	if err != nil {
		return err
	}
	if err := through.writeTo(b.module()); err != nil {
		return err
	}
	limit, err := b.hangLimit(only, choose("through"))
	if err != nil {
		b.fault("%s, with the later steps blank: %v", label, err)
		return b.ctx.Err()
	}

	if err := b.solved.writeTo(b.module()); err != nil {
		return err
	}
	result, err = b.test(only, []string{choose("zero"), limit})
	if err == nil && result.passed {
		b.fault("%s passes when its functions only return zero values", label)
	}
	return err
}
