package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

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

	mentions map[*types.Var][]ast.Expr // each x or y.x that names it, in source order
	parents  map[ast.Node]ast.Node     // parentheses are skipped
}

// A function is a declaration with a body, or a literal.
type function struct {
	ast.Node
	obj  *types.Func // nil for a literal
	sig  *types.Signature
	body *ast.BlockStmt

	places map[ast.Node]place // in the control-flow graph; nil until it is needed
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

func (f *function) returns() (all []*ast.ReturnStmt) {
	f.inspect(func(n ast.Node) {
		if ret, ok := n.(*ast.ReturnStmt); ok {
			all = append(all, ret)
		}
	})
	return all
}

func newIndex(files []*ast.File, info *types.Info) *index {
	x := &index{
		info: info, declared: map[*types.Func]*function{}, literals: map[*ast.FuncLit]*function{},
		origins: map[*types.Var][]ast.Expr{}, mentions: map[*types.Var][]ast.Expr{}, parents: map[ast.Node]ast.Node{},
	}
	for _, file := range files {
		ast.PreorderStack(file, nil, func(n ast.Node, stack []ast.Node) bool {
			x.addFunction(n)
			x.addOrigins(n)
			if len(stack) > 0 {
				x.addChild(n, stack[len(stack)-1])
			}
			return true
		})
	}
	return x
}

func (x *index) addChild(n, parent ast.Node) {
	if _, ok := parent.(*ast.ParenExpr); ok {
		parent = x.parents[parent]
	}
	x.parents[n] = parent
	if id, ok := n.(*ast.Ident); ok && x.variable(id) != nil {
		var mention ast.Expr = id
		if selector, ok := parent.(*ast.SelectorExpr); ok && selector.Sel == id {
			mention = selector
		}
		x.mentions[x.variable(id)] = append(x.mentions[x.variable(id)], mention)
	}
}

// enclosing returns the innermost function around n, or nil.
func (x *index) enclosing(n ast.Node) *function {
	for n = x.parents[n]; n != nil; n = x.parents[n] {
		switch n := n.(type) {
		case *ast.FuncLit:
			return x.literals[n]
		case *ast.FuncDecl:
			obj, _ := x.info.Defs[n.Name].(*types.Func)
			return x.declared[obj]
		}
	}
	return nil
}

// argumentOf returns the call that has e as an argument, or nil.
func (x *index) argumentOf(e ast.Node) *ast.CallExpr {
	if call, ok := x.parents[e].(*ast.CallExpr); ok && e.Pos() > call.Lparen {
		return call
	}
	return nil
}

// isPassedTo reports whether e is an argument of one of the named functions.
func (x *index) isPassedTo(e ast.Node, names ...string) bool {
	call := x.argumentOf(e)
	if call == nil {
		return false
	}
	_, ok := x.calls(call, names...)
	return ok
}

// methodCall returns the call, if e is the receiver of a method of one of those names.
func (x *index) methodCall(e ast.Expr, names ...string) *ast.CallExpr {
	if selector, ok := x.parents[e].(*ast.SelectorExpr); ok && slices.Contains(names, selector.Sel.Name) {
		if call, ok := x.parents[selector].(*ast.CallExpr); ok && x.argumentOf(selector) == nil {
			return call
		}
	}
	return nil
}

// isEverCalled reports whether the package calls that method on the variable that e names.
func (x *index) isEverCalled(e ast.Expr, method string) bool {
	return slices.ContainsFunc(x.mentions[x.variable(e)], func(e ast.Expr) bool { return x.methodCall(e, method) != nil })
}

// receiver returns what a call's method is selected from, or nil.
func receiver(call *ast.CallExpr) ast.Expr {
	if selector, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok {
		return ast.Unparen(selector.X)
	}
	return nil
}

func (x *index) addFunction(n ast.Node) {
	switch n := n.(type) {
	case *ast.FuncDecl:
		if obj, ok := x.info.Defs[n.Name].(*types.Func); ok && n.Body != nil {
			x.declared[obj] = &function{Node: n, obj: obj, sig: obj.Signature(), body: n.Body}
			x.functions = append(x.functions, x.declared[obj])
		}
	case *ast.FuncLit:
		x.literals[n] = &function{Node: n, sig: x.info.TypeOf(n).(*types.Signature), body: n.Body}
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

// makers is sources for a future or a slice of them. It also looks at the elements of
// a slice, and at what the package's functions return.
func (x *index) makers(e ast.Expr) (all []ast.Expr) {
	seen := map[ast.Expr]bool{}
	for queue := []ast.Expr{e}; len(queue) > 0; queue = queue[1:] {
		for _, source := range x.sources(queue[0]) {
			if seen[source] {
				continue
			}
			seen[source] = true
			all = append(all, source)
			if literal, ok := source.(*ast.CompositeLit); ok && isSlice(x.info.TypeOf(literal)) {
				queue = append(queue, literal.Elts...)
			} else if call, appends := x.calls(source, "append"); appends {
				queue = append(queue, call.Args...)
			} else if call != nil && x.function(call.Fun) != nil {
				for _, ret := range x.function(call.Fun).returns() {
					queue = append(queue, ret.Results...)
				}
			}
		}
	}
	return slices.DeleteFunc(all, func(e ast.Expr) bool {
		t := x.info.TypeOf(e)
		return t == nil || !isFuture(elementOf(t))
	})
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
