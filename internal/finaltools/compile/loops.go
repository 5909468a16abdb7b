package compile

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// A loop is flattened to:
//
//	loop:
//	    if (it is over) { goto endLoop }
//	    (the body)
//	next:
//	    (the step)
//	    goto loop
//	endLoop:
type loop struct{ top, next, end *block }

func (m *machine) beginLoop(s ast.Stmt, hasStep bool) loop {
	l := loop{m.newBlock("loop"), m.newBlock("next"), m.newBlock("endLoop")}
	m.jumps[jump{token.BREAK, s}], m.jumps[jump{token.CONTINUE, s}] = l.end, l.top
	if hasStep {
		m.jumps[jump{token.CONTINUE, s}] = l.next
	}
	m.begin(l.top)
	return l
}

func (m *machine) endLoop(l loop) {
	m.jumpTo(l.top)
	m.begin(l.end)
}

func (m *machine) flattenFor(s *ast.ForStmt) {
	m.flatten(s.Init, nil)

	// Each iteration has variables of its own, but only a closure or a pointer can
	// notice that.
	var renewed []*variable
	if init, ok := s.Init.(*ast.AssignStmt); ok && init.Tok == token.DEFINE {
		for _, target := range init.Lhs {
			obj, _ := m.info.Defs[target.(*ast.Ident)].(*types.Var)
			if v := m.variables[obj]; v != nil && v.shared {
				renewed = append(renewed, v)
			}
		}
	}

	l := m.beginLoop(s, s.Post != nil || renewed != nil)
	if s.Cond != nil {
		m.evaluate(s.Cond, false)
		m.jumpIf(m.negated(s.Cond), l.end)
	}
	m.flattenList(s.Body.Lbrace, s.Body.List)
	m.begin(l.next)
	for _, v := range renewed {
		l.next.apart = true // in it, the variable's name means the copy
		m.add(&statement{renews: v, code: v.code()})
	}
	m.flatten(s.Post, nil)
	m.endLoop(l)
}

// rangedType returns the underlying type of what a loop ranges over.
func (f *file) rangedType(s *ast.RangeStmt) types.Type {
	all := underlyingTypes(types.Default(f.info.TypeOf(s.X)))
	return all[len(all)-1]
}

func (m *machine) flattenRange(s *ast.RangeStmt, label *ast.Ident) {
	m.evaluate(s.X, false)
	if !m.awaits[s.Body] && !m.awaits[s.Key] && !m.awaits[s.Value] {
		m.keep(s, label)
		return
	}
	switch t := m.rangedType(s).(type) {
	case *types.Map:
		m.rangeOverMap(s, t)
	case *types.Chan:
		m.rangeOverChannel(s, t)
	case *types.Basic:
		if isBasic(t, types.IsString) {
			m.rangeOverString(s)
		} else {
			m.rangeByCounting(s, types.Default(m.info.TypeOf(s.X)), m.snapshot(s.X, "limit"), nil)
		}
	default: // a slice, an array or a pointer to one
		items := m.copy(s.X)
		if is[*types.Slice](t) || !isBlank(s.Value) || m.hasEffects(s.X) { // otherwise Go does not evaluate it
			items = m.snapshot(s.X, "items")
			m.assumeIndexable(s.X)
		} else if m.exposed {
			m.emit("if false { // if this does not build, run edo compile\nconst _ = len($)\n}", items)
		}
		m.rangeByCounting(s, types.Typ[types.Int], fill("len($)", items), items)
	}
}

// hasEffects reports whether e calls a function or receives from a channel.
func (m *machine) hasEffects(e ast.Expr) bool {
	return slices.ContainsFunc(slices.Collect(ast.Preorder(e)), func(n ast.Node) bool {
		call, isCall := n.(*ast.CallExpr)
		return isReceive(n) || isCall && !m.info.Types[call.Fun].IsType() && m.info.Types[call].Value == nil
	})
}

