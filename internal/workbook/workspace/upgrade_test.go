package workspace

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/edo/edo/internal/workbook/booktest"
)

// revised returns the book with pairs of old and new text replaced in a file.
func revised(source fstest.MapFS, name string, pairs ...string) fstest.MapFS {
	var text string
	if file := source[name]; file != nil {
		text = string(file.Data)
	}
	for i := 0; i < len(pairs); i += 2 {
		text = strings.Replace(text, pairs[i], pairs[i+1], 1)
	}
	source[name] = &fstest.MapFile{Data: []byte(text)}
	return source
}

// upgrade upgrades dir, and checks that a second time changes nothing.
func upgrade(t *testing.T, dir string, source fstest.MapFS) Receipt {
	t.Helper()
	w, err := readBook(t, source).Open(dir)
	require.NoError(t, err)
	receipt, err := w.Upgrade()
	require.NoError(t, err)
	assert.False(t, w.UpgradeDue())
	again, err := w.Upgrade()
	require.NoError(t, err)
	assert.Empty(t, again.Changed)
	return receipt
}

func secondEdition() fstest.MapFS {
	source := revised(booktest.Source(), sums,
		"returns the sum", "returns a plus b",
		"kit.One", "kit.One * 1",
		"// Show", "// Double doubles.\n//\n//edo:step 1.3\nfunc Double(n int) int {\n\treturn 2 * n\n}\n\n// Show")
	revised(source, "chapters/01-sums/sums_test.go", "two and two", "2 and 2")
	revised(source, "chapters/03-new/new.go", "", "package new\n\n//edo:step 3.1\nfunc F() { secret() }\n")
	delete(source, "chapters/01-sums/doc.go")
	return source
}

func TestUpgradeOfAnUntouchedWorkspaceIsAFreshOne(t *testing.T) {
	w, dir := fresh(t), t.TempDir()
	old, err := readBook(t, secondEdition()).Open(w.Dir)
	require.NoError(t, err)
	assert.True(t, old.UpgradeDue())
	assert.Empty(t, upgrade(t, w.Dir, secondEdition()).Kept)
	require.NoError(t, Create(dir, secondEdition()))
	assert.Equal(t, booktest.Tree(t, dir), booktest.Tree(t, w.Dir))
}

func TestUpgradeLeavesTheReadersCodeWhole(t *testing.T) {
	w, dir := fresh(t), t.TempDir()
	work := func(dir string) {
		booktest.Replace(t, dir, sums, blank(1, 1), "return b + a")
		booktest.Replace(t, dir, sums, "// Add", "// My note.\n// Add")
		booktest.Write(t, dir, sums, "\ufeff"+strings.ReplaceAll(booktest.Read(t, dir, sums)+helper, "\n", "\r\n"))
		booktest.Write(t, dir, "chapters/01-sums/mine.go", "package sums\n\nvar mine = 1\n")
	}
	work(w.Dir)
	mine := booktest.Read(t, w.Dir, sums)
	booktest.Write(t, w.Dir, "chapters/01-sums/sums_test.go", "package sums // changed\n")

	receipt := upgrade(t, w.Dir, secondEdition())
	require.NoError(t, Create(dir, secondEdition()))
	work(dir)
	assert.Equal(t, booktest.Tree(t, dir+"/chapters"), booktest.Tree(t, w.Path("chapters")))
	require.Len(t, receipt.Kept, 2)
	assert.Equal(t, mine, booktest.Read(t, w.Dir, receipt.Kept[0]))
	assert.Equal(t, "package sums // changed\n", booktest.Read(t, w.Dir, receipt.Kept[1]))
}

