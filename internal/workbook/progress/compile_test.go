package progress

import (
	"go/build"
	"testing"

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

	delete(source, "chapters/01-sums/doc.go")
	w.Book, err = workspace.ReadBook(source)
	require.NoError(t, err)
	assert.Contains(t, explain("windows"), "Run `edo upgrade`")
	supplied, _ := Checker{Workspace: w}.explain("chapters/01-sums/doc.go:5:1: undefined: syscall.Getrusage\n")
	assert.Contains(t, supplied, "Run `edo upgrade`")
}