func (m *machine) rangeByCounting(s *ast.RangeStmt, counterType types.Type, limit, items code) {
	// A key that the body only reads can be the counter itself.
	id, _ := s.Key.(*ast.Ident)
	key, _ := m.info.Defs[id].(*types.Var)
	keyCounts := key != nil && !isBlank(id) && len(m.usageOf(key).writes) == 0 && !m.isShared(key)
	var i *variable
	if keyCounts {
		i = m.variableFor(key)
	} else {
		i = m.temporary("index", counterType, s.Pos())
	}
	m.declare(i, nil)
	if items == nil && s.Tok == token.DEFINE && m.info.Types[s.X].Value != nil {
		m.check(limit, exactly(i))
	}

	l := m.beginLoop(s, true)
	m.jumpIf(fill("$ >= $", i, limit), l.end)
	if element := fill("$[$]", items, i); keyCounts {
		m.rangeBody(s, nil, element)
	} else {
		m.rangeBody(s, i.code(), element)
	}
	m.begin(l.next)
	m.emit("$++", i)
	m.endLoop(l)
}

func (m *machine) rangeOverString(s *ast.RangeStmt) {
	all, i := m.temporary("text", types.Typ[types.String], s.Pos()), m.temporary("offset", types.Typ[types.Int], s.Pos())
	if m.exposed { // a slice or a rune would convert too, but not add
		m.declare(all, fill(`string($ + "")`, m.copy(s.X)))
	} else {
		m.declare(all, fill("string($)", m.copy(s.X)))
	}
	m.declare(i, nil)

	l := m.beginLoop(s, false)
	m.jumpIf(fill("$ >= len($)", i, all), l.end)
	r, width := m.temporary("char", types.Typ[types.Rune], s.Pos()), m.temporary("width", types.Typ[types.Int], s.Pos())
	if isBlank(s.Value) {
		r = nil
	}
	m.declareAll(fill("$DecodeRuneInString($[$:])", text(m.qualifier("unicode/utf8", "utf8")), all, i), r, width)
	m.emit("$ += $", i, width)
	m.rangeBody(s, fill("$-$", i, width), r.code())
	m.endLoop(l)
}

func (m *machine) rangeOverMap(s *ast.RangeStmt, t *types.Map) {
	entries := m.temporary("entries", nil, s.Pos())
	entries.spelled = string(m.fromMachine("MapRange")) + "[" + m.spell(t.Key(), s.Pos(), "the map's keys") + ", " + m.spell(t.Elem(), s.Pos(), "the map's values") + "]"
	m.emit("$.Start($)", entries.overwritten(), m.copy(s.X))

	l := m.beginLoop(s, false)
	m.jumpIf(fill("!$.Next()", entries), l.end)
	var key, value *variable
	if !isBlank(s.Key) {
		key = m.temporary("key", t.Key(), s.Pos())
	}
	if !isBlank(s.Value) {
		value = m.temporary("value", t.Elem(), s.Pos())
	}
	m.declareAll(fill("$.Take()", entries), key, value)
	m.rangeBody(s, key.code(), value.code())
	m.endLoop(l)
}

func (m *machine) rangeOverChannel(s *ast.RangeStmt, t *types.Chan) {
	channel := m.snapshot(s.X, "channel")

	l := m.beginLoop(s, false)
	var received *variable
	if !isBlank(s.Key) {
		received = m.temporary("received", t.Elem(), s.Pos())
	}
	open := m.temporary("open", types.Typ[types.Bool], s.Pos())
	m.declareAll(fill("$<-$", at(s.Pos()), channel), received, open)
	m.jumpIf(fill("!$", open), l.end)
	m.rangeBody(s, received.code(), nil)
	m.endLoop(l)
}

// rangeBody gives the loop's variables their values, and flattens its body. A nil
// key has its value already.
func (m *machine) rangeBody(s *ast.RangeStmt, key, value code) {
	var targets []ast.Expr
	var values []code
	if !isBlank(s.Key) && key != nil {
		targets, values = append(targets, s.Key), append(values, key)
	}
	if !isBlank(s.Value) {
		targets, values = append(targets, s.Value), append(values, value)
	}
	if targets != nil {
		m.evaluateInOrder(targets, false)
		m.assign(targets, s.Tok, nil, joined(values, ", "))
	}
	m.flattenList(s.Body.Lbrace, s.Body.List)
}
