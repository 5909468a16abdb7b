package main

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/book/lesson"
	"github.com/edo/edo/internal/kit/step"
)

var (
	root = os.DirFS("../../..")

	stepRow   = regexp.MustCompile(`(?m)^\| \[(\d+\.\d+) (.*?)\]\((.*?)\) \| (.*?) \|`)
	qualified = regexp.MustCompile("`([a-z]+)\\.([\\w.]+)")
)

func page(t *testing.T, name string) string {
	t.Helper()
	text, err := lesson.ReadFile(root, name)
	require.NoError(t, err)
	return string(text)
}

// folderOf returns the folder of the package that the pages call name, or "".
func folderOf(name string) string {
	switch name {
	case "final":
		return name
	case "echo":
		return "examples/echo"
	}
	for _, parent := range []string{"final/", "final/internal/"} {
		if _, err := fs.Stat(root, parent+name); err == nil {
			return parent + name
		}
	}
	return ""
}

func TestTheTourGivesEachStepACounterpart(t *testing.T) {
	steps, err := step.Scan(root)
	require.NoError(t, err)
	require.NotEmpty(t, steps)
	rows := stepRow.FindAllStringSubmatch(page(t, "site/pages/10-tour.md"), -1)
	require.Len(t, rows, len(steps), "the tour needs a row for each step")

	for i, s := range steps {
		id, title, link, counterparts := rows[i][1], rows[i][2], rows[i][3], rows[i][4]
		require.Equal(t, s.ID.String(), id, "the rows go in the book's order")
		source := s.Dir() + "/lesson.md"
		assert.Equal(t, "../../"+source+"#"+s.ID.Anchor(), link)
		assert.True(t, strings.Contains(page(t, source), "### Step "+id+": "+title+"\n"), "step %s is not called %q", id, title)
		for counterpart := range strings.SplitSeq(counterparts, ", ") {
			name := qualified.FindStringSubmatch(counterpart)
			assert.True(t, name != nil && folderOf(name[1]) != "", "step %s: %s is in no package", id, counterpart)
		}
	}
}

func TestEveryNameInTheToursIsDeclared(t *testing.T) {
	pages, err := fs.Glob(root, "site/pages/[1-6]0-*.md")
	require.NoError(t, err)
	require.NotEmpty(t, pages)
	decls := map[string][]lesson.Decl{}
	for _, source := range append(pages, "site/pages/glossary.md") {
		for _, name := range qualified.FindAllStringSubmatch(page(t, source), -1) {
			folder := folderOf(name[1])
			if folder == "" || name[2] == "go" { // a variable, a package of Go's, or a file
				continue
			}
			if decls[folder] == nil {
				decls[folder], err = lesson.Decls(root, folder)
				require.NoError(t, err)
			}
			_, err := lesson.Pick(root, decls[folder], folder, name[2])
			assert.NoError(t, err, source)
		}
	}
}

func TestTheRequestRunsTheExamplesOwnCode(t *testing.T) {
	for _, name := range []string{"serve", "echo"} {
		example, err := lesson.Lookup(root, "examples/echo", name)
		require.NoError(t, err)
		ours, err := lesson.Lookup(root, "site/programs/live", name)
		require.NoError(t, err)
		assert.Equal(t, example.Text, ours.Text)
	}
}
