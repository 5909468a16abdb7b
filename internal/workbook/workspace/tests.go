package workspace

import (
	"bytes"
	"go/build"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/edo/edo/internal/kit/step"
	"github.com/edo/edo/internal/workbook/project"
)

var testFunc = regexp.MustCompile(`(?m)^func (TestStep\w+)\(`)

// Tests returns the names of the tests that the book has for a step on this
// system, or nil if the workspace's are from another version of the book.
func (w *Workspace) Tests(s step.Step) []string {
	if p, err := w.Book.Project(s.ID.Project); err == nil {
		i := slices.IndexFunc(p.Stages, func(stage project.Stage) bool { return stage.ID == s.ID })
		if i < 0 || w.outdated(p) {
			return nil
		}
		return p.Stages[i].Tests
	}
	if w.record.Edition != w.Book.edition {
		return nil
	}
	system := build.Default
	system.BuildTags = w.Book.Tags
	system.JoinPath = path.Join
	system.OpenFile = func(name string) (io.ReadCloser, error) { return w.Book.Source.Open(name) }

	var tests []string
	for name, src := range w.Book.files {
		if path.Dir(name) != s.Dir() || !isTest(name) || !bytes.Contains(src, []byte(s.ID.TestPrefix())) {
			continue
		}
		if built, _ := system.MatchFile(path.Split(name)); !built {
			continue
		}
		for _, found := range testFunc.FindAllSubmatch(src, -1) {
			if test := string(found[1]); strings.HasPrefix(test, s.ID.TestPrefix()) {
				tests = append(tests, test)
			}
		}
	}
	slices.Sort(tests)
	return tests
}
