// Package step finds the functions that the reader writes. Each carries a
// directive that gives its step; a step is one such function, or a few.
package step

import (
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// Directive starts the comment line that marks a step's function.
const Directive = "//edo:step "

// A Func is one function that the reader writes.
type Func struct {
	ID    ID
	Name  string // "Ready", or "Task.Run" for a method
	File  string // from the module's root, with slashes
	Line  int
	Blank bool
}

// A Step is the functions that share an ID.
type Step struct {
	ID    ID
	Funcs []Func
}

// Dir returns the folder of the step's chapter, such as "chapters/03-waker".
func (s Step) Dir() string { return path.Dir(s.Funcs[0].File) }

// Blank reports whether any of the step's functions is still to be written.
func (s Step) Blank() bool {
	return slices.ContainsFunc(s.Funcs, func(f Func) bool { return f.Blank })
}

// Scan returns the steps of the module at root, in the book's order. It reads
// only the files that this system would compile with the given build tags.
//
// A file that does not parse gives an error, and whatever steps could be read.
func Scan(root fs.FS, tags ...string) ([]Step, error) {
	return scan(root, tags, "chapters/*/*.go")
}

func scan(root fs.FS, tags []string, patterns ...string) ([]Step, error) {
	var files []string
	for _, pattern := range patterns {
		found, err := fs.Glob(root, pattern)
		if err != nil {
			return nil, err
		}
		files = append(files, found...)
	}
	system := build.Default
	system.BuildTags = tags
	system.JoinPath = path.Join
	system.OpenFile = func(name string) (io.ReadCloser, error) { return root.Open(name) }

	var funcs []Func
	var firstErr error
	for _, name := range files {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		// An unreadable header is reported below, with its position.
		if built, err := system.MatchFile(path.Split(name)); err == nil && !built {
			continue
		}
		src, err := fs.ReadFile(root, name)
		if err == nil {
			var found []Func
			found, err = Funcs(name, src)
			funcs = append(funcs, found...)
		}
		if firstErr == nil {
			firstErr = err
		}
	}
	return group(funcs), firstErr
}

func group(funcs []Func) []Step {
	slices.SortStableFunc(funcs, func(a, b Func) int { return a.ID.Compare(b.ID) })
	var steps []Step
	for _, f := range funcs {
		if len(steps) == 0 || steps[len(steps)-1].ID != f.ID {
			steps = append(steps, Step{ID: f.ID})
		}
		last := &steps[len(steps)-1]
		last.Funcs = append(last.Funcs, f)
	}
	return steps
}

// Funcs returns the step functions in one file.
func Funcs(name string, src []byte) ([]Func, error) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, name, src, parser.ParseComments|parser.SkipObjectResolution)
	var funcs []Func
	for _, decl := range file.Decls {
		fn, ok := decl.(*ast.FuncDecl)
		if !ok {
			continue
		}
		if id, ok := Of(fn); ok {
			funcs = append(funcs, Func{id, Name(fn), name, fset.Position(fn.Pos()).Line, IsBlank(fn)})
		}
	}
	return funcs, err
}

// Of returns the step that fn's directive gives, if it has one.
func Of(fn *ast.FuncDecl) (ID, bool) { return In(fn.Doc) }

// In returns the step that a directive in doc gives, if there is one.
func In(doc *ast.CommentGroup) (ID, bool) {
	if doc == nil {
		return ID{}, false
	}
	for _, comment := range doc.List {
		if text, ok := strings.CutPrefix(comment.Text, Directive); ok {
			id, err := ParseID(strings.TrimSpace(text))
			return id, err == nil
		}
	}
	return ID{}, false
}

// Name returns fn's name, after its receiver's type if it is a method.
func Name(fn *ast.FuncDecl) string {
	if fn.Recv != nil && len(fn.Recv.List) > 0 {
		for node := range ast.Preorder(fn.Recv.List[0].Type) {
			if receiver, ok := node.(*ast.Ident); ok {
				return receiver.Name + "." + fn.Name.Name
			}
		}
	}
	return fn.Name.Name
}

// IsBlank reports whether fn holds nothing but the starter's panic.
func IsBlank(fn *ast.FuncDecl) bool {
	if fn.Body == nil || len(fn.Body.List) != 1 {
		return false
	}
	stmt, ok := fn.Body.List[0].(*ast.ExprStmt)
	if !ok {
		return false
	}
	call, ok := stmt.X.(*ast.CallExpr)
	if !ok || len(call.Args) != 1 {
		return false
	}
	text, ok := call.Args[0].(*ast.BasicLit)
	return ok && strings.HasPrefix(text.Value, `"`+blankPrefix)
}
