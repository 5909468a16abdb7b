package main

import (
	"archive/zip"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/workbook/booktest"
)

var (
	scratch   string
	buildOnce = sync.OnceValues(func() (product, error) { return buildProduct("../..", scratch) })
)

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "compatibility"); err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(scratch)
	m.Run()
}

func root(t *testing.T) string {
	dir, err := filepath.Abs("../..")
	require.NoError(t, err)
	return dir
}

// today returns the repository as it stands, with its command built.
func today(t *testing.T) product {
	p, err := buildOnce()
	require.NoError(t, err)
	return p
}

// A release is the folder of its record.
type release string

func eachRelease(t *testing.T, test func(*testing.T, release)) {
	entries, err := os.ReadDir("testdata")
	require.NoError(t, err)
	require.NotEmpty(t, entries)
	for _, entry := range entries {
		t.Run(entry.Name(), func(t *testing.T) { test(t, release(filepath.Join("testdata", entry.Name()))) })
	}
}

func (r release) read(t *testing.T, name string) string { return booktest.Read(t, string(r), name) }

func (r release) lines(t *testing.T, name string) []string { return lines(t, r.read(t, name)) }

func lines(t *testing.T, text string) []string {
	require.NotEmpty(t, text)
	return strings.Split(strings.TrimSpace(text), "\n")
}

// frozen returns a folder of the release's archive.
func (r release) frozen(t *testing.T, dir string) fs.FS {
	archive, err := zip.OpenReader(filepath.Join(string(r), frozenFile))
	require.NoError(t, err)
	t.Cleanup(func() { archive.Close() })
	sub, err := fs.Sub(archive, dir)
	require.NoError(t, err)
	return sub
}

func succeed(t *testing.T, dir, name string, args ...string) string {
	t.Helper()
	out, err := run(dir, name, args...)
	require.NoError(t, err)
	return out
}