func TestUpgradeMergesDeclarations(t *testing.T) {
	const (
		add   = "// Add returns the sum.\n//\n//edo:step 1.1\nfunc Add(a, b int) int {\n\treturn a + b\n}\n\n"
		moved = "chapters/01-sums/add.go"
	)
	for name, c := range map[string]struct {
		book       fstest.MapFS
		reader     [2]string
		has, lacks string
		note       string
	}{
		"a new signature": {
			book: revised(booktest.Source(), sums, "Add(a, b int) int", "Add(a, b int64) int64"),
			has:  "Add(a, b int64) int64 {\n\treturn b + a", note: "new signature",
		},
		"changed by both": {
			book:   revised(booktest.Source(), sums, "kit.One", "kit.One + 1"),
			reader: [2]string{"kit.One", "kit.One + 2"},
			has:    "kit.One + 2", note: "both you and the book have changed Unit",
		},
		"a renumbered step": {
			book: revised(booktest.Source(), sums, "step 1.1", "step 1.5", "step 1.2", "step 1.6"),
			has:  "//edo:step 1.5\nfunc Add(a, b int) int {\n\treturn b + a", lacks: "step 1.1",
		},
		"a step that is gone": {
			book: revised(booktest.Source(), sums, add, ""),
			has:  "sum.\nfunc Add(a, b int) int {\n\treturn b + a", note: "no longer part of the book",
		},
		"a step that is now supplied": {
			book: revised(booktest.Source(), sums, "//\n//edo:step 1.2\n", ""),
			has:  "return strconv.Itoa(n)",
		},
		"a step that has moved": {
			book: revised(revised(booktest.Source(), sums, add, ""), moved, "", "package sums\n\n"+add),
			has:  "return b + a",
		},
		"a helper whose name the book takes": {
			book:   revised(booktest.Source(), sums, "// Show", "func twice() {}\n\n// Show"),
			reader: [2]string{"// Show", helper + "\n// Show"},
			has:    helper, note: "a twice of its own",
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := fresh(t)
			booktest.Replace(t, w.Dir, sums, blank(1, 1), "return b + a")
			booktest.Replace(t, w.Dir, sums, c.reader[0], c.reader[1])
			receipt := upgrade(t, w.Dir, c.book)
			text := booktest.Read(t, w.Dir, sums)
			assert.Contains(t, text, c.has)
			if c.lacks != "" {
				assert.NotContains(t, text, c.lacks)
			}
			if c.note == "" {
				assert.Empty(t, receipt.Notes)
			} else {
				assert.Contains(t, strings.Join(receipt.Notes, "\n"), c.note)
			}
			assert.NoFileExists(t, w.Path(moved), "Add would be declared twice")
		})
	}
}

func TestUpgradeKeepsTheReadersFilesAndModules(t *testing.T) {
	w := fresh(t)
	booktest.Write(t, w.Dir, "chapters/01-sums/more_test.go", "package sums // mine\n")
	booktest.Write(t, w.Dir, "go.mod", booktest.Read(t, w.Dir, "go.mod")+"\nrequire example.com/mine v1.0.0\n")
	require.NoError(t, os.Rename(w.Path(sums), w.Path("chapters/01-sums/renamed.go")))
	source := revised(booktest.Source(), "chapters/01-sums/more_test.go", "", "package sums // the book's\n")
	upgrade(t, w.Dir, revised(source, "go.mod", "github.com/yuin/goldmark v1.8.7", "golang.org/x/sys v0.50.0"))

	tree := booktest.Tree(t, w.Dir)
	assert.Equal(t, "package sums // mine\n", tree["chapters/01-sums/my_more_test.go"])
	assert.Equal(t, "package sums // the book's\n", tree["chapters/01-sums/more_test.go"])
	assert.Contains(t, tree["go.mod"], "example.com/mine v1.0.0")
	assert.Contains(t, tree["go.mod"], "golang.org/x/sys v0.50.0")
	assert.NotContains(t, tree, sums)
}

func TestUpgradeWaitsForAFileThatDoesNotParse(t *testing.T) {
	w := fresh(t)
	booktest.Replace(t, w.Dir, sums, blank(1, 1), "return (")
	before := booktest.Tree(t, w.Dir)
	w.Book = readBook(t, secondEdition())
	_, err := w.Upgrade()
	assert.ErrorContains(t, err, sums+":")
	assert.Equal(t, before, booktest.Tree(t, w.Dir))
}

// The archive is a workspace as the first edo wrote it, with step 1.1 written.
// Readers have such workspaces, so it must never be regenerated.
func TestFormat1StillOpensAndUpgrades(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/format1.txtar")
	require.NoError(t, err)
	dir := t.TempDir()
	for _, file := range archive.Files {
		booktest.Write(t, dir, file.Name, string(file.Data))
	}
	receipt := upgrade(t, dir, secondEdition())
	assert.Len(t, receipt.Kept, 1, "only one file had been edited")
	for _, want := range []string{"return b + a // mine", "returns a plus b", "kit.One * 1", blank(1, 3)} {
		assert.Contains(t, booktest.Read(t, dir, sums), want)
	}
	w, err := readBook(t, secondEdition()).Open(dir)
	require.NoError(t, err)
	taken, err := w.TakeHint(w.Book.Steps[0].ID, 3)
	require.NoError(t, err)
	assert.Equal(t, 2, taken)
}
