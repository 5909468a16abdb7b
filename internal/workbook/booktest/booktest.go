// Package booktest is a book of two small chapters and two projects, for testing the command.
package booktest

import (
	_ "embed"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"
)

//go:embed book.txtar
var book []byte

// Source returns a copy of the book, which the caller may change.
func Source() fstest.MapFS {
	source := fstest.MapFS{}
	for _, file := range txtar.Parse(book).Files {
		source[file.Name] = &fstest.MapFile{Data: []byte(string(file.Data))}
	}
	return source
}

// Dir returns a path for a workspace, with spaces and other characters that break
// careless code.
func Dir(t testing.TB) string {
	if runtime.GOOS == "windows" { // there, go:embed fails in a path with a [
		return filepath.Join(t.TempDir(), "my (江户) work")
	}
	return filepath.Join(t.TempDir(), "my [江户] work")
}

// Read returns the contents of a file under dir.
func Read(t testing.TB, dir, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(dir, name))
	require.NoError(t, err)
	return string(text)
}

// Write writes a file under dir.
func Write(t testing.TB, dir, name, text string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
	require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
}

// Replace changes the first old in a file under dir, which must hold it.
func Replace(t testing.TB, dir, name, old, text string) {
	t.Helper()
	was := Read(t, dir, name)
	require.Contains(t, was, old)
	Write(t, dir, name, strings.Replace(was, old, text, 1))
}

// Tree returns the contents of every file under dir.
func Tree(t testing.TB, dir string) map[string]string {
	t.Helper()
	tree := map[string]string{}
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			tree[name] = Read(t, dir, name)
		}
		return err
	}))
	return tree
}

// HasLinks reports whether this program can make symbolic links. Windows asks for a
// privilege, and Wine only pretends to make one.
func HasLinks(t testing.TB) bool {
	link := filepath.Join(t.TempDir(), "link")
	if os.Symlink("target", link) != nil {
		return false
	}
	_, err := os.Readlink(link)
	return err == nil
}

// NeedLinks skips a test unless HasLinks.
func NeedLinks(t testing.TB) {
	t.Helper()
	if !HasLinks(t) {
		t.Skip("symbolic links cannot be made here: Windows needs Developer Mode, and Wine has none")
	}
}

// Link moves a file or folder away, leaves a symbolic link in its place, and returns
// where it went. Where there is a /dev/shm, that is on another file system.
func Link(t testing.TB, name string) string {
	t.Helper()
	NeedLinks(t)
	dir, err := os.MkdirTemp("/dev/shm", "edo-test-")
	if err != nil {
		dir = t.TempDir()
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	moved := filepath.Join(dir, "moved")
	if text, err := os.ReadFile(name); err == nil {
		Write(t, dir, "moved", string(text))
	} else {
		require.NoError(t, os.CopyFS(moved, os.DirFS(name)))
	}
	require.NoError(t, os.RemoveAll(name))
	require.NoError(t, os.Symlink(moved, name))
	return moved
}
