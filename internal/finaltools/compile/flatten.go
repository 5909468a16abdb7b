package compile

import (
	"go/ast"
	"go/token"
	"go/types"
	"sort"
)

// Flattening cuts a body into blocks. A statement with no await in it is kept
// whole. One with an await is taken apart:
//
//	if ok {                     if !ok { goto endIf }
//	    before()                before()
//	    Await(co, f)            m.f = f
//	    after()             atF:
//	}                           (poll m.f, and return if it is pending)
//	                            after()
//	                        endIf:

// flattenList flattens the statements that follow a brace or a colon.
func (m *machine) flattenList(opening token.Pos, list []ast.Stmt) {
	done := opening
	for _, s := range list {
		done = m.keepComments(done, s)
		m.flatten(s, nil)
	}
}

// keepComments emits the comments between from and s, and any at the end of its
// last line. It returns where they end.
func (m *machine) keepComments(from token.Pos, s ast.Stmt) token.Pos {
	comments, done := m.syntax.Comments, s.End()
	for i := sort.Search(len(comments), func(i int) bool { return comments[i].Pos() >= from }); i < len(comments); i++ {
		c := comments[i]
		if m.lineOf(c.Pos()) > m.lineOf(s.End()) || c.Pos() > m.parent[s].End() && is[*ast.BlockStmt](m.parent[s]) {
			break
		}
		if !spanOf(s).holds(c.Pos()) {
			m.emit("$", text(m.between(c.Pos(), c.End())[0].text))
			done = max(done, c.End())
		}
	}
	return done
}

// flatten adds s to the blocks. Label is what a break or continue calls it, if anything.
func (m *machine) flatten(s ast.Stmt, label *ast.Ident) {
	switch s := s.(type) {
	case nil, *ast.EmptyStmt:
	case *ast.LabeledStmt:
		m.flattenLabeled(s)
	case *ast.DeclStmt:
		m.flattenDeclaration(s.Decl.(*ast.GenDecl))
	case *ast.AssignStmt:
		m.evaluateAwaits(s)
		if s.Tok == token.DEFINE {
			m.assign(s.Lhs, s.Tok, nil, joined(m.copyAll(s.Rhs), ", "))
		} else {
			m.emit("$", m.copy(s))
		}
	case *ast.ExprStmt:
		if call, ok := ast.Unparen(s.X).(*ast.CallExpr); ok && m.awaits[call] && m.isAwait(call) {
			m.await(call, false)
			return
		}
		m.evaluateAwaits(s)
		m.keep(s, nil)
	case *ast.GoStmt:
		m.evaluateAwaits(s.Call)
		m.keep(s, nil)
	case *ast.DeferStmt:
		m.evaluateAwaits(s.Call)
		m.keep(s, nil)
	case *ast.ReturnStmt, *ast.SendStmt, *ast.IncDecStmt:
		m.evaluateAwaits(s)
		m.keep(s, nil)
	default:
		if m.awaits[s] {
			m.flattenCompound(s, label)
		} else {
			m.keep(s, label)
		}
	}
}

func (m *machine) flattenCompound(s ast.Stmt, label *ast.Ident) {
	switch s := s.(type) {
	case *ast.BlockStmt:
		m.flattenList(s.Lbrace, s.List)
	case *ast.IfStmt:
		m.flattenIf(s)
	case *ast.ForStmt:
		m.flattenFor(s)
	case *ast.RangeStmt:
		m.flattenRange(s, label)
	case *ast.SwitchStmt:
		m.flattenSwitch(s, label)
	case *ast.TypeSwitchStmt:
		m.flattenTypeSwitch(s, label)
	case *ast.SelectStmt:
		m.flattenSelect(s)
	}
}

// keep adds s whole. Any awaits in it have been evaluated.
func (m *machine) keep(s ast.Stmt, label *ast.Ident) {
	c := m.copy(s)
	if label != nil {
		c = fill("$:\n$", text(label.Name), c)
	}
	m.add(&statement{code: c, ends: m.terminates(s)})
}

// flattenInit moves the first clause of an if, a for or a switch in front of it.
func (m *machine) flattenInit(init ast.Stmt) {
	if init != nil {
		m.flatten(init, nil)
		m.replaced[init] = nil
	}
}

func (m *machine) flattenLabeled(s *ast.LabeledStmt) {
	b := m.gotoBlock(s)
	b.labelled = m.branchesTo(m.body, s, token.GOTO) // said now, since the goto may be further down
	m.begin(b)
	for n := range ast.Preorder(s) {
		if branch, ok := n.(*ast.BranchStmt); ok && branch.Label != nil && branch.Tok != token.GOTO && m.target(branch) == s.Stmt {
			m.flatten(s.Stmt, s.Label)
			return
		}
	}
	m.flatten(s.Stmt, nil)
}

func (m *machine) flattenDeclaration(group *ast.GenDecl) {
	if group.Tok != token.VAR {
		m.hoist(group)
		return
	}
	for _, spec := range group.Specs {
		spec := spec.(*ast.ValueSpec)
		m.evaluateAwaits(spec)
		var typ code
		if spec.Type != nil {
			typ = m.copy(spec.Type)
		}
		targets := collect(len(spec.Names), func(i int) ast.Expr { return spec.Names[i] })
		m.assign(targets, token.DEFINE, typ, joined(m.copyAll(spec.Values), ", "))
	}
}

func (m *machine) flattenIf(s *ast.IfStmt) {
	m.flattenInit(s.Init)
	m.evaluate(s.Cond, false)
	if !m.awaits[s.Body] && !m.awaits[s.Else] {
		m.keep(s, nil)
		return
	}
	otherwise, end := m.newBlock("otherwise"), m.newBlock("endIf")
	if s.Else == nil {
		otherwise = end
	}
	m.jumpIf(m.negated(s.Cond), otherwise)
	m.flattenList(s.Body.Lbrace, s.Body.List)
	if s.Else != nil {
		m.jumpTo(end)
		m.begin(otherwise)
		m.flatten(s.Else, nil)
	}
	m.begin(end)
}

var opposites = map[token.Token]token.Token{
	token.EQL: token.NEQ, token.NEQ: token.EQL,
	token.LSS: token.GEQ, token.GEQ: token.LSS, token.GTR: token.LEQ, token.LEQ: token.GTR,
}

// staysInteger reports whether e is an integer, whatever another file comes to say.
func (m *machine) staysInteger(e ast.Expr) bool {
	fixed := !m.exposed
	if call, ok := e.(*ast.CallExpr); ok {
		name, _ := call.Fun.(*ast.Ident)
		fixed = fixed || m.info.Uses[name] == types.Universe.Lookup("int")
	}
	return fixed && isBasic(m.info.TypeOf(e), types.IsInteger)
}

func (m *machine) negated(condition ast.Expr) code {
	switch e := condition.(type) {
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			return m.copy(e.X)
		}
	case *ast.BinaryExpr:
		// With a NaN, a < b and a >= b are both false.
		if opposite, ok := opposites[e.Op]; ok && (e.Op == token.EQL || e.Op == token.NEQ || m.staysInteger(e.X)) {
			return fill("$ $ $", m.copy(e.X), text(opposite.String()), m.copy(e.Y))
		}
		if m.replaced[e] == nil {
			return fill("!($)", m.copy(e))
		}
	}
	return fill("!$", m.copy(condition))
}
