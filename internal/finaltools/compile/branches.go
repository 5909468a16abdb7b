package compile

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// A jump is a way to leave or to enter a statement that has been flattened.
type jump struct {
	how       token.Token // break, continue, goto or fallthrough
	statement ast.Node
}

// target returns the statement that a branch refers to. For a fallthrough, that is
// the clause that it leaves.
func (f *file) target(branch *ast.BranchStmt) ast.Node {
	if branch.Label != nil {
		// A goto may come before its label, but survey has seen them all by now.
		labeled := f.parent[f.definition[f.info.Uses[branch.Label]]].(*ast.LabeledStmt)
		if branch.Tok == token.GOTO {
			return labeled
		}
		return labeled.Stmt
	}
	for n := f.parent[branch]; ; n = f.parent[n] {
		switch n.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			return n
		case *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
			if branch.Tok == token.BREAK {
				return n
			}
		case *ast.CaseClause:
			if branch.Tok == token.FALLTHROUGH {
				return n
			}
		}
	}
}

// destination returns the block to which a branch leads, or nil if it stays
// within a statement that is kept whole.
func (m *machine) destination(branch *ast.BranchStmt) *block {
	target := m.target(branch)
	if branch.Tok == token.GOTO && m.isFlattened(target) {
		return m.gotoBlock(target.(*ast.LabeledStmt))
	}
	return m.jumps[jump{branch.Tok, target}]
}

// isFlattened reports whether s is in a list of statements that is taken apart.
func (m *machine) isFlattened(s ast.Node) bool {
	switch list := m.parent[s].(type) {
	case *ast.LabeledStmt:
		return m.isFlattened(list)
	case *ast.CaseClause, *ast.CommClause:
		return m.jumps[jump{token.BREAK, m.parent[m.parent[list]]}] != nil
	default:
		switch owner := m.parent[list].(type) {
		case *ast.FuncLit:
			return owner == m.body
		case *ast.ForStmt, *ast.RangeStmt:
			return m.jumps[jump{token.BREAK, owner}] != nil
		case *ast.IfStmt:
			return m.awaits[list] || list == owner.Body && m.awaits[owner.Else]
		}
		return m.awaits[list]
	}
}

func (m *machine) gotoBlock(s *ast.LabeledStmt) *block {
	key := jump{token.GOTO, s}
	if m.jumps[key] == nil {
		m.jumps[key] = m.newBlock("to" + upperFirst(s.Label.Name))
	}
	return m.jumps[key]
}

// terminates reports whether control never reaches the statement after s. These
// are the specification's terminating statements, and break and continue.
func (m *machine) terminates(s ast.Stmt) bool {
	switch s := s.(type) {
	case *ast.ReturnStmt, *ast.BranchStmt:
		return true
	case *ast.ExprStmt:
		call, ok := ast.Unparen(s.X).(*ast.CallExpr)
		return ok && m.callee(call) == types.Universe.Lookup("panic")
	case *ast.LabeledStmt:
		return m.terminates(s.Stmt)
	case *ast.BlockStmt:
		return m.listTerminates(s.List)
	case *ast.IfStmt:
		return m.terminates(s.Body) && m.terminates(s.Else)
	case *ast.ForStmt:
		return s.Cond == nil && !m.isBrokenOutOf(s)
	case *ast.SwitchStmt:
		return hasDefault(s.Body) && m.clausesTerminate(s, s.Body)
	case *ast.TypeSwitchStmt:
		return hasDefault(s.Body) && m.clausesTerminate(s, s.Body)
	case *ast.SelectStmt:
		return m.clausesTerminate(s, s.Body)
	}
	return false
}

func (m *machine) listTerminates(list []ast.Stmt) bool {
	for _, s := range slices.Backward(list) {
		if !is[*ast.EmptyStmt](s) {
			return m.terminates(s)
		}
	}
	return false
}

func (m *machine) clausesTerminate(s ast.Stmt, clauses *ast.BlockStmt) bool {
	return !m.isBrokenOutOf(s) && !slices.ContainsFunc(clauses.List, func(clause ast.Stmt) bool {
		_, list := clauseBody(clause)
		return !m.listTerminates(list)
	})
}

func (m *machine) isBrokenOutOf(s ast.Stmt) bool { return m.branchesTo(s, s, token.BREAK) }

// branchesTo reports whether a branch of the given kind under root refers to target.
func (f *file) branchesTo(root, target ast.Node, how token.Token) bool {
	for n := range ast.Preorder(root) {
		if branch, ok := n.(*ast.BranchStmt); ok && branch.Tok == how && f.target(branch) == target {
			return true
		}
	}
	return false
}

func hasDefault(clauses *ast.BlockStmt) bool {
	return slices.ContainsFunc(clauses.List, func(s ast.Stmt) bool { return s.(*ast.CaseClause).List == nil })
}

func clauseBody(clause ast.Stmt) (colon token.Pos, list []ast.Stmt) {
	if c, ok := clause.(*ast.CaseClause); ok {
		return c.Colon, c.Body
	}
	c := clause.(*ast.CommClause)
	return c.Colon, c.Body
}
