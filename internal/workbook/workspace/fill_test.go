package workspace

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/workbook/booktest"
)

const helper = "\n// twice is mine.\nfunc twice(n int) int   { return n+n } // oddly spaced\n"

func reference(name string) string { return string(booktest.Source()[name].Data) }

func TestSolveAllGivesTheBookAndResetGivesTheStarters(t *testing.T) {
	w := fresh(t)
	starters := booktest.Tree(t, w.Path("chapters"))
	receipt, err := w.Solve(all)
	require.NoError(t, err)
	assert.Empty(t, receipt.Kept, "a starter is not worth a copy")
	for name := range w.Book.solved {
		assert.Equal(t, reference(name), booktest.Read(t, w.Dir, name))
	}
	_, err = w.Reset(all)
	require.NoError(t, err)
	assert.Equal(t, starters, booktest.Tree(t, w.Path("chapters")))
}

func TestSolveTouchesOnlyItsStep(t *testing.T) {
	for name, save := range map[string]func(string) string{
		"LF":           func(s string) string { return s },
		"BOM and CRLF": func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
	} {
		w := fresh(t)
		own := func(text string) string {
			return strings.Replace(text, "// Add ", "// 我的 note\n// Add ", 1) + helper
		}
		mine := save(strings.Replace(own(booktest.Read(t, w.Dir, sums)), blank(1, 1), "return b + a // mine", 1))
		booktest.Write(t, w.Dir, sums, mine)
		require.NoError(t, os.Chmod(w.Path(sums), 0o400)) // of a mode, Windows keeps only that it is read-only
		was, err := os.Stat(w.Path(sums))
		require.NoError(t, err)

		receipt, err := w.Solve(only("1.2"))
		require.NoError(t, err)
		assert.Equal(t, save(strings.Replace(own(reference(sums)), "return a + b", "return b + a // mine", 1)), booktest.Read(t, w.Dir, sums), name)
		assert.Equal(t, []string{sums}, receipt.Changed)
		require.Len(t, receipt.Kept, 1)
		assert.Equal(t, mine, booktest.Read(t, w.Dir, receipt.Kept[0]))
		info, err := os.Stat(w.Path(sums))
		require.NoError(t, err)
		assert.Equal(t, was.Mode(), info.Mode())

		again, err := w.Solve(only("1.2"))
		require.NoError(t, err)
		assert.Empty(t, again.Changed)
	}
}

func TestCopiesNeverReplaceEachOther(t *testing.T) {
	w := fresh(t)
	kept := map[string]string{}
	for _, body := range []string{"return 1", "return 2", "return 3"} {
		booktest.Replace(t, w.Dir, sums, blank(1, 1), body)
		receipt, err := w.Reset(only("1.1"))
		require.NoError(t, err)
		kept[body] = receipt.Kept[0]
	}
	for body, name := range kept {
		assert.Contains(t, booktest.Read(t, w.Dir, name), body)
	}
}

func TestSolveMendsWhatTheReaderDid(t *testing.T) {
	add := "// Add returns the sum.\n//\n//edo:step 1.1\nfunc Add(a, b int) int {\n\t" + blank(1, 1) + "\n}\n\n"
	for name, edit := range map[string][2]string{
		"renamed parameters": {"Add(a, b int)", "Add(x, y int)"},
		"no directive":       {"//\n//edo:step 1.1\n", ""},
		"no function":        {add, ""},
		"a missing brace":    {blank(1, 1), "if a > b {"},
		"an open string":     {blank(1, 1), "return `"},
		"an open comment":    {blank(1, 1), "/* later"},
		"a broken signature": {"Add(a, b int) int {", "Add(a, b int int {"},
		"an unused import":   {"\n// Unit", "import \"os\"\n\n// Unit"},
	} {
		w := fresh(t)
		booktest.Replace(t, w.Dir, sums, edit[0], edit[1])
		_, err := w.Solve(all)
		require.NoError(t, err, name)
		assert.Equal(t, reference(sums), booktest.Read(t, w.Dir, sums), name)
	}
}

func TestSolveRestoresAFile(t *testing.T) {
	w := fresh(t)
	for _, lose := range []func(string) error{os.Remove, func(name string) error { return os.Truncate(name, 0) }} {
		require.NoError(t, lose(w.Path(sums)))
		_, err := w.Solve(all)
		require.NoError(t, err)
		assert.Equal(t, reference(sums), booktest.Read(t, w.Dir, sums))
	}

	booktest.Write(t, w.Dir, sums, "not Go at all\n")
	_, err := w.Solve(all)
	require.NoError(t, err)
	for _, want := range []string{"package sums", "// not Go at all", "const Unit", "return a + b", `"strconv"`, `/kit"`} {
		assert.Contains(t, booktest.Read(t, w.Dir, sums), want)
	}
}

func TestSolveFollowsAMovedFunction(t *testing.T) {
	w := fresh(t)
	const mine, epoll = "chapters/01-sums/mine.go", "chapters/02-more/poller_epoll.go"
	require.NoError(t, os.Rename(w.Path(sums), w.Path(mine)))
	require.NoError(t, os.Rename(w.Path(epoll), w.Path("chapters/02-more/mine.go")))
	_, err := w.Solve(all)
	require.NoError(t, err)
	assert.Equal(t, reference(sums), booktest.Read(t, w.Dir, mine))
	assert.Equal(t, reference(epoll), booktest.Read(t, w.Dir, "chapters/02-more/mine.go"))
	assert.NoFileExists(t, w.Path(sums))
}

func TestSolveWritesThroughALink(t *testing.T) {
	booktest.NeedLinks(t)
	w := fresh(t)
	require.NoError(t, os.Rename(w.Path(sums), w.Path("real.txt")))
	require.NoError(t, os.Symlink(w.Path("real.txt"), w.Path(sums)))
	_, err := w.Solve(all)
	require.NoError(t, err)
	assert.Equal(t, reference(sums), booktest.Read(t, w.Dir, "real.txt"))
}
