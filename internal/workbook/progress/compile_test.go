package progress

import (
	"go/build"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/workbook/booktest"
	"github.com/edo/edo/internal/workbook/workspace"
)

func TestUnixCodeIsExplainedOnWindows(t *testing.T) {
	const mine = "chapters/01-sums/mine.go"
	const said = mine + ":5:14: undefined: unix.Read\n"
	defer func(system string) { build.Default.GOOS = system }(build.Default.GOOS)
	source := booktest.Source()
	book, err := workspace.ReadBook(source)
	require.NoError(t, err)
	w, err := book.Create(booktest.Dir(t))
	require.NoError(t, err)
	booktest.Write(t, w.Dir, mine, "package sums\n\nimport \"golang.org/x/sys/unix\"\n\nvar _ = unix.Read\n")
	explain := func(system string) string {
		build.Default.GOOS = system
		message, _ := Checker{Workspace: w}.explain(said)
		return message
	}

	assert.Equal(t, said, explain("linux"))
	assert.Contains(t, explain("windows"), mine+":3: Windows has no package unix")
	assert.Contains(t, explain("windows"), "//go:build !windows")

	// In a workspace that needs an upgrade, no step is to blame.
	source["chapters/01-sums/calls_windows.go"] = &fstest.MapFile{Data: []byte("package sums\n")}
	w.Book, err = workspace.ReadBook(source)
	require.NoError(t, err)
	_, err = Checker{Workspace: w}.Check(t.Context())
	require.ErrorContains(t, err, "Run `edo upgrade`")

	// Once it has the files, a later edition hides no mistake of the reader's.
	_, err = w.Upgrade()
	require.NoError(t, err)
	source["chapters/01-sums/later_windows.go"] = source["chapters/01-sums/calls_windows.go"]
	w.Book, err = workspace.ReadBook(source)
	require.NoError(t, err)
	assert.False(t, w.PredatesWindows())
	const signature = "chapters/01-sums/sums_test.go:9:2: too many arguments in call to Add\n"
	message, _ := Checker{Workspace: w}.explain(signature)
	assert.Equal(t, signature, message)
}
