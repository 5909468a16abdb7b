package progress

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// A goPackage is what `go list` says of a package. Only the go command knows all
// that a test is built from: embedded files, replaced modules, vendor and so on.
type goPackage struct {
	ImportPath, Dir, ForTest string
	Standard                 bool
	Match                    []string // the patterns that named it
	Error                    struct{ Err string }

	Imports, TestImports, XTestImports []string

	GoFiles, CgoFiles, CFiles, CXXFiles, HFiles, SFiles, SysoFiles, EmbedFiles []string
	TestGoFiles, XTestGoFiles, TestEmbedFiles, XTestEmbedFiles                 []string
}

func (p *goPackage) files() []string {
	return p.paths(p.GoFiles, p.CgoFiles, p.CFiles, p.CXXFiles, p.HFiles, p.SFiles, p.SysoFiles, p.EmbedFiles)
}

func (p *goPackage) testFiles() []string {
	return p.paths(p.TestGoFiles, p.XTestGoFiles, p.TestEmbedFiles, p.XTestEmbedFiles)
}

func (p *goPackage) paths(lists ...[]string) []string {
	names := slices.Concat(lists...)
	for i, name := range names {
		names[i] = filepath.Join(p.Dir, name)
	}
	return names
}

// moduleFiles choose the packages.
var moduleFiles = []string{"go.mod", "go.sum", "go.work", "vendor/modules.txt"}

// A listing has the packages that the tests use, by import path, without the standard library's.
type listing map[string]*goPackage

// list asks the go command about every chapter and project in the report.
func (c Checker) list(ctx context.Context, report Report, env ...string) (listing, error) {
	var fields []string
	for field := range reflect.TypeFor[goPackage]().Fields() {
		fields = append(fields, field.Name)
	}
	args := []string{"list", "-e", "-deps", "-test", "-json=" + strings.Join(fields, ",")}
	for _, part := range report.Chapters() {
		args = append(args, "./"+part[0].Packages())
	}
	out, err := c.ask(ctx, env, args...)
	if err != nil {
		return nil, err
	}
	packages := listing{}
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		p := new(goPackage)
		if err := decoder.Decode(p); err != nil {
			return nil, fmt.Errorf("reading the output of go list: %w", err)
		}
		if !p.Standard && p.ForTest == "" && !strings.HasSuffix(p.ImportPath, ".test") {
			packages[p.ImportPath] = p
		}
	}
	return packages, nil
}

// The inputs are all that the tests of one chapter or project depend on.
type inputs struct {
	settings string
	folders  []string // its own, and the earlier chapters, which its tests search for blanks
	tested   []*goPackage
	used     listing
}

func (l listing) inputsOf(part, report Report, settings string) inputs {
	first := part[0]
	in := inputs{settings: settings, folders: []string{first.Dir()}, used: listing{}}
	for _, chapter := range report.before(first).Chapters() {
		in.folders = append(in.folders, chapter[0].Dir())
	}
	var use func(paths ...string)
	use = func(paths ...string) {
		for _, path := range paths {
			if p := l[path]; p != nil && in.used[path] == nil {
				in.used[path] = p
				use(p.Imports...)
			}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(l)) {
		if p := l[path]; slices.Contains(p.Match, "./"+first.Packages()) {
			in.tested = append(in.tested, p)
			use(slices.Concat([]string{path}, p.TestImports, p.XTestImports)...)
		}
	}
	return in
}

// digest changes whenever one of the inputs does. Go's own test cache is no use
// here, because each test reads every chapter to look for blanks.
func (c Checker) digest(in inputs) string {
	sum := sha256.New()
	fmt.Fprintln(sum, c.Workspace.Book.Edition(), in.settings)
	names := slices.Clone(moduleFiles)
	for _, dir := range in.folders {
		found, err := c.Workspace.Files(dir)
		fmt.Fprintln(sum, err)
		names = append(names, found...)
	}
	for i, name := range names {
		names[i] = c.Workspace.Path(name)
	}
	for _, path := range slices.Sorted(maps.Keys(in.used)) {
		fmt.Fprintln(sum, path, in.used[path].Error)
		names = append(names, in.used[path].files()...)
	}
	for _, p := range in.tested {
		names = append(names, p.testFiles()...)
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		var size int64
		file, err := os.Open(name)
		if err == nil {
			size, err = io.Copy(sum, file)
			file.Close()
		}
		fmt.Fprintln(sum, name, size, err) // to be unreadable is a change like any other
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

var testFunc = regexp.MustCompile(`(?m)^\s*func\s+((?:Test|Example|Fuzz)[\pL\pN_]*)`)

// hasOtherTests reports whether go test would run a test that belongs to none of the steps.
func (in inputs) hasOtherTests(part Report) bool {
	for _, p := range in.tested {
		for _, name := range p.paths(p.TestGoFiles, p.XTestGoFiles) {
			src, _ := os.ReadFile(name) // the compiler reports a file that cannot be read
			for _, found := range testFunc.FindAllSubmatch(src, -1) {
				test := string(found[1])
				isOf := func(r Result) bool { return strings.HasPrefix(test, r.Step.ID.TestPrefix()) }
				if test != "TestMain" && !slices.ContainsFunc(part, isOf) {
					return true
				}
			}
		}
	}
	return false
}
