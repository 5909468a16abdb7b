package cli

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/workbook/booktest"
)

func (r reader) write(name, text string) {
	r.Helper()
	booktest.Write(r, r.dir, name, text)
}

// command runs another program where the reader is, and expects it to succeed.
func (r reader) command(name string, args ...string) string {
	r.Helper()
	cmd := exec.CommandContext(r.Context(), name, args...)
	cmd.Dir = r.dir
	out, err := cmd.CombinedOutput()
	require.NoError(r, err, "%s:\n%s", cmd, out)
	return string(out)
}

func TestAPassIsForgottenWhenAnythingThatItNeedsChanges(t *testing.T) {
	t.Parallel()
	r := newReader(t, "--through", "1")
	r.write("../lib/go.mod", "module example.com/lib\n\ngo 1.26.0\n")
	r.write("../lib/lib.go", "package lib\nconst Zero = 0\n")
	r.replace("go.mod", "go 1.26.0\n", "go 1.26.0\nrequire example.com/lib v0.0.0\nreplace example.com/lib => ../lib\n")
	r.write("chapters/02-more/later/later.go", "package later\nconst Zero = 0\n")
	r.write("chapters/01-sums/.offset", "")
	r.write("chapters/01-sums/offset.go", `package sums
import (_ "embed"; "example.com/book/chapters/02-more/later"; "example.com/lib")
//go:embed .offset
var text string
var offset = len(text) + later.Zero + lib.Zero
`)
	r.replace(sums, "a + b", "a + b + offset")
	if booktest.HasLinks(t) {
		booktest.Link(t, r.dir+"/chapters")
	}

	await := r.background("watch")
	// save makes an edit, and waits for a new screen that says something.
	save := func(edit func(), says string) {
		t.Helper()
		before := len(await(""))
		edit()
		require.Eventually(t, func() bool { return strings.Contains(await("")[before:], says) }, 2*time.Minute, 10*time.Millisecond, says)
	}
	const passes = "Next: Step 2.1"
	spoil := func(file, old, text, says string) {
		t.Helper()
		save(func() { r.replace(file, old, text) }, says)
		save(func() { r.replace(file, text, old) }, passes)
	}
	await(passes)
	spoil(sums, "a + b", "a + c", "undefined: c")
	spoil("chapters/01-sums/.offset", "", "x", "two and two made 5")
	spoil("chapters/02-more/later/later.go", "Zero", "None", "undefined: later.Zero")
	spoil("../lib/lib.go", "Zero", "None", "undefined: lib.Zero")
	r.write("uses.go", "package book\nimport _ \"example.com/lib\"\n") // go mod vendor follows no link
	save(func() { r.command("go", "mod", "vendor") }, passes)
	spoil("vendor/example.com/lib/lib.go", "Zero", "None", "undefined: lib.Zero")
}

func TestAChapterPassesOnlyWithTheReadersOwnTests(t *testing.T) {
	t.Parallel()
	r := newReader(t, "--all")
	r.replace(sums, "a + b", "b + a") // the reference in its place would not mend the test
	r.write("needed", "")
	r.write("chapters/02-more/my_test.go", `package more
import ("os"; "testing")
func TestMine(t *testing.T) { if _, err := os.Stat("../../needed"); err != nil { t.Fatal("my own") } }
`)
	r.run(0, "check")
	require.NoError(t, os.Remove(r.dir+"/needed"))
	out := r.run(1, "check")
	assert.Contains(t, out, "Chapter 2 passes the book's tests, but something else in it fails.")
	assert.Contains(t, out, "my own")
	assert.NotContains(t, out, "Look at your chapter")
	assert.NotContains(t, out, "Poller")
}

func TestMissingModulesAreNoVerdictButAMistakenImportIs(t *testing.T) {
	t.Setenv("GOPROXY", "off")
	t.Setenv("GOMODCACHE", t.TempDir())
	r := newReader(t, "1.1")
	r.write("chapters/01-sums/lib.go", "package sums\nimport _ \"example.com/lib\"\n")
	assert.Contains(t, r.run(1, "check"), "Edit   chapters/01-sums/lib.go:2")

	r.replace("go.mod", "go 1.26.0\n", "go 1.26.0\nrequire example.com/lib v1.0.0\n")
	sum := "h1:" + strings.Repeat("A", 43) + "=\n"
	r.write("go.sum", "example.com/lib v1.0.0 "+sum+"example.com/lib v1.0.0/go.mod "+sum)
	assert.Contains(t, r.run(2, "check", "--json"), "Go modules are missing, so your code was not tested:\n\nexample.com/lib: module lookup disabled")

	await := r.background("--port", "0")
	url := bookURL.FindString(await("Go modules are missing"))
	assert.Regexp(t, `"1.1","status":"todo".*"error":"Go modules are missing`, get(t, url+"progress.json"))
}
