package check

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/book/lesson"
)

func TestScrubHidesTheMachine(t *testing.T) {
	temporary := filepath.ToSlash(filepath.Clean(os.TempDir()))
	got := scrub("/my book/a.go:3  \nin /my book\n/mods/x/y.go /sdk/src/z.go\nopen "+temporary+"/run123/f\n", "/my book", "/mods", "/sdk")
	require.Equal(t, "a.go:3\nin .\n$GOMODCACHE/x/y.go $GOROOT/src/z.go\nopen $TMPDIR/f\n", got)
}

func TestScrubHidesAColdModuleCache(t *testing.T) {
	got := scrub("go: downloading example.com/a v1.0.0\ngo: downloading example.com/b v0.2.0\nok\n", "/book", "/mods", "/sdk")
	require.Equal(t, "ok\n", got)
}

// repository is Edo's own tree.
const repository = "../../.."

func TestOnlyWhatIsSaidToVaryMayDiffer(t *testing.T) {
	for _, c := range []struct {
		patterns, old, now string
		same               bool
	}{
		{"", "with 127 units", "with 5 units", false},
		{"", "a  b", "a b", false},
		{"", "a\n", "a\nb\n", false},
		{"", "a\n", "a", false},
		{"", "--- FAIL: TestStep1 (0.00s)\nFAIL\tp\t0.1s", "--- FAIL: TestStep1 (1.20s)\nFAIL\tp\t12.345s", true},
		{"", "--- FAIL: TestStep1 (0.00s)", "--- FAIL: TestStep2 (0.00s)", false},
		{"after # ms", "needs 10 ms after  10 ms", "needs 10 ms after 1,012 ms", true},
		{"after # ms", "needs 10 ms after 10 ms", "needs 20 ms after 10 ms", false},
		{"after # ms", "after 10 ms\n127 units", "after 11 ms\n5 units", false},
		{"after # ms", "after 10 ms", "after 10 s", false},
		{"idle # at #.", "idle 980µs at 0xc000012345.", "idle 1.2s at 0xff.", true},
		{"~ bytes", "3,035 bytes", "2,990 bytes", true},
		{"~ bytes", "192 bytes", "212 bytes", false},
		{"~ bytes", "192 bytes", "5 bytes", false},
		{"~ goroutines", "0 goroutines", "1 goroutines", false},
		{"ID NAME", "ID  NAME", " ID NAME", true},
	} {
		varies, err := readVaries(fstest.MapFS{"p/" + variesFile: {Data: []byte("\ufeff// A reason.\r\na.txt\r\n\t" + c.patterns + "\r\n")}}, "p")
		require.NoError(t, err)
		err = sameRun("a.txt", c.old, c.now, slices.Concat(varies["p/recorded/a.txt"], testTimes))
		require.Equal(t, c.same, err == nil, "%+v: %v", c, err)
	}
}

func TestFaultyPatternsAreNamed(t *testing.T) {
	_, err := readVaries(fstest.MapFS{"p/" + variesFile: {Data: []byte("\n\t# ms\n")}}, "p")
	require.ErrorContains(t, err, "varies.txt:2: name a recording")

	varies, err := readVaries(fstest.MapFS{"p/" + variesFile: {Data: []byte("a.txt\n\t# ms\n\t# ns\n")}}, "p")
	require.NoError(t, err)
	require.EqualError(t, unmatched("a.txt", "3 ms\n", varies["p/recorded/a.txt"]), "line 3 of recorded/varies.txt matches nothing in a.txt")
}

func TestTheBooksPatternsMatchItsRecordings(t *testing.T) {
	root := os.DirFS(repository)
	dirs, err := fs.Glob(root, "chapters/0*")
	require.NoError(t, err)
	for _, dir := range append(dirs, sitePages) {
		varies, err := readVaries(root, dir)
		require.NoError(t, err)
		require.NotEmpty(t, varies, dir)
		for file, patterns := range varies {
			text, err := lesson.ReadFile(root, file)
			require.NoError(t, err)
			assert.NoError(t, unmatched(file, string(text), patterns))
		}
	}
}

func TestTheToursBudgetIsComparedExactly(t *testing.T) {
	const file = sitePages + "/recorded/one-request.txt"
	root := os.DirFS(repository)
	varies, err := readVaries(root, sitePages)
	require.NoError(t, err)
	text, err := lesson.ReadFile(root, file)
	require.NoError(t, err)
	err = sameRun(file, string(text), strings.Replace(string(text), "127 units", "5 units", 1), slices.Concat(varies[file], testTimes))
	require.ErrorContains(t, err, "5 units")
}

func TestRepeatedFiguresAgreeWithTheirSource(t *testing.T) {
	for _, c := range factCopies {
		assert.NoError(t, c.refresh(repository, true))
	}
}

func TestAStaleCopyIsReportedAndRewritten(t *testing.T) {
	b := newBook(t)
	b.write("run.txt", "4096 bytes each\n")
	b.write("copy.md", "It takes 5 bytes.\nYes, 4,096 bytes.\n")
	c := factCopy{sums + "/copy.md", `(\d[\d,]*) bytes`, withCommas(partOf(sums+"/run.txt", `(\d+) bytes`))}
	require.ErrorContains(t, c.refresh(b.Root, true), "copy.md:1 has\n  | It takes 5 bytes.")
	require.NoError(t, c.refresh(b.Root, false))
	require.Equal(t, "It takes 4,096 bytes.\nYes, 4,096 bytes.\n", b.read("copy.md"))

	b.write("copy.md", "Other words.\n")
	require.ErrorContains(t, c.refresh(b.Root, false), "nothing in "+c.file+" matches")
}

func FuzzVaries(f *testing.F) {
	f.Add("a.txt\n\t#~ (# ms\n\t#\n", "12,3 (4.5 ms\n")
	f.Fuzz(func(t *testing.T, patterns, text string) {
		varies, _ := readVaries(fstest.MapFS{"p/" + variesFile: {Data: []byte(patterns)}}, "p")
		for file, list := range varies {
			require.NoError(t, sameRun(file, text, text, list))
			require.Error(t, sameRun(file, text, text+"\nmore", list))
		}
	})
}
