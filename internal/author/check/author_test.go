package check

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/kit/step"
)

func TestTargets(t *testing.T) {
	b := newBook(t)
	const second = "chapters/02-more"
	require.NoError(t, os.Mkdir(filepath.Join(b.Root, second), 0o777))
	for args, want := range map[string][]target{
		"":                  {{dir: sums, whole: true}, {dir: second, whole: true}},
		"2":                 {{dir: second, whole: true}},
		"chapters/01-sums/": {{dir: sums, whole: true}},
		"02-more 1.2":       {{dir: sums, only: []step.ID{{Chapter: 1, Number: 2}}}, {dir: second, whole: true}},
	} {
		got, err := b.targets(strings.Fields(args))
		require.NoError(t, err)
		require.Equal(t, want, got, args)
	}
	for _, arg := range []string{"9", "9.1", "sums", "1.x", ""} {
		_, err := b.targets([]string{arg})
		require.ErrorContains(t, err, "neither a chapter", arg)
	}
}

func TestLongOutputKeepsBothEnds(t *testing.T) {
	got := quoted("first\n" + strings.Repeat("middle\n", 500) + "last\n")
	require.True(t, strings.HasPrefix(got, "\n  | first\n"), got)
	require.True(t, strings.HasSuffix(got, "\n  | last"), got)
	require.Equal(t, 51, strings.Count(got, "\n"))
}

func TestATreeHoldsOnlyWhatItsChapterNeeds(t *testing.T) {
	needed := []string{
		"go.mod", "go.sum", "internal/kit/step/id.go", "internal/kit/harness/harness.go",
		"chapters/01-a/a.go", "chapters/02-b/b_test.go", "chapters/02-b/testdata/answers/b.go",
	}
	root := fstest.MapFS{}
	for _, name := range append(needed, "chapters/01-a/a_test.go", "chapters/01-a/testdata/a.go", "chapters/03-c/c.go", "final/runtime.go") {
		root[name] = &fstest.MapFile{}
	}
	got, err := readTree(root, "chapters/02-b")
	require.NoError(t, err)
	var names []string
	for name := range got.MapFS {
		names = append(names, name)
	}
	require.ElementsMatch(t, needed, names)
}

func TestWritingATreeRemovesTheLastOnesFiles(t *testing.T) {
	dir, empty := t.TempDir(), tree{fstest.MapFS{}}
	require.NoError(t, empty.with(map[string][]byte{"a/kept.go": []byte("old"), "a/gone.go": nil}).writeTo(dir))
	require.NoError(t, empty.with(map[string][]byte{"a/kept.go": []byte("new")}).writeTo(dir))
	text, err := os.ReadFile(filepath.Join(dir, "a/kept.go"))
	require.NoError(t, err)
	require.Equal(t, "new", string(text))
	require.NoFileExists(t, filepath.Join(dir, "a/gone.go"))
}

func TestASecondRunWaitsForTheChapter(t *testing.T) {
	dir := t.TempDir()
	open := func() *os.File {
		lock, err := openLock(dir)
		require.NoError(t, err)
		t.Cleanup(func() { lock.Close() })
		return lock
	}
	first, second := open(), open()
	require.NoError(t, acquire(t.Context(), first))
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	require.ErrorIs(t, acquire(ctx, second), context.DeadlineExceeded)
	require.NoError(t, first.Close())
	require.NoError(t, acquire(t.Context(), second))
}
