package lesson

import (
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"io"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/edo/edo/internal/kit/step"
	"github.com/edo/edo/internal/workbook/project"
)

// A Decl is a top-level declaration as the book shows it: with its doc
// comment, and without the step directive.
type Decl struct {
	Names   []string // "Task.Run" for a method; several for a group
	Package string
	File    string
	Line    int
	Build   string // the file's //go:build constraint, if any
	Text    string
	Step    step.ID // zero unless the reader writes this function
	Solves  string  // of a project's reference: the project's folder
	Doc     string  // of a step's function: the doc comment's words
	Starter string  // of a step's function: the signature and a blank body
}

// Decls returns the declarations of place, a package's folder or one Go file.
func Decls(root fs.FS, place string) ([]Decl, error) {
	entries, err := fs.ReadDir(root, place)
	if strings.HasSuffix(place, ".go") {
		return fileDecls(root, place)
	} else if err != nil {
		return nil, fmt.Errorf("there is no package %s", place)
	}
	var decls []Decl
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".go") {
			found, err := fileDecls(root, path.Join(place, entry.Name()))
			if err != nil {
				return nil, err
			}
			decls = append(decls, found...)
		}
	}
	return decls, nil
}

// Starters is Decls for the cards of a chapter or a project: it reads a project
// as the reader first finds it.
func Starters(root fs.FS, dir string) ([]Decl, error) {
	if path.Dir(dir) != "projects" {
		return Decls(root, dir)
	}
	p, err := project.Read(root, path.Base(dir))
	if err != nil {
		return nil, err
	}
	starter := fstest.MapFS{dir: {Mode: fs.ModeDir}}
	for name, src := range p.Starter {
		starter[name] = &fstest.MapFile{Data: src}
	}
	return Decls(starter, dir)
}

// Lookup finds a symbol, such as "Poll" or "Task.Run", in a package's folder
// or a Go file.
func Lookup(root fs.FS, place, symbol string) (Decl, error) {
	decls, err := Decls(root, place)
	if err != nil {
		return Decl{}, err
	}
	return Pick(root, decls, place, symbol)
}

// Pick is Lookup among the declarations that Decls gave for place. Of
// build-tagged twins it takes Linux's, so that the book is the same everywhere.
func Pick(root fs.FS, decls []Decl, place, symbol string) (Decl, error) {
	found := slices.DeleteFunc(slices.Clone(decls), func(d Decl) bool { return !slices.Contains(d.Names, symbol) })
	if len(found) == 0 {
		return Decl{}, fmt.Errorf("%s declares no %s", place, symbol)
	}
	if len(found) == 1 {
		return found[0], nil
	}
	usual := slices.DeleteFunc(slices.Clone(found), func(d Decl) bool { return !BuiltOn("linux", root, d.File) })
	if len(usual) != 1 {
		return Decl{}, fmt.Errorf("%s is in both %s and %s: name the file", symbol, found[0].File, found[1].File)
	}
	return usual[0], nil
}

// BuiltOn reports whether a plain "go build" on the system called goos compiles file.
func BuiltOn(goos string, root fs.FS, file string) bool {
	system := build.Context{
		GOOS: goos, GOARCH: "amd64", Compiler: "gc", ReleaseTags: build.Default.ReleaseTags,
		JoinPath: path.Join,
		OpenFile: func(name string) (io.ReadCloser, error) { return root.Open(name) },
	}
	built, _ := system.MatchFile(path.Split(file))
	return built && !strings.HasSuffix(file, "_test.go")
}

var (
	// gofmt puts an empty comment line between a doc comment and a directive.
	directiveLine = regexp.MustCompile(`(?m)^(//\n)?` + step.Directive + `.*\n`)
	buildLine     = regexp.MustCompile(`(?m)^//go:build (.*)$`)
)

func fileDecls(root fs.FS, name string) ([]Decl, error) {
	src, err := ReadFile(root, name)
	if err != nil {
		return nil, fmt.Errorf("there is no file %s", name)
	}
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, name, src, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	offset := fset.File(file.Pos()).Offset
	var constraint string
	if found := buildLine.FindSubmatch(src[:offset(file.Package)]); found != nil {
		constraint = string(found[1])
	}
	var decls []Decl
	for _, node := range file.Decls {
		start := node.Pos()
		d := Decl{Package: file.Name.Name, File: name, Line: fset.PositionFor(start, false).Line, Build: constraint}
		switch node := node.(type) {
		case *ast.FuncDecl:
			if node.Doc != nil {
				start = node.Doc.Pos()
			}
			d.Names = []string{step.Name(node)}
			if id, ok := step.Of(node); ok && node.Body != nil {
				d.Step, d.Doc = id, node.Doc.Text()
				d.Starter = string(src[offset(node.Pos()):offset(node.Body.Lbrace)]) + "{\n\t" + id.BlankBody() + "\n}"
			}
		case *ast.GenDecl:
			if node.Doc != nil {
				start = node.Doc.Pos()
			}
			d.Names = specNames(node.Specs)
			if id, ok := step.In(node.Doc); ok {
				d.Step, d.Doc, d.Starter = id, node.Doc.Text(), string(src[offset(node.Pos()):offset(node.End())])
			}
		}
		if strings.HasPrefix(name, "projects/") && project.IsReaders(name, src) {
			d.Solves = path.Dir(name)
		}
		d.Text = directiveLine.ReplaceAllString(string(src[offset(start):offset(node.End())]), "")
		decls = append(decls, d)
	}
	return decls, nil
}

func specNames(specs []ast.Spec) (names []string) {
	for _, spec := range specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			names = append(names, spec.Name.Name)
		case *ast.ValueSpec:
			for _, name := range spec.Names {
				names = append(names, name.Name)
			}
		}
	}
	return names
}
