package compile

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// A defer cannot stay where it is, or it would run at the next suspension. It also
// cannot become a closure in a list: recover works only in a function that a defer
// statement calls directly. So the statement only saves its operands, and the real
// defer is made when the body ends, in the machine's unwind method:
//
//	defer f(x)      m.operand, m.deferredF = x, true
//	                ...
//	                if m.deferredF { defer f(m.operand) }
//
// If the body ended in a panic, unwind then raises that again, beneath the defers.
type deferMode uint8

const (
	noDefers     deferMode = iota
	flaggedDefer           // each runs at most once, and has a flag
	listedDefer            // one is in a loop, so all go in a machine.Defers
)

// A deferredCall is a flagged defer.
type deferredCall struct {
	flag string
	call code
}

func (m *machine) chooseDeferMode() {
	switch {
	case m.has(func(n ast.Node) bool { return is[*ast.DeferStmt](n) && m.repeats(n.Pos()) }):
		m.defers = listedDefer
		m.fields["deferred"] = true
	case m.has(func(n ast.Node) bool { return is[*ast.DeferStmt](n) }):
		m.defers = flaggedDefer
	}
}

// mayRecover reports whether a deferred call might call recover. If none can, nothing could
// tell that a drop is not a panic, and it saves most of its cost by being none.
func (m *machine) mayRecover() bool {
	return m.has(func(n ast.Node) bool {
		s, ok := n.(*ast.DeferStmt)
		if !ok {
			return false
		}
		if literal, ok := ast.Unparen(s.Call.Fun).(*ast.FuncLit); ok {
			return slices.ContainsFunc(slices.Collect(ast.Preorder(literal)), func(n ast.Node) bool {
				id, _ := n.(*ast.Ident)
				return m.info.Uses[id] == types.Universe.Lookup("recover")
			})
		}
		// Nothing that the standard library or final/ exports recovers for its caller.
		callee := typeutil.StaticCallee(m.info, s.Call)
		return callee == nil || !m.isPromised(callee) || m.usesForeign(s.Call.Fun)
	})
}

// deferring returns the code for a defer statement.
func (m *machine) deferring(s *ast.DeferStmt) code {
	d := deferral{machine: m, always: m.parent[s] == m.body.Body}
	function := d.function(s.Call.Fun)
	var arguments []code
	for _, argument := range s.Call.Args {
		arguments = append(arguments, d.operand(argument))
	}
	d.flush()
	call := fill("$defer $($)", at(s.Pos()), function, joined(arguments, ", "))
	if s.Call.Ellipsis.IsValid() {
		call = fill("$defer $($...)", at(s.Pos()), function, joined(arguments, ", "))
	}

	if m.defers == listedDefer {
		list, rest := m.member("deferred"), text(m.reserved.claim("rest", m.mentioned, m.typeNames))
		return fill("{\n$$ = append($, func($ func()) {\n$\n$()\n})\n}", d.saves, list, list, rest, call, rest)
	}
	flag := m.fields.claim("deferred" + upperFirst(nameOf(s.Call.Fun, "func")))
	m.deferred = append(m.deferred, &deferredCall{flag, call})
	return fill("$$ = true", d.saves, m.member(flag))
}

// A deferral gathers the statements that save one deferred call's operands.
type deferral struct {
	*machine
	always bool // the statement is in no branch, so what it keeps is not kept in vain
	saves  code

	holders, values []code      // the assignment that is still to be added
	recipients      []recipient // the holders, if they are fields
	declares        bool        // some of those holders are new
}

// function saves what is needed to call e later, and returns the code to call.
func (d *deferral) function(e ast.Expr) code {
	e = ast.Unparen(e)
	if selector, ok := e.(*ast.SelectorExpr); ok && d.info.Selections[selector] != nil {
		// Saving the receiver is cheaper than making a method value, and means the
		// same unless there is a pointer to follow or a nil interface to catch, or could be.
		s := d.info.Selections[selector]
		if s.Kind() == types.MethodVal && len(s.Index()) == 1 && !types.IsInterface(s.Recv()) && !d.isForeign(s.Obj()) &&
			hasPointerReceiver(s) == isPointer(s.Recv()) && d.canName(s.Recv(), nil) {
			return fill("$.$", d.operand(selector.X), text(selector.Sel.Name))
		}
		if s.Kind() != types.FieldVal {
			return d.operand(e)
		}
	}
	if obj := d.callee(&ast.CallExpr{Fun: e}); is[*types.Func](obj) && !d.isForeign(obj) || is[*types.Builtin](obj) {
		return d.copy(e)
	}
	if !is[*ast.FuncLit](e) && types.Identical(d.info.TypeOf(e).Underlying(), types.NewSignatureType(nil, nil, nil, nil, nil, false)) {
		return fill("$($)", d.fromMachine("Callable"), d.operand(e))
	}
	return d.operand(e)
}

// operand saves e, and returns code for the saved value, or values.
func (d *deferral) operand(e ast.Expr) code {
	if d.outlastsResume(e) {
		return d.copy(e)
	}
	valueTypes := []types.Type{types.Default(d.info.TypeOf(e))}
	if tuple, ok := valueTypes[0].(*types.Tuple); ok {
		valueTypes = collect(tuple.Len(), func(i int) types.Type { return tuple.At(i).Type() })
	}
	if len(valueTypes) > 1 {
		d.flush() // a call with several results must stand alone
	}
	saved := joined(collect(len(valueTypes), func(i int) code { return d.holder(e, valueTypes[i]) }), ", ")
	d.holders, d.values = append(d.holders, saved), append(d.values, d.copy(e))
	return saved
}

// holder returns a place for a value of e: a field, or a variable for a closure to capture.
func (d *deferral) holder(e ast.Expr, t types.Type) code {
	if d.defers == flaggedDefer {
		v := d.temporary("saved"+upperFirst(nameOf(e, "value")), t, e.Pos())
		v.forUnwind = true
		d.recipients = append(d.recipients, recipient{fill("&$", v), d.hasOwnType(e) && d.callOf(e) == nil})
		return v.code()
	}
	name := text(d.reserved.claim("operand", d.mentioned, d.typeNames))
	if d.hasOwnType(e) {
		d.declares = true
	} else {
		d.saves = append(d.saves, fill("var $ $\n", name, text(d.spell(t, e.Pos(), "a deferred call's argument")))...)
	}
	return name.code()
}

// flush saves the operands so far. One assignment evaluates them as one call would.
func (d *deferral) flush() {
	if d.holders == nil {
		return
	}
	operator := text("=")
	if d.declares {
		operator = ":="
	}
	d.saves = append(d.saves, fill("$ $ $\n", joined(d.holders, ", "), operator, joined(d.values, ", "))...)
	d.saves = append(d.saves, d.sameTypes(joined(d.values, ", "), d.recipients...)...)
	d.holders, d.values, d.recipients, d.declares = nil, nil, nil, false
}

// outlastsResume reports whether e will mean the same in unwind, and so needs no saving.
func (d *deferral) outlastsResume(e ast.Expr) bool {
	if id, ok := ast.Unparen(e).(*ast.Ident); ok {
		if obj, ok := d.info.Uses[id].(*types.Var); ok {
			v := d.variables[obj]
			if d.always && slices.Contains(d.captures, v) && v.home == field {
				v.forUnwind = true
				return true
			}
			return obj == d.co
		}
	}
	return d.isFixed(e) && !slices.ContainsFunc(slices.Collect(ast.Preorder(e)), func(n ast.Node) bool {
		id, _ := n.(*ast.Ident)
		return d.info.Uses[id] != nil && isLocal(d.info.Uses[id])
	})
}
