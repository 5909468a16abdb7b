package compile

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// usage is what a file does with one variable, apart from declaring it.
type usage struct {
	mentions  []*ast.Ident
	writes    []ast.Node // each assigns to the variable, or to a part of it
	addressed bool
}

// A span is a stretch of source.
type span struct{ from, to token.Pos }

func spanOf(n ast.Node) span            { return span{n.Pos(), n.End()} }
func (s span) holds(pos token.Pos) bool { return s.from <= pos && pos < s.to }

// survey records each node's parent, each variable's usage, and the file's cycles.
func (f *file) survey() {
	ast.PreorderStack(f.syntax, nil, func(n ast.Node, stack []ast.Node) bool {
		if len(stack) > 0 {
			f.parent[n] = stack[len(stack)-1]
		}
		switch n := n.(type) {
		case *ast.Ident:
			if v, ok := f.info.Uses[n].(*types.Var); ok {
				f.usageOf(v).mentions = append(f.usageOf(v).mentions, n)
			} else if obj := f.info.Defs[n]; obj != nil {
				f.definition[obj] = n
			}
		case *ast.AssignStmt:
			f.noteWrites(n, n.Lhs...)
		case *ast.IncDecStmt:
			f.noteWrites(n, n.X)
		case *ast.RangeStmt:
			f.noteWrites(n, n.Key, n.Value)
			f.cycles = append(f.cycles, spanOf(n))
		case *ast.ForStmt:
			f.cycles = append(f.cycles, spanOf(n))
		case *ast.BranchStmt:
			if n.Tok == token.GOTO && f.info.Uses[n.Label].Pos() < n.Pos() {
				f.cycles = append(f.cycles, span{f.info.Uses[n.Label].Pos(), n.End()})
			}
		}
		if v := f.holder(f.addressTakenBy(n)); v != nil {
			f.usageOf(v).addressed = true
		}
		return true
	})
}

func (f *file) usageOf(v *types.Var) *usage {
	if f.usages[v] == nil {
		f.usages[v] = &usage{}
	}
	return f.usages[v]
}

func (f *file) noteWrites(statement ast.Node, targets ...ast.Expr) {
	for _, target := range targets {
		if v := f.holder(target); v != nil {
			f.usageOf(v).writes = append(f.usageOf(v).writes, statement)
		}
	}
}

// addressTakenBy returns the operand whose address n takes, explicitly or not, or nil.
func (f *file) addressTakenBy(n ast.Node) ast.Expr {
	switch n := n.(type) {
	case *ast.UnaryExpr:
		if n.Op == token.AND {
			return n.X
		}
	case *ast.SliceExpr:
		if f.mayBeArray(n.X) {
			return n.X
		}
	case *ast.SelectorExpr:
		if s := f.info.Selections[n]; s != nil && s.Kind() == types.MethodVal && hasPointerReceiver(s) && !isPointer(s.Recv()) {
			return n.X
		}
	}
	return nil
}

// holder returns the variable whose own memory e is, or is a part of, or nil.
func (f *file) holder(e ast.Expr) *types.Var {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		v, _ := f.info.Uses[e].(*types.Var)
		return v
	case *ast.SelectorExpr:
		if s := f.info.Selections[e]; s != nil && !s.Indirect() {
			return f.holder(e.X)
		}
	case *ast.IndexExpr:
		if f.mayBeArray(e.X) {
			return f.holder(e.X)
		}
	}
	return nil
}

func (f *file) mayBeArray(e ast.Expr) bool {
	return slices.ContainsFunc(underlyingTypes(f.info.TypeOf(e)), func(t types.Type) bool { return is[*types.Array](t) })
}

// isOverwritten reports whether id is the whole of one target of an assignment.
func (f *file) isOverwritten(id *ast.Ident) bool {
	s, ok := f.parent[id].(*ast.AssignStmt)
	return ok && (s.Tok == token.ASSIGN || s.Tok == token.DEFINE) && slices.Contains(s.Lhs, ast.Expr(id))
}

// function returns the innermost function that n is in, or nil.
func (f *file) function(n ast.Node) ast.Node {
	for n = f.parent[n]; n != nil; n = f.parent[n] {
		if is[*ast.FuncLit](n) || is[*ast.FuncDecl](n) {
			break
		}
	}
	return n
}

// isSettled reports whether v never changes once body has been made, in which case
// a copy of v is as good as v.
func (f *file) isSettled(v *types.Var, body *ast.FuncLit) bool {
	u := f.usageOf(v)
	if u.addressed || v.Kind() == types.ResultVar {
		return false
	}
	madeAgain := slices.ContainsFunc(f.cycles, func(c span) bool { return c.holds(body.Pos()) && !c.holds(v.Pos()) })
	for _, write := range u.writes {
		if !spanOf(f.function(write)).holds(v.Pos()) {
			return false // in a closure, which may run at any time
		}
		if loop, ok := f.parent[write].(*ast.ForStmt); ok && loop.Post == write {
			if loop.Init == nil || !spanOf(loop.Init).holds(v.Pos()) || !spanOf(loop.Body).holds(body.Pos()) {
				return false
			}
			continue // it changes the next iteration's variable
		}
		if madeAgain || write.End() > body.Pos() {
			return false
		}
	}
	return true
}

// is reports whether x is a T.
func is[T any](x any) bool {
	_, ok := x.(T)
	return ok
}
