package compile

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"
)

// Code is Go text with holes. How a variable is spelled, x or m.x, is known only
// once the whole body has been cut into blocks, so until then it is a separate piece.
type code []piece

// A piece is text, or a variable, or a label.
type piece struct {
	text     string
	variable *variable
	label    *block

	pos     token.Pos // where in the source it comes from, if anywhere
	write   bool      // the variable is overwritten, not read
	address bool      // it is the variable's address
}

// A fragment is anything that can fill a hole.
type fragment interface{ code() code }

type text string

func (c code) code() code      { return c }
func (t text) code() code      { return code{{text: string(t)}} }
func (v *variable) code() code { return code{{variable: v}} }
func (b *block) code() code    { return code{{label: b}} }

// overwritten is v on the left of an assignment.
func (v *variable) overwritten() code { return code{{variable: v, write: true}} }

// at is an empty piece that ties its line of output to a line of the source.
func at(pos token.Pos) code { return code{{pos: pos}} }

// fill puts a fragment in the place of each $ in template.
func fill(template string, holes ...fragment) code {
	var c code
	for i, between := range strings.Split(template, "$") {
		if i > 0 {
			c = append(c, holes[i-1].code()...)
		}
		if between != "" {
			c = append(c, piece{text: between})
		}
	}
	return c
}

func joined[F fragment](items []F, separator string) code {
	var c code
	for i, item := range items {
		if i > 0 {
			c = append(c, piece{text: separator})
		}
		c = append(c, item.code()...)
	}
	return c
}

// splice returns the source of root. Where replace has code for a node, that
// takes the node's place.
func (f *file) splice(root ast.Node, replace func(ast.Node) (code, bool)) code {
	var c code
	done := root.Pos()
	ast.Inspect(root, func(n ast.Node) bool {
		if _, comment := n.(*ast.CommentGroup); n == nil || comment {
			return false
		}
		replacement, ok := replace(n)
		if ok {
			c = append(append(c, f.between(done, n.Pos())...), replacement...)
			done = n.End()
		}
		return !ok
	})
	return append(c, f.between(done, root.End())...)
}

func (f *file) between(from, to token.Pos) code {
	if from == to {
		return nil
	}
	return code{{text: string(f.text[f.lines.Offset(from):f.lines.Offset(to)]), pos: from}}
}

// copy returns the source of root as it must read inside the machine.
func (m *machine) copy(root ast.Node) code {
	return m.splice(root, func(n ast.Node) (code, bool) {
		if c, ok := m.replaced[n]; ok {
			return c, true
		}
		switch n := n.(type) {
		case *ast.Ident:
			return m.identifier(n)
		case *ast.CallExpr:
			if inner := m.lowered[n]; inner != nil {
				return inner.construction(m.reference), true
			}
			if m.named[n] != nil {
				return m.namedConstruction(n, m.copy), true
			}
		case *ast.ReturnStmt:
			if m.owns(n) {
				return m.returning(n), true
			}
		case *ast.DeferStmt:
			if m.owns(n) {
				return m.deferring(n), true
			}
		case *ast.BranchStmt:
			if target := m.destination(n); target != nil {
				return fill("goto $", target), true
			}
		}
		return m.vacated(n)
	})
}

// copyOutside returns the source of root as it must read outside any machine.
func (f *file) copyOutside(root ast.Node) code {
	return f.splice(root, func(n ast.Node) (code, bool) {
		call, _ := n.(*ast.CallExpr)
		if m := f.lowered[call]; m != nil {
			return m.construction(func(v *types.Var, address bool) code { return plainReference(v.Name(), address) }), true
		}
		if f.named[call] != nil {
			return f.namedConstruction(call, f.copyOutside), true
		}
		return f.vacated(n)
	})
}

func (m *machine) copyAll(exprs []ast.Expr) []code {
	copies := make([]code, len(exprs))
	for i, e := range exprs {
		copies[i] = m.copy(e)
	}
	return copies
}

func (m *machine) identifier(id *ast.Ident) (code, bool) {
	switch obj := m.info.ObjectOf(id).(type) {
	case *types.Var:
		if obj == m.co || m.variables[obj] != nil {
			c := m.reference(obj, false)
			c[0].pos, c[0].write = id.Pos(), m.isOverwritten(id)
			return c, true
		}
		if name, ok := m.renamed[obj.Pos()]; ok {
			return code{{text: name, pos: id.Pos()}}, true
		}
	case *types.Const:
		if name, ok := m.renamed[obj.Pos()]; ok {
			return code{{text: name, pos: id.Pos()}}, true
		}
	case nil: // the x of switch x := y.(type)
		if name, ok := m.renamed[id.Pos()]; ok {
			return code{{text: name, pos: id.Pos()}}, true
		}
	}
	return nil, false
}

// reference returns code for a variable of the source, or for its address.
func (m *machine) reference(obj *types.Var, address bool) code {
	if obj == m.co {
		m.usesScope = true
		return text("&" + m.self + ".scope").code()
	}
	if v := m.variables[obj]; v != nil {
		return code{{variable: v, address: address}}
	}
	if name, ok := m.renamed[obj.Pos()]; ok {
		return plainReference(name, address)
	}
	return plainReference(obj.Name(), address)
}

func plainReference(name string, address bool) code {
	if address {
		name = "&" + name
	}
	return text(name).code()
}

// construction returns the call that takes the place of m's future.Async.
func (m *machine) construction(reference func(v *types.Var, address bool) code) code {
	arguments := make([]code, len(m.captures))
	for i, v := range m.captures {
		arguments[i] = reference(v.object, v.home == borrowed || v.exact)
	}
	return fill("$$$($)", at(m.root.Pos()), text(m.constructor), text(m.typeArguments), joined(arguments, ", "))
}
