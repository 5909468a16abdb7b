package compile

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// A body can suspend only through its co. So the compiler checks each mention of co,
// and in that way is sure to find every await.

// findAwaits marks the awaits and all that encloses them, or refuses the body.
func (m *machine) findAwaits() {
	for _, use := range m.usageOf(m.co).mentions {
		operand, parent := m.outsideParentheses(use)
		call, _ := parent.(*ast.CallExpr)
		switch {
		case call != nil && m.isAwait(call) && call.Args[0] == operand:
			m.markAwait(call)
		case m.isUsedAsScope(use):
		case call != nil:
			refuse(use.Pos(), use.Name+" is passed to "+types.ExprString(call.Fun)+", which may suspend",
				"have it return a future and await that, or take a future.Scope if it never waits")
		default:
			refuse(use.Pos(), use.Name+" is kept as a *future.Co, through which other code could suspend",
				"give it only to Await and Try, and keep it as a future.Scope")
		}
	}
}

func (m *machine) markAwait(call *ast.CallExpr) {
	const deferred, remedy = "an await in a deferred call", "await before each return, or spawn the cleanup as a task"
	switch _, parent := m.outsideParentheses(call); parent.(type) {
	case *ast.DeferStmt:
		refuse(call.Pos(), deferred, remedy)
	case *ast.GoStmt:
		refuse(call.Pos(), "an await on another goroutine", "use final.Spawn")
	}
	for n := ast.Node(call); n != m.body; n = m.parent[n] {
		m.awaits[n] = true
		if e, ok := n.(ast.Expr); ok && m.info.Types[e].Value != nil {
			refuse(call.Pos(), "an await in a constant expression, where it never runs", "await first, and use the result there")
		}
		if is[*ast.FuncLit](n) {
			if is[*ast.DeferStmt](m.parent[m.parent[n]]) {
				refuse(call.Pos(), deferred, remedy)
			}
			refuse(call.Pos(), "an await in a function literal", "make the literal a future.Async with its own co, and await that")
		}
		if loop, ok := m.parent[n].(*ast.RangeStmt); ok && n != loop.X && is[*types.Signature](m.rangedType(loop)) {
			refuse(call.Pos(), "an await in a range over a function", "range over slices.Collect of it, or step through it with iter.Pull")
		}
	}
}

func (f *file) callee(call *ast.CallExpr) types.Object { return typeutil.Callee(f.info, call) }

func (f *file) isAwait(call *ast.CallExpr) bool {
	return declaredInFuture(f.callee(call), "Await", "Try") && len(call.Args) == 2
}

// outsideParentheses returns e with any parentheses around it, and the parent of that.
func (f *file) outsideParentheses(e ast.Expr) (ast.Expr, ast.Node) {
	for is[*ast.ParenExpr](f.parent[e]) {
		e = f.parent[e].(ast.Expr)
	}
	return e, f.parent[e]
}

// isUsedAsScope reports whether co becomes a future.Scope here, or is thrown away.
func (f *file) isUsedAsScope(co *ast.Ident) bool {
	switch operand, parent := f.outsideParentheses(co); parent := parent.(type) {
	case *ast.CallExpr:
		if f.info.Types[parent.Fun].IsType() {
			return isScope(f.info.TypeOf(parent.Fun))
		}
		signature, ok := f.info.TypeOf(parent.Fun).Underlying().(*types.Signature)
		if !ok {
			return false
		}
		i, last := slices.Index(parent.Args, operand), signature.Params().Len()-1
		if rest, ok := signature.Params().At(last).Type().(*types.Slice); ok && signature.Variadic() && i >= last {
			return isScope(rest.Elem())
		}
		return isScope(signature.Params().At(i).Type())
	case *ast.AssignStmt:
		i := slices.Index(parent.Rhs, operand)
		return i >= 0 && (isBlank(parent.Lhs[i]) && parent.Tok == token.ASSIGN || isScope(f.info.TypeOf(parent.Lhs[i])))
	case *ast.ValueSpec:
		return parent.Type != nil && isScope(f.info.TypeOf(parent.Type))
	case *ast.KeyValueExpr:
		key, _ := parent.Key.(*ast.Ident)
		member, ok := f.info.Uses[key].(*types.Var)
		return ok && member.IsField() && isScope(member.Type())
	}
	return false
}

func isBlank(e ast.Expr) bool {
	id, ok := e.(*ast.Ident)
	return e == nil || ok && id.Name == "_"
}
