package compile

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// A twin notices when its own source changes, but not when another file does. Most of
// it is the source's own text, which then changes its meaning as the source does. For
// the rest, the twin states what the compiler took for granted, in code that never runs
// and that builds only while it is true:
//
//	m.err = open()
//	if false {                              open still returns just this type
//	    now := open()
//	    _ = &now == &m.err
//	}
//	_ = func(c func() counter) {            c.next does not take c's address, which
//	    _ = c().next                        the result of a call does not have
//	}
//	const _ = limit                         limit is not a variable
//	var _ *celsius                          celsius(x) is not a call
//
// The standard library and final/ promise not to change, so a file that uses nothing else
// needs none of this. Every new decision that looks at a type needs a line here.

// isPromised reports whether obj is Go's or final's.
func (f *file) isPromised(obj types.Object) bool {
	pkg := obj.Pkg()
	return pkg == nil || pkg != f.pkg.Types && (f.standard[pkg.Path()] || strings.HasPrefix(pkg.Path()+"/", finalPath+"/"))
}

// isForeign reports whether obj can change while this file does not.
func (f *file) isForeign(obj types.Object) bool {
	return obj != nil && !f.isPromised(obj) && !(span{f.syntax.FileStart, f.syntax.FileEnd}).holds(obj.Pos())
}

// usesForeign reports whether another file has a say in what something under root means.
// It has one in a promoted name too, which a new method would hide.
func (f *file) usesForeign(root ast.Node) bool {
	for n := range ast.Preorder(root) {
		switch n := n.(type) {
		case *ast.Ident:
			if f.isForeign(f.info.Uses[n]) {
				return true
			}
		case *ast.SelectorExpr:
			if s := f.info.Selections[n]; s != nil && len(s.Index()) > 1 && !f.isPromisedType(pointee(s.Recv())) {
				return true
			}
		}
	}
	return false
}

func (f *file) isPromisedType(t types.Type) bool {
	named, ok := t.(interface{ Obj() *types.TypeName })
	return ok && f.isPromised(named.Obj())
}

// assume adds a statement to the machine's method that never runs.
func (m *machine) assume(template string, holes ...fragment) {
	m.assumptions = append(m.assumptions, fill(template, holes...))
}

// printAssumptions returns the body of that method, if it needs one.
func (m *machine) printAssumptions() string {
	var lines []string
	for _, c := range m.assumptions {
		if line, _ := unmark(m.render(c, nil)); !slices.Contains(lines, string(line)) {
			lines = append(lines, string(line))
		}
	}
	if lines == nil {
		return ""
	}
	body, _ := unmark(strings.Join(append(m.printHoisted(), lines...), "\n"))
	return string(body)
}

// A recipient is what an assignment gives one of its values to.
type recipient struct {
	address code // nil for _
	exact   bool // it takes its type from that value
}

func exactly(v *variable) recipient { return recipient{fill("&$", v), true} }

// sameTypes returns a statement that builds only if := would give the exact recipients the types
// that they have. An assignment is not enough: it accepts any type that converts silently.
func (m *machine) sameTypes(values code, recipients ...recipient) code {
	if !m.exposed || !slices.ContainsFunc(recipients, func(p recipient) bool { return p.exact }) {
		return nil
	}
	var before, after code
	targets := make([]text, len(recipients))
	for i, p := range recipients {
		if targets[i] = "_"; p.address == nil {
			continue
		}
		if targets[i] = m.witness(i); !p.exact {
			before = append(before, fill("$ := *$\n", targets[i], p.address)...)
		}
		after = append(after, fill("_ = &$ == $\n", targets[i], p.address)...)
	}
	return fill("if false { // if this does not build, run edo compile\n$$ := $\n$}\n", before, joined(targets, ", "), values, after)
}

// witness returns the name of the i'th variable of sameTypes.
func (m *machine) witness(i int) text {
	for len(m.witnesses) <= i {
		m.witnesses = append(m.witnesses, text(m.reserved.claim("now", m.mentioned, m.typeNames)))
	}
	return m.witnesses[i]
}

// check emits a statement of sameTypes.
func (m *machine) check(values code, recipients ...recipient) {
	if c := m.sameTypes(values, recipients...); c != nil {
		m.emit("$", c)
	}
}

