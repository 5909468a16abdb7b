package check

import (
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/edo/edo/internal/author/mutant"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/step"
)

// A trial is one mutant, and the result of the tests on it.
type trial struct {
	mutant.Mutant
	fn      mutant.Func
	verdict verdict
}

type verdict int

const (
	survived verdict = iota
	caught
	caughtLater
)

// key names the mutant, here and in survivors.txt.
func (t *trial) key() string {
	return fmt.Sprintf("%s: %s: %s", path.Base(t.fn.File), t.fn.Name, t.Change)
}

// control runs an unchanged copy of every function. The tests must pass with
// it, or the weaving itself would be killing mutants.
const control = "control"

// Mutate checks that the tests notice small changes to the steps' bodies.
func (t *Tool) Mutate(ctx context.Context, args []string) error {
	return t.eachChapter(ctx, args, func(c *chapter) error {
		if c.project != nil {
			return nil // a project's tests know only its promises, and its wrong answers check them
		}
		notes, err := c.readSurvivors()
		if err != nil {
			return err
		}
		var all []*trial
		for _, v := range c.variants {
			if len(v.own) == 0 {
				continue
			}
			trials, err := v.mutate()
			if err != nil {
				return err
			}
			all = append(all, trials...)
		}
		c.judge(all, notes)
		return nil
	})
}

func (v *variant) mutate() ([]*trial, error) {
	files, trials, err := v.weaveMutants()
	if err != nil {
		return nil, err
	}
	stage, err := v.stage()
	if err != nil {
		return nil, err
	}
	tests, err := v.compile("mutants", stage.addTo(files))
	if err != nil {
		return nil, err
	}
	// Tests that read the source must find the unchanged source.
	if err := v.solved.writeTo(v.module()); err != nil {
		return nil, err
	}
	stage.playMutants(tests, trials)
	for _, s := range v.own {
		if !v.tested(s.ID) {
			return nil, fmt.Errorf("step %s has no tests", v.label(s.ID))
		}
		own := slices.DeleteFunc(slices.Clone(trials), func(t *trial) bool { return t.fn.Step != s.ID })
		if err := tests.try(own, s, caught); err != nil {
			return nil, fmt.Errorf("step %s: %w", v.label(s.ID), err)
		}
		for _, later := range v.steps {
			if later.ID.Compare(s.ID) > 0 && v.tested(later.ID) {
				if err := tests.try(own, later, caughtLater); err != nil {
					return nil, fmt.Errorf("step %s: %w", v.label(later.ID), err)
				}
			}
		}
	}
	return trials, nil
}

// try runs one step's tests on each mutant that has survived so far.
func (b binary) try(trials []*trial, s step.Step, ifFailed verdict) (err error) {
	trials = slices.DeleteFunc(slices.Clone(trials), func(t *trial) bool { return t.verdict != survived })
	if len(trials) == 0 {
		return nil
	}
	steps := []step.Step{s}
	limit, known := b.limits[s.ID]
	if !known {
		if limit, err = b.hangLimit(steps, mutant.Env+"="+control); err != nil {
			return err
		}
		b.limits[s.ID] = limit
	}
	var mu sync.Mutex
	inParallel(trials, func(t *trial) {
		result, failure := b.test(steps, []string{mutant.Env + "=" + t.key(), limit})
		if failure == nil && strings.Contains(result.output, harness.NeverFinished) {
			// The limit is tight, so one hang may be caused by a busy machine.
			result, failure = b.test(steps, []string{mutant.Env + "=" + t.key(), limit})
		}
		mu.Lock()
		defer mu.Unlock()
		if failure != nil && err == nil {
			err = fmt.Errorf("%s: %w", t.key(), failure)
		} else if !result.passed {
			t.verdict = ifFailed
		}
	})
	return err
}

var compileError = regexp.MustCompile(`(?m)^(chapters/\S+\.go):(\d+):`)

// weaveMutants returns the chapter with all its mutants that compile.
func (v *variant) weaveMutants() (tree, []*trial, error) {
	broken := map[string]bool{}
	for {
		var trials []*trial
		files, err := v.withAlternatives(func(f mutant.Func) []mutant.Alternative {
			alternatives := []mutant.Alternative{{Keys: []string{control}, Code: f.Unchanged()}}
			if !v.has(f.Step) || !v.owns(step.Func{File: f.File}) {
				return nil
			}
			for _, m := range f.Mutants() {
				if t := (&trial{Mutant: m, fn: f}); !broken[t.key()] {
					trials = append(trials, t)
					alternatives = append(alternatives, mutant.Alternative{Keys: []string{t.key()}, Code: m.Code})
				}
			}
			return alternatives
		})
		if err != nil {
			return tree{}, nil, err
		}
		result, err := v.goTool(files, "build", "-gcflags=-e -N -l")
		if err != nil || result.passed {
			return files, trials, err
		}
		before := len(broken)
		for _, m := range compileError.FindAllStringSubmatch(result.output, -1) {
			line, _ := strconv.Atoi(m[2])
			if key, ok := mutant.KeyAt(files.text(m[1]), line); ok && key != control {
				broken[key] = true
			}
		}
		if len(broken) == before {
			return tree{}, nil, errors.New("it does not compile:" + quoted(result.output))
		}
	}
}
