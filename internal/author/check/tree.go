package check

import (
	"bytes"
	"errors"
	"go/build"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/edo/edo/internal/kit/step"
	"github.com/edo/edo/internal/workbook/rewrite"
)

// A tree is a module's files, held in memory.
type tree struct{ fstest.MapFS }

func isTest(name string) bool { return strings.HasSuffix(name, "_test.go") }

// readTree reads what a chapter needs, and no more: a fault in a later chapter,
// or in another chapter's tests, must not stop the work on this one.
func readTree(root fs.FS, dir string) (tree, error) {
	t := tree{fstest.MapFS{}}
	tops, err := fs.Glob(root, "chapters/[0-9][0-9]-*")
	tops = slices.DeleteFunc(tops, func(top string) bool { return top > dir })
	if path.Dir(dir) == "projects" {
		tops = append(tops, dir)
	}
	for _, top := range append(tops, "go.mod", "go.sum", "internal/kit") {
		err = errors.Join(err, fs.WalkDir(root, top, func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case entry.IsDir() && entry.Name() == "testdata" && top != dir && name != path.Dir(sharedClaims):
				return fs.SkipDir
			case entry.IsDir() || isTest(name) && top != dir:
				return nil
			}
			text, err := fs.ReadFile(root, name)
			t.MapFS[name] = &fstest.MapFile{Data: text}
			return err
		}))
	}
	return t, err
}

func (t tree) text(name string) []byte { return t.MapFS[name].Data }

// with returns a copy of t in which the given files are changed or added.
func (t tree) with(files map[string][]byte) tree {
	changed := tree{maps.Clone(t.MapFS)}
	for name, text := range files {
		changed.MapFS[name] = &fstest.MapFile{Data: text}
	}
	return changed
}

// built lists the Go files of dir that the tags select, tests included.
func (t tree) built(dir string, tags []string) []string {
	system := build.Default
	system.BuildTags, system.JoinPath = tags, path.Join
	system.OpenFile = func(name string) (io.ReadCloser, error) { return t.Open(name) }
	return slices.DeleteFunc(slices.Sorted(maps.Keys(t.MapFS)), func(name string) bool {
		if path.Dir(name) != dir || path.Ext(name) != ".go" {
			return true
		}
		built, err := system.MatchFile(path.Split(name))
		return err == nil && !built // the compiler will explain a bad header
	})
}

// blanked returns a copy of t in which the picked steps of dir are starters.
func (t tree) blanked(dir string, pick func(step.ID) bool) (tree, error) {
	files := map[string][]byte{}
	for name := range t.MapFS {
		if path.Dir(name) == dir && path.Ext(name) == ".go" && !isTest(name) {
			var err error
			if files[name], err = rewrite.Blank(name, t.text(name), pick); err != nil {
				return tree{}, err
			}
		}
	}
	return t.with(files), nil
}

// writeTo makes dir hold t and nothing else, touching only what differs.
func (t tree) writeTo(dir string) error {
	for name, file := range t.MapFS {
		place := filepath.Join(dir, name)
		if old, err := os.ReadFile(place); err == nil && bytes.Equal(old, file.Data) {
			continue
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(place), 0o777), os.WriteFile(place, file.Data, 0o666)); err != nil {
			return err
		}
	}
	return fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && t.MapFS[name] == nil {
			err = os.Remove(filepath.Join(dir, name))
		}
		return err
	})
}
