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
)

var testFunc = regexp.MustCompile(`(?m)^func (TestStep\w+)\(`)

// Tests returns the names of the tests that the book has for a step on this
// system, or nil if the workspace's are from another version of the book.
func (w *Workspace) Tests(s step.Step) []string {
	if w.UpgradeDue() {
		return nil
	}
	system := build.Default
	system.BuildTags = w.Book.tags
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
