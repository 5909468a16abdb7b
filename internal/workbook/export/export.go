// Package export is `edo export`: it writes the reader's runtime and projects as
// a module that stands alone.
package export

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"go/format"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing/fstest"

	"golang.org/x/mod/module"

	"github.com/edo/edo/internal/kit/step"
	"github.com/edo/edo/internal/workbook/rewrite"
	"github.com/edo/edo/internal/workbook/workspace"
)

// A Module is the files to write, by their names in it.
type Module struct {
	Path     string
	Projects []string // the folders of those that it holds
	LeftOut  []string // a sentence for each project folder that it cannot hold

	from     *workspace.Workspace
	files    fstest.MapFS
	imported []string // paths outside the workspace
}

// Gather reads the workspace's chapters and projects, and whatever they import from it.
// The caller has checked that the chapters are written. Twins for another system
// may still be blank.
func Gather(w *workspace.Workspace, modulePath string) (*Module, error) {
	if err := module.CheckImportPath(modulePath); err != nil {
		return nil, fmt.Errorf("--module takes a path such as example.com/you/runtime: %w", err)
	}
	if modulePath == w.Book.Module {
		return nil, errors.New("--module is the book's own path: choose one of yours")
	}
	m := &Module{Path: modulePath, from: w, files: fstest.MapFS{}}
	for _, s := range w.Book.Steps {
		if err := m.addPackage(s.Dir()); err != nil {
			return nil, err
		}
	}
	if err := m.addProjects(); err != nil {
		return nil, err
	}
	if err := m.addTemplates(); err != nil {
		return nil, err
	}
	return m, m.addModuleFiles()
}

// addProjects leaves out a package that cannot stand alone, and says why.
func (m *Module) addProjects() error {
	names, err := m.from.Files("projects")
	if err != nil {
		return err
	}
	dirs := map[string]bool{}
	for _, name := range names {
		if !strings.Contains(name, "/testdata/") {
			dirs[path.Dir(name)] = true
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(dirs)) {
		before, imported := maps.Clone(m.files), m.imported
		if err := m.addPackage(dir); errors.Is(err, errUnwritten) || errors.Is(err, errNeedsKit) {
			m.files, m.imported = before, imported
			m.LeftOut = append(m.LeftOut, fmt.Sprintf("%s is left out: %v.", dir, err))
		} else if err != nil {
			return err
		} else if m.holds(dir) {
			m.Projects = append(m.Projects, dir)
		}
	}
	return nil
}

var (
	errUnwritten = errors.New("is not written yet")
	errNeedsKit  = errors.New("is a part of the book's tests")

	chapterFolder = regexp.MustCompile(`^chapters/\d+-`)
	// gofmt puts an empty comment line between a doc comment and a directive.
	directive = regexp.MustCompile(`(?m)^(//\n)?//edo:.*\n`)
)

// newFolder returns where a folder of the workspace goes: chapters/03-waker becomes waker.
func newFolder(dir string) string { return chapterFolder.ReplaceAllString(dir, "") }

func (m *Module) holds(dir string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(m.files)), func(name string) bool { return path.Dir(name) == newFolder(dir) })
}

// addPackage adds the Go files in dir, for every system, but not its tests.
func (m *Module) addPackage(dir string) error {
	if m.holds(dir) {
		return nil
	}
	entries, err := os.ReadDir(m.from.Path(dir))
	if err != nil {
		return err
	}
	for _, entry := range entries {
		base := entry.Name()
		if isCode, _ := path.Match("[^._]*.go", base); !isCode || strings.HasSuffix(base, "_test.go") {
			continue
		}
		src, err := os.ReadFile(m.from.Path(path.Join(dir, base)))
		if err != nil {
			return err
		}
		file := new(fstest.MapFile)
		m.files[path.Join(newFolder(dir), base)] = file // first, so that an import cycle ends
		if file.Data, err = m.convert(path.Join(dir, base), rewrite.Plain(src)); err != nil {
			return err
		}
	}
	return nil
}

// convert gives a file its new imports, and removes the book's directives.
func (m *Module) convert(name string, src []byte) ([]byte, error) {
	funcs, err := step.Funcs(name, src)
	if err != nil {
		return nil, cmp.Or(rewrite.CheckEncoding(name, src), err)
	}
	for _, fn := range funcs {
		if fn.Blank && fn.ID.Project != "" {
			return nil, fmt.Errorf("%s %w", fn.ID.Label(), errUnwritten)
		}
	}
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, name, directive.ReplaceAll(src, nil), parser.ParseComments)
	if err != nil {
		return nil, err
	}
	for _, spec := range file.Imports {
		old, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
		moved, err := m.follow(old)
		if err != nil {
			return nil, err
		}
		spec.Path.Value = strconv.Quote(moved)
		if spec.Name != nil && spec.Name.Name == path.Base(moved) && moved != old {
			spec.Name = nil
		}
	}
	var out bytes.Buffer
	if err := format.Node(&out, fset, file); err != nil {
		return nil, err
	}
	return bytes.ReplaceAll(out.Bytes(), []byte(m.from.Book.Module), []byte(m.Path)), nil // in comments
}

// follow adds an imported package if it is the workspace's, and returns its new path.
func (m *Module) follow(importPath string) (string, error) {
	dir, inside := strings.CutPrefix(importPath, m.from.Book.Module+"/")
	switch {
	case !inside:
		m.imported = append(m.imported, importPath)
		return importPath, nil
	case dir == "internal/kit/atomic":
		return "sync/atomic", nil
	case dir == "internal/kit/sync":
		return m.Path + "/internal/sync", nil
	case dir == "internal/kit/rawsock", dir == "internal/kit/winsock": // these are copied as they are
	case strings.HasPrefix(dir, "internal/kit/"):
		return "", fmt.Errorf("it imports %s, which %w", dir, errNeedsKit)
	}
	return m.Path + "/" + newFolder(dir), m.addPackage(dir)
}

// Write puts the module in dir, which must be new or empty.
func (m *Module) Write(dir string) error {
	if entries, err := os.ReadDir(dir); len(entries) > 0 {
		return fmt.Errorf("%s is not empty, and was left as it is", dir)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.CopyFS(dir, m.files)
}
