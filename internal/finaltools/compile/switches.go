package compile

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// A switch or a select is flattened to one that only chooses, with a block for
// each clause after it:
//
//	switch tag {
//	case 1:
//	    goto clause
//	default:
//	    goto endSwitch
//	}
type clauses struct {
	list   []ast.Stmt
	blocks []*block
	end    *block
}

func (m *machine) newClauses(s ast.Stmt, body *ast.BlockStmt, end string) clauses {
	c := clauses{body.List, collect(len(body.List), func(int) *block { return m.newBlock("clause") }), m.newBlock(end)}
	m.jumps[jump{token.BREAK, s}] = c.end
	for i := 1; i < len(c.list); i++ {
		m.jumps[jump{token.FALLTHROUGH, c.list[i-1]}] = c.blocks[i]
	}
	return c
}

// flattenClauses flattens each clause in its block, after calling enter.
func (m *machine) flattenClauses(c clauses, enter func(i int)) {
	for i, clause := range c.list {
		m.begin(c.blocks[i])
		enter(i)
		m.flattenList(clauseBody(clause))
		m.jumpTo(c.end)
	}
	m.begin(c.end)
}

// otherwise returns where a switch goes when no case matches.
func (c clauses) otherwise() *block {
	if i := slices.IndexFunc(c.list, func(s ast.Stmt) bool { return s.(*ast.CaseClause).List == nil }); i >= 0 {
		return c.blocks[i]
	}
	return c.end
}

// choose emits the switch that jumps to a clause.
func (m *machine) choose(tag code, c clauses) {
	var cases code
	for i, clause := range c.list {
		if list := clause.(*ast.CaseClause).List; list != nil {
			cases = append(cases, fill("case $:\ngoto $\n", joined(m.copyAll(list), ", "), c.blocks[i])...)
		}
	}
	m.add(&statement{code: fill("switch $ {\n$default:\ngoto $\n}", tag, cases, c.otherwise()), ends: true})
}

func (m *machine) flattenSwitch(s *ast.SwitchStmt, label *ast.Ident) {
	m.flattenInit(s.Init)
	m.evaluate(s.Tag, false)
	if !m.awaits[s.Body] {
		m.keep(s, label)
		return
	}
	c := m.newClauses(s, s.Body, "endSwitch")
	casesAwait := slices.ContainsFunc(c.list, func(clause ast.Stmt) bool { return m.anyAwaits(clause.(*ast.CaseClause).List) })
	switch {
	case casesAwait:
		m.chooseCaseByCase(s, c)
	case s.Tag != nil:
		m.choose(m.copy(s.Tag), c)
	default:
		m.choose(nil, c)
	}
	m.flattenClauses(c, func(int) {})
}

// chooseCaseByCase is for cases that await: each is evaluated only if none before it matched.
func (m *machine) chooseCaseByCase(s *ast.SwitchStmt, c clauses) {
	tag := text("true").code()
	if s.Tag != nil {
		v := m.temporary("tag", types.Default(m.info.TypeOf(s.Tag)), s.Tag.Pos())
		m.declare(v, m.copy(s.Tag))
		tag = v.code()
	}
	for i, clause := range c.list {
		for _, e := range clause.(*ast.CaseClause).List {
			m.evaluate(e, false)
			if s.Tag == nil && isBasic(m.info.TypeOf(e), types.IsBoolean) {
				m.jumpIf(fill("($)", m.copy(e)), c.blocks[i])
			} else {
				m.jumpIf(fill("$ == ($)", tag, m.copy(e)), c.blocks[i])
			}
		}
	}
	m.jumpTo(c.otherwise())
}

func (m *machine) flattenTypeSwitch(s *ast.TypeSwitchStmt, label *ast.Ident) {
	m.flattenInit(s.Init)
	var operand ast.Expr
	switch guard := s.Assign.(type) {
	case *ast.ExprStmt:
		operand = guard.X.(*ast.TypeAssertExpr).X
	case *ast.AssignStmt:
		operand = guard.Rhs[0].(*ast.TypeAssertExpr).X
	}
	m.evaluate(operand, false)
	if !m.awaits[s.Body] {
		m.keep(s, label)
		return
	}
	subject, c := m.snapshot(operand, "subject"), m.newClauses(s, s.Body, "endSwitch")
	m.choose(fill("$.(type)", subject), c)
	m.flattenClauses(c, func(i int) {
		clause := c.list[i].(*ast.CaseClause)
		obj, _ := m.info.Implicits[clause].(*types.Var)
		if obj == nil || len(m.usageOf(obj).mentions) == 0 {
			return
		}
		v := m.variableFor(obj)
		if len(clause.List) != 1 || m.info.Types[clause.List[0]].IsNil() {
			m.declare(v, subject)
		} else {
			m.declare(v, fill("$.($)", subject, m.copy(clause.List[0])))
		}
		m.markUsed(v)
	})
}

func (m *machine) flattenSelect(s *ast.SelectStmt) {
	c := m.newClauses(s, s.Body, "endSelect")

	// A select evaluates all of its channels, and the values to send, before it chooses.
	var operands []ast.Expr
	for _, clause := range c.list {
		switch comm := clause.(*ast.CommClause).Comm.(type) {
		case *ast.SendStmt:
			operands = append(operands, comm.Chan, comm.Value)
		case *ast.ExprStmt:
			operands = append(operands, ast.Unparen(comm.X).(*ast.UnaryExpr).X)
		case *ast.AssignStmt:
			operands = append(operands, ast.Unparen(comm.Rhs[0]).(*ast.UnaryExpr).X)
		}
	}
	for i, e := range operands {
		m.evaluate(e, false)
		if m.anyAwaits(operands[i+1:]) {
			m.replaced[e] = m.snapshot(e, "operand")
		}
	}

	// What it receives goes to temporaries, and from them to the clause's own targets.
	var cases code
	received := make([][]*variable, len(c.list))
	for i, clause := range c.list {
		header := text("default").code()
		switch comm := clause.(*ast.CommClause).Comm.(type) {
		case nil:
		case *ast.AssignStmt:
			received[i] = m.receivers(comm)
			m.check(m.copy(comm.Rhs[0]), exactly(received[i][0]))
			header = fill("case $ = $", joined(received[i], ", "), m.copy(comm.Rhs[0]))
		default:
			header = fill("case $", m.copy(comm))
		}
		cases = append(cases, fill("$:\ngoto $\n", header, c.blocks[i])...)
	}
	m.add(&statement{code: fill("$select {\n$}", at(s.Pos()), cases), ends: true})
	m.flattenClauses(c, func(i int) {
		if comm, ok := c.list[i].(*ast.CommClause).Comm.(*ast.AssignStmt); ok {
			m.evaluateInOrder(comm.Lhs, false)
			m.assign(comm.Lhs, comm.Tok, nil, joined(received[i], ", "))
		}
	})
}

// receivers declares a temporary for each value of a receive.
func (m *machine) receivers(comm *ast.AssignStmt) []*variable {
	values := []types.Type{m.info.TypeOf(comm.Rhs[0])}
	if pair, ok := values[0].(*types.Tuple); ok {
		values = []types.Type{pair.At(0).Type(), types.Default(pair.At(1).Type())}
	}
	return collect(len(values), func(i int) *variable {
		v := m.temporary([]string{"received", "open"}[i], values[i], comm.Pos())
		m.declare(v, nil)
		return v
	})
}
