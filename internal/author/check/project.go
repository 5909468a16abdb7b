package check

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/edo/edo/internal/kit/step"
)

// starter returns the solved chapters, with the project as a reader first finds it.
func (c *chapter) starter() tree {
	files := c.solved.with(nil)
	maps.DeleteFunc(files.MapFS, func(name string, _ *fstest.MapFile) bool { return strings.HasPrefix(name, c.dir+"/") })
	return files.with(c.project.Supplied).with(c.project.Starter)
}

// checkProjectStarter checks that the starter builds, and passes no stage.
func (v *variant) checkProjectStarter() error {
	files := v.starter()
	if result, err := v.goTool(files, "vet"); err != nil {
		return err
	} else if !result.passed {
		v.fault("go vet fails on the starter of %s:%s", v.dir, quoted(result.output))
		return nil
	}
	tests, err := v.compile("starter", files)
	if err != nil {
		return err
	}
	for _, s := range v.own {
		result, err := tests.test([]step.Step{s}, nil)
		switch {
		case err != nil:
			return err
		case result.passed:
			v.fault("%s passes on the starter", s.ID)
		case v.verbose:
			v.say("%s, on the starter:%s", s.ID, quoted(result.output))
		}
	}
	return nil
}

var packageClause = regexp.MustCompile(`(?m)^package \w+`)

// home returns the file that takes an answer's new declarations. In a project,
// the answer's package clause picks the folder.
func (a answer) home() (string, error) {
	v := a.variant
	if v.project == nil {
		s, err := v.step(a.id)
		if err != nil {
			return "", err
		}
		return s.Funcs[0].File, nil
	}
	clause := packageClause.FindString(a.source)
	for _, name := range slices.Sorted(maps.Keys(v.project.Reference)) {
		if packageClause.FindString(string(v.project.Reference[name])) == clause && slices.Contains(v.solved.built(path.Dir(name), nil), name) {
			return name, nil
		}
	}
	return "", fmt.Errorf("no file of %s has %q", v.dir, clause)
}
