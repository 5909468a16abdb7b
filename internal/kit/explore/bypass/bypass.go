// Package bypass finds, in a package's source, the concurrency that the
// explorer would not see.
package bypass

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/edo/edo/internal/kit/step"
)

// Directive, in a function's doc comment, makes the search skip that function. It is
// for supplied code that a step calls, when no scenario reaches the part that the
// explorer cannot see.
const Directive = "//edo:unexplored"

// A Bypass is one place that uses concurrency without the kit's sync and atomic.
type Bypass struct {
	File    string
	Line    int
	Func    string // the function that does so
	What    string
	Instead string
}

// Find returns the bypasses in the named steps and functions of the package in
// dir, and in all the code of that package that they use, directly or not. It does
// not follow a call through an interface.
func Find(dir string, names ...string) ([]Bypass, error) {
	src, err := load(dir)
	if err != nil {
		return nil, err
	}
	f := finder{source: src, seen: map[ast.Node]bool{}}
	for _, name := range names {
		matched := false
		for _, fn := range src.funcs {
			if id, ok := step.Of(fn); step.Name(fn) == name || ok && id.String() == name {
				matched = true
				f.visit(fn, "")
			}
		}
		if !matched {
			return nil, fmt.Errorf("this package has no step or function %q; was its name or its //edo:step line changed?", name)
		}
	}
	return f.found, nil
}

type finder struct {
	*source
	seen  map[ast.Node]bool
	found []Bypass
}

// visit searches a declaration that the function named user has led to.
func (f *finder) visit(decl ast.Node, user string) {
	if decl == nil || f.seen[decl] {
		return
	}
	f.seen[decl] = true
	if fn, ok := decl.(*ast.FuncDecl); ok {
		if fn.Doc != nil && slices.ContainsFunc(fn.Doc.List, func(c *ast.Comment) bool { return c.Text == Directive }) {
			return
		}
		user = step.Name(fn)
	}
	ast.Inspect(decl, func(node ast.Node) bool {
		if what, instead := f.judge(node); what != "" {
			at := f.fset.Position(node.Pos())
			if b := (Bypass{at.Filename, at.Line, user, what, instead}); !slices.Contains(f.found, b) {
				f.found = append(f.found, b)
			}
		}
		switch node := node.(type) {
		case *ast.StructType: // a field counts only where it is used
			return false
		case *ast.Ident:
			if object := f.info.Uses[node]; object != nil {
				f.visit(f.decls[object.Pos()], user)
			}
		case *ast.SelectorExpr:
			if f.info.Uses[node.Sel] == nil {
				f.visitUnresolved(node, user)
			}
		}
		return true
	})
}

// visitUnresolved follows a selector whose meaning depends on an import.
func (f *finder) visitUnresolved(selector *ast.SelectorExpr, user string) {
	// In slot.Load().run(), an unexported name can only be this package's.
	if members := f.members[selector.Sel.Name]; len(members) == 1 && !selector.Sel.IsExported() {
		f.visit(members[0], user)
	}
	// In queue.Lock(), the method may come from an embedded field.
	owner := f.underlying(selector.X)
	if pointer, ok := owner.(*types.Pointer); ok {
		owner = pointer.Elem().Underlying()
	}
	if owner, ok := owner.(*types.Struct); ok {
		for field := range owner.Fields() {
			if field.Embedded() {
				f.visit(f.decls[field.Pos()], user)
			}
		}
	}
}

func (f *finder) underlying(expr ast.Expr) types.Type {
	if t := f.info.TypeOf(expr); t != nil {
		return t.Underlying()
	}
	return nil
}

// judge says what is wrong with node, if anything, and what to do instead.
func (f *finder) judge(node ast.Node) (what, instead string) {
	const channel, useCond = "a channel", "Keep the state under a sync.Mutex, and sleep on a sync.Cond."
	switch node := node.(type) {
	case *ast.GoStmt:
		return "a go statement", "If it needs a thread, call sync.Go."
	case *ast.SendStmt:
		return channel, useCond
	case *ast.SelectStmt:
		return "a select", useCond
	case *ast.UnaryExpr:
		if node.Op == token.ARROW {
			return channel, useCond
		}
	case *ast.RangeStmt:
		if _, ok := f.underlying(node.X).(*types.Chan); ok {
			return channel, useCond
		}
	case *ast.Ident:
		if f.info.Uses[node] == types.Universe.Lookup("close") {
			return channel, useCond
		}
	case *ast.SelectorExpr:
		if name, ok := node.X.(*ast.Ident); ok {
			if pkg, ok := f.info.Uses[name].(*types.PkgName); ok {
				return judgeImported(pkg.Imported().Path(), node.Sel.Name)
			}
		}
	}
	return "", ""
}

func judgeImported(pkg, name string) (what, instead string) {
	const kit = "github.com/edo/edo/internal/kit/"
	switch {
	case pkg == "sync" && name != "Locker" && name != "Pool":
		return "the standard sync." + name, `Import "` + kit + `sync" in place of "sync".`
	case pkg == "sync/atomic":
		return "the standard atomic." + name, `Use a type from "` + kit + `atomic".`
	case pkg == "time" && slices.Contains([]string{"Sleep", "After", "AfterFunc", "NewTimer", "NewTicker", "Tick"}, name):
		return "time." + name, "To sleep for a while, call WaitFor on a sync.Cond."
	}
	return "", ""
}
