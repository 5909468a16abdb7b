package cli

import (
	"context"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/workbook/booktest"
)

const (
	sums     = "chapters/01-sums/sums.go"
	blankAdd = `panic("TODO step 1.1: write this")`
)

// A reader runs commands on the small book, from one folder.
type reader struct {
	*testing.T
	dir    string
	source fstest.MapFS
}

func newReader(t *testing.T, solve ...string) reader {
	r := reader{t, booktest.Dir(t), booktest.Source()}
	reader{t, filepath.Dir(r.dir), r.source}.run(0, "start", filepath.Base(r.dir))
	if len(solve) > 0 {
		r.run(0, append([]string{"solve"}, solve...)...)
	}
	return r
}

func bySystem(unix, windows string) string {
	if onWindows {
		return windows
	}
	return unix
}

type transcript struct {
	mu   sync.Mutex
	text strings.Builder
}

func (t *transcript) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.Write(p)
}

func (t *transcript) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.String()
}

func (r reader) env(out *transcript) Env {
	site := func(fs.FS) (map[string][]byte, error) {
		return map[string][]byte{"index.html": []byte("the book"), "404.html": []byte("404")}, nil
	}
	return Env{Source: r.source, BuildSite: site, Dir: r.dir, Self: "edo", Stdout: out, Stderr: out}
}

func (r reader) runTo(ctx context.Context, out *transcript, args ...string) int {
	return Run(ctx, r.env(out), args)
}

func (r reader) run(status int, args ...string) string {
	r.Helper()
	var out transcript
	require.Equal(r, status, r.runTo(r.Context(), &out, args...), "edo %s:\n%s", args, &out)
	return out.String()
}

// statuses returns those of steps 1.1, 1.2, 2.1 and 2.2.
func (r reader) statuses() string {
	r.Helper()
	var out transcript
	status := r.runTo(r.Context(), &out, "check", "--json")
	var report struct{ Steps []struct{ Status string } }
	require.NoError(r, json.Unmarshal([]byte(out.String()), &report), out.String())
	var words []string
	for _, s := range report.Steps {
		words = append(words, s.Status)
	}
	text := strings.Join(words, " ")
	assert.Equal(r, text == "pass pass pass pass", status == 0)
	return text
}

func (r reader) replace(name, old, text string) {
	r.Helper()
	booktest.Replace(r, r.dir, name, old, text)
}

func TestFromBlankToSolved(t *testing.T) {
	t.Parallel()
	r := newReader(t)
	assert.Equal(t, `  01-sums  ··   0/2
  02-more  ··   0/2

Next: Step 1.1: Add two numbers

  Write  Add in chapters/01-sums/sums.go:11
  Read   01-sums.html#step-1-1 in the book (edo serve)
  Test   go test ./chapters/01-sums
         typed in `+r.dir+`
  Stuck  edo hint
`, r.run(1, "check"))

	assert.Contains(t, r.run(0, "solve", "2.1"), "from 1.1 on")
	r.replace(sums, blankAdd, "return b + a")
	assert.Equal(t, `{"steps":[{"id":"1.1","status":"pass"},{"id":"1.2","status":"todo"},`+
		`{"id":"2.1","status":"todo"},{"id":"2.2","status":"todo"}],"projects":[]}`+"\n", r.run(1, "check", "--json"))

	assert.Contains(t, r.run(0, "solve", "--through", "1"), "Kept   .edo/kept/")
	r.run(0, "solve", "--all")
	assert.Contains(t, r.run(0, "check"), "All 4 steps pass.")
	assert.Contains(t, r.run(2, "reset"), "name a step")

	r.replace(sums, "a + b", "a + b + 1")
	assert.Equal(t, "fail pass fail pass", r.statuses(), "a pass is remembered only for the same code")
}

func TestWhatIsNeverAPass(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ file, old, text, marks, says string }{
		"a type error":    {sums, "strconv.Itoa(n)", "n", "✗✗", "Chapter 1 does not compile. Step 1.2: Show a number\n\n  chapters/01-sums/sums.go:23:9: "},
		"a syntax error":  {sums, "return strconv.Itoa(n)", "for {", "✗✗", "does not compile. Step 1.2"},
		"a lost function": {sums, "func Quote", "func quote", "✗·", "Quote is not in chapters/01-sums/sums.go: `edo reset 1.2` puts it back"},
		"a panic":         {sums, "return a + b", `panic("\u009b2Jboom")`, "✗✓", `panic: \u009b2Jboom`},
		"an early exit":   {sums, "\n// Unit", "import \"syscall\"\nfunc init() { syscall.Exit(0) }\n// Unit", "✗✗", "did not run"},
		"a lost test":     {"chapters/01-sums/sums_test.go", "TestStep1_02_Quotes", "notRun", "✓✗", "TestStep1_02_Quotes did not run"},
		"a skipped test":  {"chapters/01-sums/sums_test.go", "{\n", "{\n\tt.Skip()\n", "✗✓", "was skipped"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newReader(t, "--through", "1")
			r.replace(c.file, c.old, c.text)
			out := r.run(1, "check")
			assert.Contains(t, out, "01-sums  "+c.marks)
			assert.Contains(t, out, c.says)
		})
	}
}