// hasInferredType reports whether another file can change obj's type to one that converts to it.
func (f *file) hasInferredType(obj types.Object) bool {
	declaration := f.parent[f.definition[obj]]
	spec, ok := declaration.(*ast.ValueSpec)
	return f.exposed && !is[*ast.Field](declaration) && (!ok || spec.Type == nil)
}

// assumeKinds states which names in e are constants, and which calls are conversions.
func (m *machine) assumeKinds(e ast.Expr) {
	ast.Inspect(e, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.CallExpr:
			if m.info.Types[n.Fun].IsType() && m.usesForeign(n.Fun) {
				m.assume("var _ *$", m.copy(n.Fun))
			}
		case *ast.Ident:
			if obj := m.info.Uses[n]; is[*types.Const](obj) && m.isForeign(obj) {
				if qualified, ok := m.parent[n].(*ast.SelectorExpr); ok && qualified.Sel == n {
					m.assume("const _ = $", m.copy(qualified))
				} else {
					m.assume("const _ = $", m.copy(n))
				}
			}
		}
		return !is[*ast.FuncLit](n)
	})
}

// assumeResults states the lengths of the arrays in the result, which spell writes as numbers.
func (m *machine) assumeResults() {
	if results := m.body.Type.Results; m.exposed && results.NumFields() > 0 {
		written := results.List[0].Type
		if spelled := m.spell(m.info.TypeOf(written), written.Pos(), "the result"); spelled != types.ExprString(written) {
			m.assume("var _ *$ = new($)", text(spelled), m.copy(written))
		}
	}
}

// assumeIndexable states that a loop's operand is neither a map nor a string.
func (m *machine) assumeIndexable(operand ast.Expr) {
	if t := m.info.TypeOf(operand); m.exposed && m.mayChange(t) {
		m.assume("_ = func(items $, i int) { _ = &items[i] }", text(m.spell(t, operand.Pos(), "what the loop ranges over")))
	}
}

// mayChange reports whether t is a name that could come to stand for another kind of type.
func (f *file) mayChange(t types.Type) bool {
	return is[interface{ Obj() *types.TypeName }](t) && !f.isPromisedType(t)
}

// assumeUnaddressed states that no use takes the address of a variable that the machine
// may copy, move or clear, and that none writes to it unseen.
func (m *machine) assumeUnaddressed() {
	for _, v := range slices.Concat(m.captures, m.declared) {
		if u := m.usageOf(v.object); m.exposed && v.object != nil && v.home != inBlock && !u.addressed {
			for _, use := range u.mentions {
				if claim := m.claimAbout(use, "", false); claim != "" {
					m.assume("_ = func($ func() $) { _ = $ }", text(v.name), text(m.localType(v)), text(strings.Replace(claim, "@", v.name+"()", 1)))
				}
			}
		}
	}
}

// claimAbout follows the selectors and indexes that come after e, which is @path. It returns
// an expression that builds, though @ has no address, while they stay as they are. If they
// cannot change, it returns nothing.
func (m *machine) claimAbout(e ast.Expr, path string, unsure bool) (claim string) {
	for within := true; within; {
		var parent ast.Node
		e, parent = m.outsideParentheses(e)
		unsure, within = unsure || m.mayChange(m.info.TypeOf(e)), false
		switch next := parent.(type) {
		case *ast.SelectorExpr:
			s := m.info.Selections[next]
			path, unsure = path+"."+next.Sel.Name, unsure || len(s.Index()) > 1 && !isPointer(s.Recv()) && !m.isPromisedType(s.Recv())
			within, e = s.Kind() == types.FieldVal && !s.Indirect(), next
			if s.Kind() == types.FieldVal && s.Indirect() {
				claim = "&@" + path
			} else if is[*types.Signature](s.Type().Underlying()) { // a method, or a field that could become one
				claim = "@" + path
			}
		case *ast.IndexExpr:
			switch {
			case next.X != e:
			case m.mayBeArray(e):
				path, within, e = path+"[0]", true, next
			case !slices.ContainsFunc(underlyingTypes(m.info.TypeOf(e)), func(t types.Type) bool { return is[*types.Basic](t) }):
				claim = "@" + path + " == nil"
			}
		case *ast.SliceExpr:
			if next.X == e {
				claim = "@" + path + "[:]"
			}
		}
	}
	if !unsure {
		return ""
	}
	return claim
}
