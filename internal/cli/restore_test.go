package cli

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/workbook/booktest"
)

// typing runs a command at a terminal, where the reader answers any question so.
func (r reader) typing(answer string, status int, args ...string) string {
	r.Helper()
	var out transcript
	env := r.env(&out)
	env.Keyboard = strings.NewReader(answer)
	require.Equal(r, status, Run(r.Context(), env, args), "edo %s:\n%s", args, &out)
	return out.String()
}

func (r reader) tree(dir string) map[string]string { return booktest.Tree(r, r.dir+"/"+dir) }

func TestSolvingAChapterTouchesNoOther(t *testing.T) {
	r := newReader(t)
	r.replace(sums, blankAdd, "return b + a")
	first := r.tree("chapters/01-sums")
	assert.Contains(t, r.typing("", 0, "solve", "2"), "Put the reference in 2 steps, from 2.1 to 2.2.")
	assert.Equal(t, first, r.tree("chapters/01-sums"))
	assert.Equal(t, string(r.source["chapters/02-more/more.go"].Data), r.tree("chapters")["02-more/more.go"])
	assert.Contains(t, r.run(2, "solve", "3"), "there is no chapter 3: the book has chapters 1 to 2")
}

func TestRestore(t *testing.T) {
	const more = "chapters/02-more/more.go"
	r := newReader(t)
	assert.Contains(t, r.run(2, "restore"), "no solve or reset has kept a copy of your code")
	assert.Equal(t, "There are no copies.\n", r.run(0, "restore", "--list"))

	r.replace(sums, blankAdd, "return b + a")
	r.replace(more, `panic("TODO step 2.1: write this")`, "return 3 * n")
	mine := r.tree("chapters")
	assert.Contains(t, r.run(0, "solve", "1", "2.1"), "Back   edo restore puts back what was kept")
	solved := r.tree("chapters")
	assert.Contains(t, r.run(0, "restore"), "held nothing of yours has no copy")
	assert.Equal(t, mine, r.tree("chapters"))
	r.run(0, "restore")
	assert.Equal(t, solved, r.tree("chapters"), "a restore undoes a restore")

	r.run(0, "restore", "2")
	assert.Equal(t, mine["02-more/more.go"], r.tree("chapters")["02-more/more.go"])
	assert.Equal(t, solved["01-sums/sums.go"], r.tree("chapters")["01-sums/sums.go"])

	r.replace(sums, "strconv.Itoa(n)", `"" + strconv.Itoa(n)`)
	want := strings.Replace(r.tree("chapters")["01-sums/sums.go"], "a + b", "b + a", 1)
	r.run(0, "restore", "1.1")
	assert.Equal(t, want, r.tree("chapters")["01-sums/sums.go"], "later work in the file stays")

	list := r.run(0, "restore", "--list")
	assert.Regexp(t, `^\S+-restore\S*\n  `+sums+`\n\S+-restore\S*\n  `+more+`\n`, list)
	oldest := regexp.MustCompile(`\S+-solve`).FindString(list)
	r.run(0, "restore", oldest)
	assert.Equal(t, mine, r.tree("chapters"))
	assert.Contains(t, r.run(0, "restore", oldest), "already the same")

	for args, want := range map[string]string{
		"2.2":     "no copy has another answer of yours to step 2.2",
		"twice":   "has kept a copy of project twice",
		"../..":   "`edo restore --list` names the copies",
		"twice.1": "is restored whole",
	} {
		assert.Contains(t, r.run(2, "restore", args), want)
	}
}

func TestRestoreOfAStepThatWasMovedOrBroken(t *testing.T) {
	r := newReader(t)
	r.replace(sums, "//edo:step 1.1\nfunc Add(a, b int) int {\n\t"+blankAdd+"\n}\n", "")
	r.write("chapters/01-sums/mine.go", "package sums\n\nimport \"cmp\"\n\nfunc Add(x, y int) int { return cmp.Or(x + y) }\n")
	r.run(0, "solve", "1.1")
	r.run(0, "restore", "1.1")
	assert.Regexp(t, `(?s)"cmp".*func Add\(x, y int\) int { return cmp.Or\(x \+ y\) }`, r.tree("chapters")["01-sums/mine.go"])

	r.replace(sums, `panic("TODO step 1.2: write this")`, "for {")
	r.run(0, "solve", "1.2")
	assert.Regexp(t, "does not parse, so only the whole file can be put back: `edo restore \\d+-\\d+-solve", r.run(2, "restore", "1.2"))
}

func TestRestoreOfAProjectLeavesNoneOfTheReference(t *testing.T) {
	r := newReader(t)
	r.run(0, "project", "twice")
	r.replace(twice, blankDouble, "return floor(2 * n)")
	r.write("projects/twice/mine.go", "package twice\nfunc floor(n int) int { return n }\n")
	mine := r.tree("projects")
	r.run(0, "solve", "twice")
	solved := r.tree("projects")
	r.run(0, "restore", "twice")
	assert.Equal(t, mine, r.tree("projects"))
	r.run(0, "restore")
	assert.Equal(t, solved, r.tree("projects"))

	r.replace(twice, "sums.Add(n, n)", "sums.Add(n, 0) * 2")
	edited := r.tree("projects")
	r.run(0, "solve", "twice")
	r.run(0, "restore")
	assert.Equal(t, edited, r.tree("projects"), "the reference's other file was in use")
}

func TestRestoreReadsTheCopiesOfAnOlderEdo(t *testing.T) {
	r := newReader(t, "twice")
	starter := newReader(t)
	starter.run(0, "project", "twice")
	starter.write("projects/twice/mine.go", "package twice\n")
	r.write(".edo/kept/20260101-120000-solve/projects/twice/mine.go.txt", "package twice\n")
	r.write(".edo/kept/20260101-120000-solve/projects/twice/twice.go.txt.swap", "left by a kill")
	r.write(".edo/kept/20260102-120000-upgrade/README.md.txt", "notes")
	require.NoError(t, os.Mkdir(r.dir+"/.edo/kept/20260103-120000-reset", 0o777))
	assert.Contains(t, r.run(0, "restore"), "from before an upgrade")
	assert.Equal(t, starter.tree("projects"), r.tree("projects"))
}
