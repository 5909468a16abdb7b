//go:build slow

package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/kit/wine"
	"github.com/edo/edo/internal/workbook/booktest"
)

func script(t *testing.T, name, text string) string {
	t.Helper()
	name = filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(name, []byte("#!/bin/sh\n"+text+"\n"), 0o777))
	return name
}

func TestAFaultOfTheComputerIsNoVerdict(t *testing.T) {
	if onWindows {
		t.Skip("the faults are made by sh scripts")
	}
	realGo, err := exec.LookPath("go")
	require.NoError(t, err)
	// goWith is a PATH whose go test has one more flag.
	goWith := func(flag string) string {
		return filepath.Dir(script(t, "go", `[ $1 = test ] && shift && set -- test '`+flag+`' "$@"; exec '`+realGo+`' "$@"`))
	}
	// compilerThat is a PATH whose compiler fails on the reader's package.
	compilerThat := func(fails string) string {
		return goWith("-toolexec=" + script(t, "tool", `case "$*" in *sums.go*) `+fails+`;; esac; exec "$@"`))
	}
	r := newReader(t, "1.1")
	for name, c := range map[string]struct{ variable, value, says string }{
		"no go":                 {"PATH", t.TempDir(), "not on your PATH"},
		"an old go":             {"PATH", filepath.Dir(script(t, "go", `echo '{"GOVERSION":"go1.19.8"}'`)), "need go1.26.0 or later, and the go command on your PATH is go1.19.8"},
		"another system":        {"GOOS", "windows", "GOOS is windows"},
		"no build cache":        {"GOCACHE", filepath.Join(r.dir, "go.mod/cache"), "failed to initialize build cache"},
		"no temporary folder":   {"GOTMPDIR", filepath.Join(r.dir, "gone"), "creating work dir"},
		"a killed compiler":     {"PATH", compilerThat("kill -9 $$"), "signal: killed"},
		"a crashed compiler":    {"PATH", compilerThat("exit 3"), "exit status 3"},
		"a full disk":           {"PATH", compilerThat("echo 'sums.go:11: write _pkg_.a: no space left on device'; exit 1"), "no space left"},
		"tests that cannot run": {"PATH", goWith("-exec=" + script(t, "run", "echo 'fork/exec sums.test: permission denied'; exit 1")), "permission denied"},
	} {
		t.Run(name, func(t *testing.T) {
			r.write("chapters/01-sums/case.go", "package sums // "+name) // so that Go's cache does not stand in for the compiler
			t.Setenv(c.variable, c.value)
			out := reader{T: t, dir: r.dir, source: r.source}.run(2, "check")
			assert.Contains(t, out, c.says)
			assert.NotContains(t, out, "Step")
		})
	}
	require.NoError(t, os.Rename(r.dir+"/go.mod", r.dir+"/../go.mod"))
	assert.Contains(t, r.run(2, "check"), "the workspace needs its go.mod")
}

func TestEndlessPrintingIsStopped(t *testing.T) {
	t.Parallel()
	r := newReader(t, "1")
	r.write("chapters/01-sums/loud_test.go", "package sums\nimport \"testing\"\nfunc TestLoud(*testing.T) { for { println(\""+strings.Repeat("again ", 150)+"\") } }\n")
	out := r.run(1, "check")
	assert.Regexp(t, "(?s)stopped in TestLoud.*printed without end", out)
	assert.Less(t, strings.Count(out, "\n"), 130)
}

func TestThePrintedCommandWorksWhereTheReaderIs(t *testing.T) {
	t.Setenv("GOWORK", "")
	r := newReader(t, "1.1")
	r.write("../go.work", "go 1.26.0\n")
	if booktest.HasLinks(t) {
		booktest.Link(t, r.dir+"/chapters")
	}
	follow := func(r reader, pattern string) string {
		found := regexp.MustCompile(pattern).FindStringSubmatch(r.run(1, "check"))
		require.NotNil(t, found, pattern)
		return r.paste(found[1])
	}
	const test = `Test   (.*)`
	inChapter := r
	inChapter.dir += "/chapters/01-sums"
	t.Setenv("GOFLAGS", "-run=Step1_01")
	if !onWindows { // there the go.work must be mended first
		assert.Contains(t, follow(inChapter, test), "ok ")
	}

	follow(r, " that, run `(.*)` once")
	assert.NotContains(t, r.run(1, "check"), "GOWORK")
	assert.Contains(t, follow(r, test), "ok ")
	assert.Contains(t, follow(inChapter, test), "ok ")
}

func TestGitSeesOnlyTheReadersWork(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		require.True(t, os.Getenv("CI") != "true" || wine.Running(), "CI must install git")
		t.Skip("git is not installed")
	}
	t.Parallel()
	git := func(r reader, args ...string) string {
		return r.command("git", append([]string{"-c", "user.name=a", "-c", "user.email=a@example.com", "-c", "commit.gpgsign=false"}, args...)...)
	}
	home := newReader(t, "1.1", "1.2", "twice")
	// An older edo wrote these, and no .gitignore.
	require.NoError(t, os.Remove(home.dir+"/.edo/.gitignore"))
	home.write(".edo/passed.json", "{}\n")
	home.write(".edo/hints.json", `{"1.1": 1}`)
	git(home, "init", "-q")
	git(home, "add", ".")
	git(home, "commit", "-qm", "Begin")

	away := home
	away.dir = t.TempDir()
	git(away, "clone", "-q", "-c", "core.autocrlf=true", home.dir, ".")
	require.Contains(t, booktest.Read(t, away.dir, sums), "\r\n")
	assert.Equal(t, "pass pass todo todo", away.statuses())
	assert.Contains(t, away.run(0, "hint", "1.1"), "2/2")
	assert.Equal(t, "The workspace is up to date.\n", away.run(0, "upgrade"))
	assert.NotContains(t, away.run(0, "solve", "2.1"), "Kept")
	assert.Contains(t, away.run(0, "reset", "2.1"), "Kept")
	assert.Empty(t, git(away, "status", "--porcelain"))

	away.run(0, "solve", "2.1")
	assert.Equal(t, " M chapters/02-more/more.go\n", git(away, "status", "--porcelain"))
}

func TestAPassIsForgottenWhenGosSettingsChange(t *testing.T) {
	t.Setenv("GOENV", filepath.Join(t.TempDir(), "env"))
	t.Setenv("GOFLAGS", "")
	r := newReader(t, "1.1", "1.2")
	r.replace(sums, "a + b", "a + b + offset()")
	r.write("chapters/01-sums/offset.go", "package sums\nimport \"os\"\nfunc offset() int { return len(os.Getenv(\"GOTRACEBACK\")) }\n")
	t.Setenv("GOTRACEBACK", "")
	assert.Equal(t, "pass pass todo todo", r.statuses())

	r.command("go", "env", "-w", "GOTMPDIR="+filepath.Join(r.dir, "gone"))
	r.run(2, "check")
	require.NoError(t, os.Remove(os.Getenv("GOENV")))

	t.Setenv("GOTRACEBACK", "all")
	assert.Equal(t, "fail pass todo todo", r.statuses())
}
