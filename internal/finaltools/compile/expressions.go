package compile

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// An await inside an expression is moved in front of its statement, and so is
// whatever Go would have done before it:
//
//	sum := x + f() + Await(co, g) + h()     m.value = f()
//	                                        (await g, giving result)
//	                                        sum := m.x + m.value + result + h()
//
// Go orders calls, receives, && and || from left to right. When x is read is not
// specified: the gc compiler reads it last, and so does a machine.

// evaluateAwaits evaluates the operands of n, as far as the last await among them.
func (m *machine) evaluateAwaits(n ast.Node) { m.evaluateInOrder(operandsOf(n), false) }

func (m *machine) evaluateInOrder(exprs []ast.Expr, awaitFollows bool) {
	last := -1
	for i, e := range exprs {
		if m.awaits[e] {
			last = i
		}
	}
	for i, e := range exprs {
		m.evaluate(e, awaitFollows || i < last)
	}
}

func (m *machine) anyAwaits(exprs []ast.Expr) bool {
	return slices.ContainsFunc(exprs, func(e ast.Expr) bool { return m.awaits[e] })
}

// evaluate emits the awaits in e and what must come before them. If an await
// follows e, that is all of e's effects. A copy of e then reads what is left.
func (m *machine) evaluate(e ast.Expr, awaitFollows bool) {
	if e == nil || !m.awaits[e] && !awaitFollows || is[*ast.FuncLit](e) || m.info.Types[e].IsType() {
		return
	}
	if awaitFollows {
		m.assumeKinds(e)
	}
	if m.info.Types[e].Value != nil {
		return
	}
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok && m.awaits[e] && m.isAwait(call) {
		m.replaced[e] = m.await(call, true)
		return
	}
	operands := operandsOf(e)
	if isLogical(e) {
		if operands = operands[:1]; m.awaits[e.(*ast.BinaryExpr).Y] {
			m.shortCircuit(e.(*ast.BinaryExpr))
			return
		}
	}
	if awaitFollows && m.isOrdered(e) {
		m.evaluateInOrder(operands, false)
		m.replaced[e] = m.save(e, "value")
	} else {
		m.evaluateInOrder(operands, awaitFollows)
	}
}

// shortCircuit evaluates an && or || whose right side awaits.
func (m *machine) shortCircuit(e *ast.BinaryExpr) {
	holds, decided := m.temporary("holds", types.Default(m.info.TypeOf(e)), e.Pos()), m.newBlock("decided")
	holds.needsType = true
	m.evaluate(e.X, false)
	m.declare(holds, m.copy(e.X))
	if e.Op == token.LAND {
		m.jumpIf(fill("!$", holds), decided)
	} else {
		m.jumpIf(holds.code(), decided)
	}
	m.evaluate(e.Y, false)
	m.emit("$ = $", holds.overwritten(), m.copy(e.Y))
	m.begin(decided)
	m.replaced[e] = holds.code()
}

// isOrdered reports whether gc evaluates e in its turn among the calls. Besides
// what the specification lists, it does so with slicing, with a type assertion that
// copies, and with a conversion from a string to a slice.
func (m *machine) isOrdered(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.CallExpr:
		return !m.info.Types[e.Fun].IsType() ||
			is[*types.Slice](m.info.TypeOf(e).Underlying()) && isBasic(m.info.TypeOf(e.Args[0]), types.IsString)
	case *ast.SliceExpr:
		return true
	case *ast.TypeAssertExpr:
		return !isPointer(m.info.TypeOf(e))
	}
	return isReceive(e) || isLogical(e)
}

func isLogical(e ast.Expr) bool {
	binary, ok := e.(*ast.BinaryExpr)
	return ok && (binary.Op == token.LAND || binary.Op == token.LOR)
}

func isReceive(n ast.Node) bool {
	unary, ok := n.(*ast.UnaryExpr)
	return ok && unary.Op == token.ARROW
}

// operandsOf returns the expressions directly under n, from left to right.
func operandsOf(n ast.Node) (operands []ast.Expr) {
	ast.Inspect(n, func(child ast.Node) bool {
		if e, ok := child.(ast.Expr); ok && child != n {
			operands = append(operands, e)
		}
		return child == n
	})
	return operands
}

// save evaluates e into a temporary.
func (m *machine) save(e ast.Expr, name string) code {
	v := m.temporary(name, types.Default(m.info.TypeOf(e)), e.Pos())
	v.needsType = !m.hasOwnType(e)
	m.declare(v, m.copy(e))
	return v.code()
}

// snapshot returns code that will always have the value that e has now.
func (m *machine) snapshot(e ast.Expr, name string) code {
	if m.isFixed(e) {
		return m.copy(e)
	}
	return m.save(e, name)
}

// isFixed reports whether e is a constant, or a variable that never changes.
func (m *machine) isFixed(e ast.Expr) bool {
	if tv := m.info.Types[e]; tv.Value != nil || tv.IsNil() {
		m.assumeKinds(e)
		return !m.exposed || !slices.ContainsFunc(slices.Collect(ast.Preorder(e)), func(n ast.Node) bool {
			id, _ := n.(*ast.Ident)
			return is[*types.Var](m.info.Uses[id]) // len(x) is a constant only while x is an array
		})
	}
	id, _ := e.(*ast.Ident)
	obj, ok := m.info.Uses[id].(*types.Var)
	return ok && isLocal(obj) && obj.Kind() != types.ResultVar && !m.usageOf(obj).addressed && m.usageOf(obj).writes == nil
}

// hasOwnType reports whether e would have the same type wherever it stood, unlike
// 1, nil, a == b, 1<<n or a generic function.
func (m *machine) hasOwnType(e ast.Expr) bool {
	switch t := m.info.TypeOf(e); {
	case m.info.Types[e].IsNil() || m.isGeneric(e):
		return false
	case m.info.Types[e].Value != nil:
		literal, ok := e.(*ast.BasicLit)
		return ok && (literal.Kind == token.INT && t == types.Typ[types.Int] || literal.Kind == token.STRING && t == types.Typ[types.String])
	case t == types.Typ[types.Bool]:
		return true
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		return e.Op == token.AND || e.Op == token.ARROW || m.hasOwnType(e.X)
	case *ast.BinaryExpr:
		if _, compares := opposites[e.Op]; compares {
			return false
		}
		return m.hasOwnType(e.X) && (m.info.Types[e.X].Value == nil || e.Op == token.SHL || e.Op == token.SHR) ||
			e.Op != token.SHL && e.Op != token.SHR && m.hasOwnType(e.Y) && m.info.Types[e.Y].Value == nil
	}
	return true
}

// isGeneric reports whether e names a generic function, whose type arguments may be inferred.
func (f *file) isGeneric(e ast.Expr) bool {
	function, ok := f.callee(&ast.CallExpr{Fun: e}).(*types.Func)
	return ok && function.Signature().TypeParams() != nil
}
