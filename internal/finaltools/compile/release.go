package compile

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/cfg"
)

// Go's collector ignores a variable of a stack frame once it is dead, but never a
// field. So a machine clears what has died, before each await and when it ends:
//
//	Await(co, conn.Write(reply))    (await m.write)
//	Await(co, timer.Sleep(d))       m.sleep = *timer.Sleep(m.d)
//	                                m.conn, m.reply, m.write = nil, nil, socket.Write{}
//	                                (await m.sleep)

// findDead notes, for each await, the variables that have died since the one before.
func (m *machine) findDead(live map[*block]variableSet) {
	awaitAt := map[*block]*state{}
	for _, s := range m.states {
		s.dead, awaitAt[s.block] = variableSet{}, s
	}
	entry := map[*block]variableSet{} // those that may hold a value
	for _, b := range m.blocks {
		entry[b] = variableSet{}
	}
	for _, v := range m.captures {
		entry[m.blocks[0]][v] = true
	}

	for changed := true; changed; {
		changed = false
		flow := func(held variableSet, to *block) {
			before := len(entry[to])
			maps.Copy(entry[to], held)
			changed = changed || len(entry[to]) > before
		}
		held := variableSet{}
		for _, b := range m.blocks {
			flow(held, b)
			held = maps.Clone(entry[b])
			if s := awaitAt[b]; s != nil {
				s.pass(held, live[b])
			}
			for _, s := range b.statements {
				s.stepForward(held, flow)
			}
		}
	}
}

// pass turns what is held before an await into what is held during it.
func (s *state) pass(held, live variableSet) {
	for v := range held {
		if !live[v] && !v.forUnwind && !slices.Contains(s.leaves, v) {
			s.dead[v] = true
			delete(held, v)
		}
	}
	for _, leaf := range s.leaves {
		held[leaf] = true
	}
}

// stepForward turns what is held before s into what is held after it.
func (s *statement) stepForward(held variableSet, flow func(variableSet, *block)) {
	pieces := s.pieces()
	for _, p := range pieces {
		if p.variable != nil {
			held[p.variable] = true
		}
	}
	for _, p := range pieces {
		if p.label != nil {
			flow(held, p.label)
		}
	}
	if s.ends {
		clear(held)
	}
}

// diesEarly reports whether v would keep memory, as a field, across an await that
// does not need it.
func (m *machine) diesEarly(v *variable) bool {
	return (needsClearing(v.typ) || isBulky(v.typ)) && slices.ContainsFunc(m.states, func(s *state) bool { return s.dead[v] })
}

// printClearing returns the assignments that empty the fields of those variables
// that are chosen.
func (m *machine) printClearing(chosen func(*variable) bool) (lines []string) {
	all := slices.Concat(m.captures, m.declared)
	for _, s := range m.slots {
		all = append(all, s.variable)
	}
	for _, v := range all {
		switch {
		case !chosen(v) || v == m.resultPair:
		case v.home == borrowed || v.home == boxedInField:
			lines = append(lines, m.holderOf(v)+" = nil")
		case v.home != field || v.shared: // others may still use it
		case v.spelled != "":
			lines = append(lines, m.holderOf(v)+" = "+v.spelled+"{}")
		case needsClearing(v.typ):
			lines = append(lines, m.holderOf(v)+" = "+zero(v.typ, func() string { return m.spell(v.typ, v.pos, v.description()) }))
		}
	}
	return lines
}

// needsClearing is a variable for the random bodies, whose ints must be cleared too.
var needsClearing = holdsPointers

func holdsPointers(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return t.Info()&(types.IsNumeric|types.IsBoolean) == 0
	case *types.Array:
		return holdsPointers(t.Elem())
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool { return holdsPointers(f.Type()) })
	}
	return true
}

// sharpen removes from what is live at each await the variables that will be overwritten
// first. A statement that is kept whole hides that from liveAtEntry.
func (m *machine) sharpen(live map[*block]variableSet) {
	graph := cfg.New(m.body.Body, func(*ast.CallExpr) bool { return true })
	for _, s := range m.states {
		for _, b := range graph.Blocks {
			if i := slices.IndexFunc(b.Nodes, func(n ast.Node) bool { return spanOf(n).holds(s.call.Pos()) }); i >= 0 {
				maps.DeleteFunc(live[s.block], func(v *variable, _ bool) bool {
					return m.isTraceable(v) && !m.mayRead(v.object, s.call, b, i, map[*cfg.Block]bool{})
				})
			}
		}
	}
}

// isTraceable reports whether a graph of the source shows each read of v where a machine
// makes it. It misplaces the targets of a range and the cases of a select.
func (m *machine) isTraceable(v *variable) bool {
	if v.object == nil || v.shared || v.object.Kind() == types.ResultVar {
		return false
	}
	if m.usageOf(v.object).writes == nil || slices.Contains(m.captures, v) { // it may stand in for a snapshot
		return false
	}
	return !slices.ContainsFunc(m.usageOf(v.object).mentions, func(id *ast.Ident) bool {
		for n := ast.Node(id); n != nil; n = m.parent[n] {
			loop, _ := m.parent[n].(*ast.RangeStmt)
			clause, _ := m.parent[n].(*ast.CommClause)
			if loop != nil && (n == loop.Key || n == loop.Value) || clause != nil && n == clause.Comm {
				return true
			}
		}
		return false
	})
}

// mayRead reports whether the value that obj has at b.Nodes[from] may be read. If that
// node is partly done, await is the await in it.
func (m *machine) mayRead(obj *types.Var, await *ast.CallExpr, b *cfg.Block, from int, seen map[*cfg.Block]bool) bool {
	for _, n := range b.Nodes[from:] {
		overwritten := false
		for _, id := range m.usageOf(obj).mentions {
			if spanOf(n).holds(id.Pos()) && !m.isEvaluatedBy(await, id) {
				if overwritten = m.isOverwritten(id); !overwritten {
					return true
				}
			}
		}
		if await = nil; overwritten {
			return false
		}
	}
	return slices.ContainsFunc(b.Succs, func(next *cfg.Block) bool {
		again := seen[next]
		seen[next] = true
		return !again && m.mayRead(obj, nil, next, 0, seen)
	})
}

// isEvaluatedBy reports whether n has been evaluated when an await of the same statement begins.
func (m *machine) isEvaluatedBy(await *ast.CallExpr, n ast.Node) bool {
	for ; await != nil && n.End() <= await.End() && is[ast.Expr](n); n = m.parent[n] {
		if n == await || m.replaced[n] != nil {
			return true
		}
	}
	return false
}
