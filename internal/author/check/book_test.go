package check

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const sums = "chapters/01-sums"

// A book is a copy of testdata/book that a test may spoil.
type book struct {
	Tool
	t   *testing.T
	out strings.Builder
}

func newBook(t *testing.T) *book {
	b := &book{t: t}
	b.Tool = Tool{Root: filepath.Join(t.TempDir(), "a book"), Out: &b.out}
	require.NoError(t, os.CopyFS(b.Root, os.DirFS("testdata/book")))
	return b
}

// path, read, write and replace take a file of the chapter.
func (b *book) path(name string) string { return filepath.Join(b.Root, sums, name) }

func (b *book) read(name string) string {
	text, err := os.ReadFile(b.path(name))
	require.NoError(b.t, err)
	return string(text)
}

func (b *book) write(name, text string) {
	require.NoError(b.t, os.MkdirAll(filepath.Dir(b.path(name)), 0o777))
	require.NoError(b.t, os.WriteFile(b.path(name), []byte(text), 0o666))
}

func (b *book) replace(name, old, text string) {
	require.Contains(b.t, b.read(name), old)
	b.write(name, strings.Replace(b.read(name), old, text, 1))
}

// said checks, and then forgets, what the tool has printed.
func (b *book) said(texts ...string) {
	b.t.Helper()
	for _, text := range texts {
		require.Contains(b.t, b.out.String(), text)
	}
	b.out.Reset()
}
