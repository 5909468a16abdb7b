package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/workbook/booktest"
)

const (
	twice       = "projects/twice/twice.go"
	blankDouble = `panic("TODO step twice.1: write this")`
)

// saveLast makes a file the one that was saved last, however coarse the clock.
func (r reader) saveLast(name string) {
	r.Helper()
	past := time.Now().Add(-time.Hour)
	for other := range booktest.Tree(r, r.dir) {
		if other != name {
			require.NoError(r, os.Chtimes(filepath.Join(r.dir, other), past, past))
		}
	}
	require.NoError(r, os.Chtimes(filepath.Join(r.dir, name), past, past.Add(time.Minute)))
}

func TestProjectsAreListedAndAdded(t *testing.T) {
	assert.Contains(t, reader{t, t.TempDir(), booktest.Source()}.run(0, "project"), "twice  Doubling\n         2 stages; needs chapter 1; not begun\n")

	r := newReader(t)
	out := r.run(0, "project", "twice")
	assert.Contains(t, out, "go test ./projects/twice/...")
	assert.Contains(t, out, "Chapters with unwritten steps: 1.")
	assert.Contains(t, r.run(0, "project"), "needs chapter 1; begun\n")
	assert.Contains(t, r.run(0, "project", "twice"), "was left as it is")

	before := booktest.Tree(t, r.dir)
	for args, want := range map[string]string{
		"project nope":      `there is no project "nope": the projects are mend, twice`,
		"solve 1.1 nope":    "or name a project: mend, twice",
		"solve 1.1 twice.2": "is solved whole: `edo solve twice`",
		"reset twice.1":     "is reset whole",
		"hint twice.3":      "there is no stage twice.3",
		"reset mend":        "you have not begun project mend",
		"diff mend.1":       "you have not begun project mend",
	} {
		assert.Contains(t, r.run(2, strings.Fields(args)...), want)
	}
	assert.Equal(t, before, booktest.Tree(t, r.dir))

	r.source["chapters/01-sums/README.md"].Data = []byte("Revised.")
	assert.Contains(t, r.run(0, "project", "mend"), "Run `edo upgrade` first")
}

func TestCommandsFollowTheProjectThatTheReaderWorksIn(t *testing.T) {
	t.Parallel()
	r := newReader(t, "1.1")
	r.run(0, "project", "twice")
	assert.Contains(t, r.run(1, "check"), "Project twice runs on your chapter 1.\n\nNext: Step 1.2")
	r.run(0, "solve", "1.2")
	assert.Contains(t, r.run(1, "check"), "Next: Stage twice.1: Double\n\n  Write  Double in projects/twice/twice.go:")

	r.replace(twice, blankDouble, "return 2 * n")
	assert.Contains(t, r.run(1, "check", "--json"), `{"id":"2.2","status":"todo"}],"projects":[{"name":"twice","status":"fail",`+
		`"stages":[{"id":"twice.1","status":"pass"},{"id":"twice.2","status":"fail"}]}]}`)
	assert.Contains(t, r.run(0, "project"), "at twice.2")
	assert.Contains(t, r.run(0, "diff"), "- \treturn 2 * n\n+ \treturn floor(")
	assert.Contains(t, r.run(2, "reset"), "only if you name it: `edo reset twice`")
	r.replace(twice, "2 * n", "2 * m")
	assert.Contains(t, r.run(0, "hint"), "Look at max.", "a compile error leaves the reader at their stage")

	r.saveLast("chapters/02-more/more.go")
	assert.Contains(t, r.run(0, "hint"), "Step 2.1")
	assert.Contains(t, r.run(0, "hint", "twice"), "Stage twice.2")
	r.dir = filepath.Join(r.dir, "projects/twice")
	assert.Contains(t, r.run(1, "check"), "Project twice does not compile. Stage twice.2")
}

