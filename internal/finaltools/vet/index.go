package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/cfg"
	"golang.org/x/tools/go/types/typeutil"
)

// An index is what the checks need to know of a package as a whole.
type index struct {
	info      *types.Info
	functions []*function // in source order
	declared  map[*types.Func]*function
	literals  map[*ast.FuncLit]*function

	// origins has every expression that the package puts in a variable, field or
	// parameter. A value that is one of several results, or that a range gives, has
	// the call or the ranged expression as its origin.
	origins map[*types.Var][]ast.Expr
}

// A function is a declaration with a body, or a literal.
type function struct {
	ast.Node
	obj  *types.Func // nil for a literal
	sig  *types.Signature
	body *ast.BlockStmt
}

func (f *function) declares(v *types.Var) bool { return f.Pos() <= v.Pos() && v.Pos() < f.End() }

// inspect visits f's own nodes: a literal is visited, but not entered.
func (f *function) inspect(visit func(ast.Node)) {
	ast.Inspect(f.body, func(n ast.Node) bool {
		if n != nil {
			visit(n)
		}
		_, isLiteral := n.(*ast.FuncLit)
		return !isLiteral
	})
}

func newIndex(files []*ast.File, info *types.Info) *index {
	x := &index{
		info: info, declared: map[*types.Func]*function{}, literals: map[*ast.FuncLit]*function{},
		origins: map[*types.Var][]ast.Expr{},
	}
	for _, file := range files {
		for n := range ast.Preorder(file) {
			x.addFunction(n)
			x.addOrigins(n)
		}
	}
	return x
}

func (x *index) addFunction(n ast.Node) {
	switch n := n.(type) {
	case *ast.FuncDecl:
		if obj, ok := x.info.Defs[n.Name].(*types.Func); ok && n.Body != nil {
			x.declared[obj] = &function{n, obj, obj.Signature(), n.Body}
			x.functions = append(x.functions, x.declared[obj])
		}
	case *ast.FuncLit:
		x.literals[n] = &function{n, nil, x.info.TypeOf(n).(*types.Signature), n.Body}
		x.functions = append(x.functions, x.literals[n])
	}
}

func (x *index) addOrigins(n ast.Node) {
	add := func(v *types.Var, value ast.Expr) {
		if v != nil {
			x.origins[v.Origin()] = append(x.origins[v.Origin()], ast.Unparen(value))
		}
	}
	for _, a := range assignments(n) {
		add(x.variable(a.to), a.from)
	}
	switch n := n.(type) {
	case *ast.RangeStmt:
		add(x.variable(n.Value), n.X)
	case *ast.CompositeLit:
		fields, isStruct := deref(x.info.TypeOf(n)).Underlying().(*types.Struct)
		for i, element := range n.Elts {
			if pair, keyed := element.(*ast.KeyValueExpr); isStruct && keyed {
				add(x.variable(pair.Key), pair.Value)
			} else if isStruct {
				add(fields.Field(i), element)
			}
		}
	case *ast.CallExpr:
		if fn, ok := typeutil.Callee(x.info, n).(*types.Func); ok {
			params := fn.Signature().Params()
			for i := range min(params.Len(), len(n.Args)) {
				add(params.At(i), n.Args[i])
			}
		}
	}
}

type assignment struct{ to, from ast.Expr }

// assignments returns those that n makes, if it is an assignment or a declaration.
func assignments(n ast.Node) (all []assignment) {
	var left, right []ast.Expr
	switch n := n.(type) {
	case *ast.AssignStmt:
		left, right = n.Lhs, n.Rhs
	case *ast.ValueSpec:
		for _, name := range n.Names {
			left = append(left, name)
		}
		right = n.Values
	}
	for i := 0; i < len(left) && len(right) > 0; i++ {
		all = append(all, assignment{ast.Unparen(left[i]), ast.Unparen(right[min(i, len(right)-1)])})
	}
	return all
}

// variable returns the variable or field that e names, or nil.
func (x *index) variable(e ast.Expr) *types.Var {
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		return x.variable(e.Sel)
	case *ast.Ident:
		if v, ok := x.info.ObjectOf(e).(*types.Var); ok {
			return v.Origin()
		}
	}
	return nil
}

// sources returns e, and the origins of what it names, and of what those name.
func (x *index) sources(e ast.Expr) []ast.Expr {
	all, seen := []ast.Expr{ast.Unparen(e)}, map[*types.Var]bool{}
	for i := 0; i < len(all); i++ {
		e := all[i]
		if element, ok := e.(*ast.IndexExpr); ok {
			e = element.X
		}
		if v := x.variable(e); v != nil && !seen[v] {
			seen[v] = true
			all = append(all, x.origins[v]...)
		}
	}
	return all
}

// value returns what e stands for: a local variable that is set once stands for
// what it is set to.
func (x *index) value(e ast.Expr) ast.Expr {
	if v := x.variable(e); v != nil && v.Kind() == types.LocalVar && len(x.origins[v]) == 1 {
		return x.origins[v][0]
	}
	return ast.Unparen(e)
}

// named returns the declared function or method that e stands for, or nil.
func (x *index) named(e ast.Expr) *types.Func {
	fn, _ := typeutil.Callee(x.info, &ast.CallExpr{Fun: x.value(e)}).(*types.Func)
	return fn
}

// function returns the function of this package that e stands for, or nil.
func (x *index) function(e ast.Expr) *function {
	if literal, ok := x.value(e).(*ast.FuncLit); ok {
		return x.literals[literal]
	}
	return x.declared[x.named(e)]
}

// calls reports whether e is a call of one of the named functions or built-ins.
func (x *index) calls(e ast.Expr, names ...string) (*ast.CallExpr, bool) {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok {
		return nil, false
	}
	if builtin, ok := typeutil.Callee(x.info, call).(*types.Builtin); ok {
		return call, slices.Contains(names, builtin.Name())
	}
	return call, slices.Contains(names, funcName(x.named(call.Fun)))
}

// flow returns f's control-flow graph.
func (x *index) flow(f *function) *cfg.CFG {
	return cfg.New(f.body, func(call *ast.CallExpr) bool {
		_, ends := x.calls(call, "panic", "os.Exit", "runtime.Goexit",
			"log.Fatal", "log.Fatalf", "log.Fatalln", "log.Panic", "log.Panicf", "log.Panicln",
			"testing.common.Fatal", "testing.common.Fatalf", "testing.common.FailNow")
		return !ends
	})
}

// comparedWithNil returns the other operand, if n compares one with nil.
func (x *index) comparedWithNil(n ast.Node) ast.Expr {
	if b, ok := n.(*ast.BinaryExpr); ok && (b.Op == token.EQL || b.Op == token.NEQ) && x.info.Types[b.Y].IsNil() {
		return ast.Unparen(b.X)
	}
	return nil
}

func isBlank(e ast.Expr) bool {
	id, ok := e.(*ast.Ident)
	return ok && id.Name == "_"
}

// spelling returns how a call names its function, short enough for a message.
func spelling(call *ast.CallExpr) string {
	if _, ok := ast.Unparen(call.Fun).(*ast.FuncLit); ok {
		return "this function literal"
	}
	return types.ExprString(call.Fun)
}
