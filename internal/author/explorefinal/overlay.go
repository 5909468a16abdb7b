package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/build"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

var swaps = map[string]string{
	"sync":        "github.com/edo/edo/internal/kit/sync",
	"sync/atomic": "github.com/edo/edo/internal/kit/atomic",
}

// A tree is the source to explore. Its paths are absolute.
type tree struct {
	packages []string          // the folders that have explore tests
	files    map[string][]byte // all Go files but the ordinary tests
}

func scan(root string) (tree, error) {
	t := tree{files: map[string][]byte{}}
	root, err := filepath.Abs(root)
	if err != nil {
		return t, err
	}
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && entry.Name() == "testdata":
			return fs.SkipDir
		case entry.IsDir() || filepath.Ext(path) != ".go":
			return nil
		}
		if strings.HasSuffix(path, "_test.go") {
			if !builds(path, "explore") || builds(path) {
				return nil
			}
			if dir := filepath.Dir(path); !slices.Contains(t.packages, dir) {
				t.packages = append(t.packages, dir)
			}
		}
		t.files[path], err = os.ReadFile(path)
		return err
	})
	return t, err
}

func builds(path string, tags ...string) bool {
	system := build.Default
	system.BuildTags = tags
	match, err := system.MatchFile(filepath.Split(path))
	return match || err != nil // go test will say what is wrong with the file
}

// swapImports changes only the import paths, so every line keeps its number.
func swapImports(path string, src []byte) ([]byte, error) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, path, src, parser.ImportsOnly)
	if err != nil {
		return nil, err
	}
	for _, spec := range slices.Backward(file.Imports) {
		old, _ := strconv.Unquote(spec.Path.Value)
		if kit, ok := swaps[old]; ok {
			start := fset.Position(spec.Path.Pos()).Offset
			src = slices.Concat(src[:start], []byte(strconv.Quote(kit)), src[start+len(spec.Path.Value):])
		}
	}
	return src, nil
}

// writeOverlay writes files into dir with their imports swapped, and returns
// the path to give to go's -overlay flag.
func writeOverlay(dir string, files map[string][]byte) (string, error) {
	replace := map[string]string{}
	for path, src := range files {
		swapped, err := swapImports(path, src)
		if err != nil {
			return "", err
		}
		// A compile error should name the real file, not this copy.
		swapped = fmt.Appendf(nil, "//line %s:1:1\n%s", path, bytes.TrimPrefix(swapped, []byte("\ufeff")))
		replace[path] = filepath.Join(dir, fmt.Sprint(len(replace), "-", filepath.Base(path)))
		if err := os.WriteFile(replace[path], swapped, 0o600); err != nil {
			return "", err
		}
	}
	overlay, err := json.Marshal(struct{ Replace map[string]string }{replace})
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, "overlay.json")
	return path, os.WriteFile(path, overlay, 0o600)
}
