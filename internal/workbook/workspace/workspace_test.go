package workspace

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/kit/step"
	"github.com/edo/edo/internal/workbook/booktest"
)

const sums = "chapters/01-sums/sums.go"

func readBook(t *testing.T, source fs.FS) *Book {
	t.Helper()
	book, err := ReadBook(source)
	require.NoError(t, err)
	return book
}

func fresh(t *testing.T) *Workspace {
	t.Helper()
	w, err := readBook(t, booktest.Source()).Create(booktest.Dir(t))
	require.NoError(t, err)
	return w
}

func all(step.ID) bool { return true }

func only(text string) func(step.ID) bool {
	return func(id step.ID) bool { return id.String() == text }
}

func blank(chapter, number int) string { return step.ID{Chapter: chapter, Number: number}.BlankBody() }

func TestCreateSuppliesStartersAndNoSolutions(t *testing.T) {
	w := fresh(t)
	tree := booktest.Tree(t, w.Dir)
	assert.Equal(t, []string{
		".edo/.gitignore", ".edo/workspace.json", "README.md",
		"chapters/01-sums/README.md", "chapters/01-sums/doc.go", sums, "chapters/01-sums/sums_test.go",
		"chapters/02-more/more.go", "chapters/02-more/more_test.go",
		"chapters/02-more/poller_epoll.go", "chapters/02-more/poller_poll.go",
		"go.mod", "internal/kit/kit.go",
	}, slices.Sorted(maps.Keys(tree)))
	assert.Equal(t, "module example.com/book\n\ngo 1.26.0\n", tree["go.mod"])
	assert.Contains(t, tree["chapters/02-more/poller_poll.go"], blank(2, 2))
	assert.Contains(t, tree["chapters/02-more/poller_epoll.go"], blank(2, 2))
	for name, text := range tree {
		assert.NotContains(t, text, "a + b", name)
	}
	assert.False(t, w.UpgradeDue())
}

func TestCreateNeverOverwrites(t *testing.T) {
	w := fresh(t)
	booktest.Write(t, w.Dir, sums, "mine")
	before := booktest.Tree(t, w.Dir)
	assert.ErrorIs(t, Create(w.Dir, booktest.Source()), ErrExists)
	assert.Equal(t, before, booktest.Tree(t, w.Dir))

	dir := t.TempDir()
	booktest.Write(t, dir, "notes.txt", "mine")
	assert.ErrorContains(t, Create(dir, booktest.Source()), "not empty (it holds notes.txt)")
	assert.Equal(t, map[string]string{"notes.txt": "mine"}, booktest.Tree(t, dir))
}

func TestFind(t *testing.T) {
	book, checkout := readBook(t, booktest.Source()), t.TempDir()
	booktest.Write(t, checkout, "cmd/edo/main.go", "")
	require.NoError(t, os.CopyFS(checkout, booktest.Source()))
	_, err := book.Find(checkout)
	require.ErrorIs(t, err, ErrNotFound)

	made, err := book.Create(Home(filepath.Join(checkout, "chapters")))
	require.NoError(t, err)
	for _, from := range []string{"", "chapters/01-sums", "workspace", "workspace/chapters/02-more"} {
		w, err := book.Find(filepath.Join(checkout, from))
		require.NoError(t, err, from)
		assert.Equal(t, filepath.Join(checkout, "workspace"), w.Dir)
		assert.Equal(t, made.record, w.record)
	}
}

func TestOpenRefusesWhatItCannotRead(t *testing.T) {
	w := fresh(t)
	for text, want := range map[string]string{
		`{"format":2,"files":[]}`:               "has format 2, and this edo reads formats up to 1",
		`{"format":`:                            "is damaged",
		`{}`:                                    "has no format number",
		`{"format":1,"files":{"../out.go":{}}}`: "outside the workspace",
	} {
		booktest.Write(t, w.Dir, recordFile, text)
		_, err := w.Book.Open(w.Dir)
		assert.ErrorContains(t, err, want)
	}
}