func TestAProjectPassesOnlyIfGoTestWould(t *testing.T) {
	t.Parallel()
	r := newReader(t, "--all")
	assert.Contains(t, r.run(0, "check"), `"On your own", projects.html`)
	r.run(0, "solve", "twice")
	assert.Contains(t, r.run(0, "check"), "Every project that you have begun passes too.")

	booktest.Write(t, r.dir, "projects/twice/sub/my_test.go", "package sub\nimport \"testing\"\nfunc TestMine(t *testing.T) { t.Fatal(\"my own\") }\n")
	assert.Contains(t, r.run(1, "check"), "my own")
	require.NoError(t, os.RemoveAll(r.dir+"/projects/twice/sub"))

	r.replace(sums, "a + b", "a * b") // two and two still make four
	out := r.run(1, "check")
	assert.Contains(t, out, "Failing: Stage twice.1")
	assert.Contains(t, out, "Look at your chapter 1")
}

func TestAnEditRunsOnlyWhatIsBuiltFromIt(t *testing.T) {
	t.Parallel()
	r := newReader(t, "--all")
	r.run(0, "solve", "twice")
	log := filepath.Join(t.TempDir(), "ran")
	for dir, pkg := range map[string]string{"chapters/02-more": "more", "projects/twice": "twice"} {
		booktest.Write(t, r.dir, dir+"/log_test.go",
			fmt.Sprintf("package %s\nimport \"os\"\nfunc init() { os.MkdirAll(%q, 0o777) }\n", pkg, filepath.Join(log, pkg)))
	}
	ranAfter := func(name string) (ran []string) {
		require.NoError(t, os.RemoveAll(log))
		booktest.Write(t, r.dir, name, booktest.Read(t, r.dir, name)+"\nfunc init() { println() }\n") // a new binary, for go test has a cache too
		r.run(0, "check")
		entries, _ := os.ReadDir(log)
		for _, entry := range entries {
			ran = append(ran, entry.Name())
		}
		return ran
	}
	assert.Equal(t, []string{"more", "twice"}, ranAfter(sums))
	assert.Equal(t, []string{"twice"}, ranAfter(twice))
	assert.Equal(t, []string{"more"}, ranAfter("chapters/02-more/more.go"))
}

func TestAStageWithItsOwnFolderIsSolvedAlone(t *testing.T) {
	t.Parallel()
	r := newReader(t)
	assert.Equal(t, "Put the reference in projects/mend/two.\n", r.run(0, "solve", "mend.2"))
	assert.Contains(t, r.run(1, "check", "--json"), `[{"id":"mend.1","status":"fail"},{"id":"mend.2","status":"pass"}]`)
	out := r.run(0, "diff", "mend.1")
	assert.Contains(t, out, "- func N() int { return -1 }\n+ func N() int { return 1 }\n")
	assert.NotContains(t, out, "two")

	r.run(0, "solve", "mend")
	r.run(0, "reset", "mend.1")
	assert.Contains(t, booktest.Read(t, r.dir, "projects/mend/one/one.go"), "return -1")
	assert.Contains(t, booktest.Read(t, r.dir, "projects/mend/two/two.go"), "return 2")
}

func TestWatchFollowsAProject(t *testing.T) {
	t.Parallel()
	r := newReader(t, "--through", "1")
	r.run(0, "project", "twice")
	await := r.background("--port", "0")
	url := bookURL.FindString(await("twice.html#stage-twice-1"))
	r.replace(twice, blankDouble, "return max(2*n, 0)")
	await("Project twice is done.\n\nNext: Step 2.1")
	assert.Contains(t, get(t, url+"progress.json"), `{"name":"twice","status":"pass"`)
}

func TestDiffOfHugeFiles(t *testing.T) {
	a, b := slices.Repeat([]string{"a"}, 200_000), slices.Repeat([]string{"b"}, 200_000)
	assert.Len(t, diff(a, b), 400_000)
	assert.Equal(t, []string{"…", "  a", "  a", "  a", "+ new", "  b", "  b", "  b", "…"},
		abridge(diff(slices.Concat(a, b), slices.Concat(a, []string{"new"}, b))))
}