func TestAStepMayMoveAndLoseItsDirective(t *testing.T) {
	t.Parallel()
	r := newReader(t, "1.1")
	r.replace(sums, "//edo:step 1.1\nfunc Add(a, b int) int {\n\treturn a + b\n}\n", "")
	booktest.Write(t, r.dir, "chapters/01-sums/我的.go", "\ufeffpackage sums\r\n\r\nfunc Add(x, y int) int { return x + y }\r\n")
	assert.Equal(t, "pass todo todo todo", r.statuses())
}

func TestCheckNamesTheEarlierChapterAtFault(t *testing.T) {
	t.Parallel()
	r := newReader(t, "--all")
	r.replace(sums, "a + b", "a * b") // two and two still make four
	out := r.run(1, "check")
	assert.Contains(t, out, "Failing: Step 2.1")
	assert.Contains(t, out, "Look at your chapter 1, in chapters/01-sums.")
	assert.Contains(t, booktest.Read(t, r.dir, sums), "a * b")

	r.replace("chapters/02-more/more.go", "sums.Add(n, n)", "n")
	assert.NotContains(t, r.run(1, "check"), "Look at your chapter")
}

func TestTheReadersGoSettingsDoNotMatter(t *testing.T) {
	t.Setenv("GOFLAGS", "-mod=vendor -skip=. -tags=edo_poll")
	t.Setenv("GOWORK", "/no/such/go.work")
	r := newReader(t, "--through", "2.1")
	r.dir = filepath.Join(r.dir, "chapters")
	out := r.run(1, "check")
	assert.Contains(t, out, "Write  Poller in 02-more/poller_poll.go")
	assert.Contains(t, out, "Test   "+bySystem("GOWORK=off ", "")+"go -C .. test ./chapters/02-more")
	assert.Contains(t, out, "unset GOWORK")
}

func TestHintDiffAndResetDefaultToTheCurrentStep(t *testing.T) {
	t.Parallel()
	r := newReader(t)
	r.replace(sums, blankAdd, "return a - b")
	first := r.run(0, "hint")
	assert.Contains(t, first, "1/2  Think of `+`.")
	assert.NotContains(t, first, "Return the sum")
	second := r.run(0, "hint", "1.1")
	assert.Contains(t, second, "2/2  Return the sum.")
	assert.Equal(t, second, r.run(0, "hint", "1.1"))

	assert.Contains(t, r.run(0, "diff"), "  func Add(a, b int) int {\n- \treturn a - b\n+ \treturn a + b\n  }\n")

	_, kept, _ := strings.Cut(r.run(0, "reset"), "Kept   ")
	assert.Contains(t, booktest.Read(t, r.dir, strings.TrimSpace(kept)), "return a - b")
	assert.Contains(t, booktest.Read(t, r.dir, sums), blankAdd)
}

func TestCommandsSayWhenAnUpgradeIsDue(t *testing.T) {
	r := newReader(t)
	r.source["chapters/01-sums/README.md"].Data = []byte("Revised.")
	assert.Contains(t, r.run(0, "hint", "1.1"), "Run `edo upgrade`")
	assert.Equal(t, "Upgraded the workspace. Files changed: 1.\n", r.run(0, "upgrade"))
	assert.NotContains(t, r.run(0, "hint", "1.1"), "upgrade")
}

func TestMistakesAreExplainedAndChangeNothing(t *testing.T) {
	r := newReader(t)
	before := booktest.Tree(t, r.dir)
	for args, want := range map[string]string{
		"solve":             "say what to solve",
		"solve 1.1 --all":   "say what to solve",
		"solve 1.1 1.9":     "there is no step 1.9: chapter 1 ends at 1.2",
		"solve --through 3": "a chapter from 1 to 2",
		"reset 9.1":         "the book ends at 2.2",
		"diff one":          `"one" is not a step`,
		"start .":           "is a workspace already",
		"start chapters":    "is not empty",
		"site":              "name a folder",
		"serve --port 1e9":  "invalid argument",
		"chek":              "Did you mean this?\n\tcheck",
	} {
		assert.Contains(t, r.run(2, strings.Fields(args)...), want)
	}
	assert.Equal(t, before, booktest.Tree(t, r.dir))

	r.dir = t.TempDir()
	assert.Contains(t, r.run(2, "solve", "--all"), "make one with `edo start workspace`")
}

func TestSelf(t *testing.T) {
	checkout := t.TempDir()
	booktest.Write(t, checkout, "cmd/edo/main.go", "")
	booktest.Write(t, checkout, "chapters/README.md", "")
	name := bySystem("my bin/edo", `my bin\edo.exe`)
	booktest.Write(t, checkout, name, "")
	installed := filepath.Join(checkout, name)
	assert.Equal(t, "go run ./cmd/edo", Self(checkout, "/tmp/go-build123/b001/exe/edo"))
	assert.Equal(t, "go run ../cmd/edo", Self(checkout+"/chapters", "/cache/aa/"+strings.Repeat("a", 64)+"-d/edo"))
	assert.Equal(t, bySystem("'"+installed+"'", installed[:3]+`"`+installed[3:]+`"`), Self(checkout, installed))
	assert.Equal(t, bySystem("./edo", `.\edo`), Self(checkout, "./edo"))
	assert.Equal(t, "edo2", Self(checkout, "edo2"))

	require.NoError(t, os.Chmod(installed, 0o777))
	t.Setenv("PATH", filepath.Dir(installed))
	assert.Equal(t, "edo", Self(checkout, installed))
}
