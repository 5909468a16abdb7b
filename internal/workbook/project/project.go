// Package project reads the projects of the book's part "On your own", and
// derives each one's starter from its reference solution.
// docs/adding-a-project.md describes the folder.
package project

import (
	"bytes"
	"cmp"
	"fmt"
	"go/build"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/edo/edo/internal/kit/step"
	"github.com/edo/edo/internal/workbook/rewrite"
)

// The first line of a Go file may say whose it is.
const (
	suppliedMark  = "//edo:supplied"  // not a test, and yet the book's
	referenceMark = "//edo:reference" // a test of the reference alone, which no workspace gets
)

var readingOrder = []string{"stopping", "chat", "redis", "hunts", "scratch"}

// A Project is one folder of projects/. Its files are named from the module's root.
type Project struct {
	Name   string
	Needs  int // the last chapter that it runs on
	Stages []Stage

	Supplied  map[string][]byte // the book's files in a workspace: the tests, mostly
	Starter   map[string][]byte // the reader's files at the start
	Reference map[string][]byte // the reader's files, solved
}

// A Stage is defined by its tests.
type Stage struct {
	ID    step.ID
	Tests []string // those that this system builds
}

// Dir returns the project's folder.
func (p *Project) Dir() string { return "projects/" + p.Name }

// Names lists the projects in source, in the book's order.
func Names(source fs.FS) []string {
	dirs, _ := fs.Glob(source, "projects/*/*_test.go") // the pattern is well formed
	var names []string
	for _, file := range dirs {
		names = append(names, path.Base(path.Dir(file)))
	}
	names = slices.Compact(names)
	slices.SortStableFunc(names, func(a, b string) int {
		return cmp.Compare(slices.Index(readingOrder, a), slices.Index(readingOrder, b))
	})
	return names
}

// IsReaders reports whether a file of a project is the reader's to write.
func IsReaders(name string, src []byte) bool {
	return path.Ext(name) == ".go" && !isTest(name) && !bytes.HasPrefix(rewrite.Plain(src), []byte(suppliedMark))
}

func isTest(name string) bool { return strings.HasSuffix(name, "_test.go") }

// Read reads one project from source, which is laid out as the repository is.
// The build tags choose among its tests.
func Read(source fs.FS, name string, tags ...string) (*Project, error) {
	p := &Project{
		Name: name, Needs: step.Needs(source, name),
		Supplied: map[string][]byte{}, Starter: map[string][]byte{}, Reference: map[string][]byte{},
	}
	err := fs.WalkDir(source, p.Dir(), func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && entry.Name() == "testdata":
			return fs.SkipDir
		case path.Ext(file) != ".go" && entry.Name() != "README.md":
			return nil
		}
		src, err := fs.ReadFile(source, file)
		if IsReaders(file, src) {
			p.Reference[file] = src
		} else if !bytes.HasPrefix(rewrite.Plain(src), []byte(referenceMark)) {
			p.Supplied[file] = src
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	p.findStages(source, tags)
	for _, folder := range p.Folders() {
		if err := p.deriveStarter(source, folder); err != nil {
			return nil, fmt.Errorf("the starter of %s: %w", folder, err)
		}
	}
	return p, nil
}

func (p *Project) findStages(source fs.FS, tags []string) {
	system := build.Default
	system.BuildTags, system.JoinPath = tags, path.Join
	system.OpenFile = func(name string) (io.ReadCloser, error) { return source.Open(name) }

	tests := map[step.ID][]string{}
	for _, file := range slices.Sorted(maps.Keys(p.Supplied)) {
		if built, _ := system.MatchFile(path.Split(file)); !built || !isTest(file) {
			continue
		}
		for _, test := range step.Tests(p.Supplied[file]) {
			if id, ok := step.OfTest(test); ok && id.Project == p.Name {
				tests[id] = append(tests[id], test)
			}
		}
	}
	for _, id := range slices.SortedFunc(maps.Keys(tests), step.ID.Compare) {
		p.Stages = append(p.Stages, Stage{id, tests[id]})
	}
}

// Folders lists the folders that hold the reader's files.
func (p *Project) Folders() []string {
	folders := map[string]bool{}
	for file := range p.Reference {
		folders[path.Dir(file)] = true
	}
	return slices.Sorted(maps.Keys(folders))
}

// deriveStarter keeps only the declarations that carry a directive. A folder that
// has none is a program to repair: it stays whole, and gets its fault.
func (p *Project) deriveStarter(source fs.FS, folder string) error {
	files := maps.Clone(p.Reference)
	maps.DeleteFunc(files, func(name string, _ []byte) bool { return path.Dir(name) != folder })
	marked := false
	for name, src := range files {
		skeleton, err := rewrite.Skeleton(name, src)
		if err != nil {
			return err
		}
		if skeleton != nil {
			p.Starter[name], marked = skeleton, true
		}
	}
	if marked {
		return nil
	}

	maps.Copy(p.Starter, files)
	faults, _ := fs.Glob(source, p.Dir()+"/testdata/starter/"+path.Base(folder)+".go") // as in Names
	for _, name := range faults {
		fault, err := fs.ReadFile(source, name)
		if err != nil {
			return err
		}
		changed, err := rewrite.Graft(files, slices.Min(slices.Collect(maps.Keys(files))), fault, nil)
		if err != nil {
			return err
		}
		maps.Copy(p.Starter, changed)
	}
	return nil
}
