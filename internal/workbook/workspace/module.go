package workspace

import (
	"bytes"
	"go/version"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/semver"

	"github.com/edo/edo/internal/workbook/rewrite"
)

// modules are all that a workspace requires. The last is testify's.
var modules = []string{"github.com/stretchr/testify", "golang.org/x/sys", "go.yaml.in/yaml/v3"}

// readModule cuts the book's go.mod and go.sum down to a workspace's.
func (b *Book) readModule() error {
	text, err := fs.ReadFile(b.Source, "go.mod")
	if err != nil {
		return err
	}
	mod, err := modfile.Parse("go.mod", text, nil)
	if err != nil {
		return err
	}
	b.Module, b.GoVersion = mod.Module.Mod.Path, "go"+mod.Go.Version
	mod.SetRequireSeparateIndirect(slices.DeleteFunc(slices.Clone(mod.Require), func(r *modfile.Require) bool {
		return !slices.Contains(modules, r.Mod.Path)
	}))
	mod.Cleanup()
	if b.files["go.mod"], err = mod.Format(); err != nil {
		return err
	}

	sums, err := fs.ReadFile(b.Source, "go.sum")
	for line := range bytes.Lines(sums) {
		if module, _, _ := bytes.Cut(line, []byte(" ")); slices.Contains(modules, string(module)) {
			b.files["go.sum"] = append(b.files["go.sum"], line...)
		}
	}
	return err
}

// OuterGoWork returns the go.work that the go command would read in the workspace, unless
// there is none or it is the workspace's own.
func (w *Workspace) OuterGoWork() string {
	own := w.Path("go.work")
	if set := os.Getenv("GOWORK"); set == "off" || set == own {
		return ""
	} else if set != "" && set != "auto" {
		return set
	}
	// Go looks above a link after cd, but above where it leads after -C.
	resolved, _ := filepath.EvalSymlinks(w.Dir)
	for _, start := range []string{w.Dir, resolved} {
		for dir := range upFrom(start) {
			name := filepath.Join(dir, "go.work")
			if _, err := os.Stat(name); err == nil && name == own {
				return ""
			} else if err == nil {
				return name
			}
		}
	}
	return ""
}

// mergeGoMod raises the reader's go.mod to the book's versions, and keeps
// whatever else they have required.
func mergeGoMod(readers, books []byte) ([]byte, error) {
	mod, err := modfile.Parse("go.mod", rewrite.Plain(readers), nil)
	if err != nil {
		return nil, err
	}
	book, err := modfile.Parse("go.mod", books, nil)
	if err != nil {
		return nil, err
	}
	if mod.Go == nil || version.Compare("go"+mod.Go.Version, "go"+book.Go.Version) < 0 {
		if err := mod.AddGoStmt(book.Go.Version); err != nil {
			return nil, err
		}
	}
	for _, want := range book.Require {
		if !slices.ContainsFunc(mod.Require, func(have *modfile.Require) bool {
			return have.Mod.Path == want.Mod.Path && semver.Compare(have.Mod.Version, want.Mod.Version) >= 0
		}) {
			if err := mod.AddRequire(want.Mod.Path, want.Mod.Version); err != nil {
				return nil, err
			}
		}
	}
	mod.Cleanup()
	return mod.Format()
}

// mergeGoSum adds the lines that the reader's go.sum lacks.
func mergeGoSum(readers, books []byte) []byte {
	lines := strings.Split(strings.TrimSpace(string(rewrite.Plain(readers))), "\n")
	for line := range strings.SplitSeq(strings.TrimSpace(string(books)), "\n") {
		if !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return []byte(strings.Join(lines, "\n") + "\n")
}
