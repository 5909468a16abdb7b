package compile

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
)

// A variable is one that flattening has taken out of its scope, or a temporary, or
// a capture. Those inside a statement that is kept whole are left to Go.
type variable struct {
	object *types.Var // nil for a temporary
	name   string
	typ    types.Type
	pos    token.Pos

	shared    bool   // a closure or a pointer can reach it, so it must never move
	forUnwind bool   // the deferred calls need it, so it is a field to the end
	copied    bool   // a capture that a closure uses: each block gives it a copy, since the field may be cleared
	exact     bool   // a capture that is passed by its address, so that no other type can take its place
	needsType bool   // its first value does not imply its type
	spelled   string // its type, where typ cannot say

	partOf *variable // the Result of which it is a field

	home   home
	holder string // the field or the variable of resume that holds it, or its address
}

// A home is where a variable is kept.
type home uint8

const (
	inBlock  home = iota // one block uses it, and declares it as the source did
	inResume             // several do, but it never holds a value over an await
	field
	borrowed // a capture that may change: a field points to it

	// A shared variable cannot be a field if a loop needs a new one in each iteration, or
	// if the body is done with it before its last await. Its block declares it, Go moves it
	// to the heap, and the others use a pointer.
	boxedInResume
	boxedInField
)

func (v *variable) isBoxed() bool { return v.home == boxedInResume || v.home == boxedInField }

func (m *machine) temporary(name string, t types.Type, pos token.Pos) *variable {
	v := &variable{name: name, typ: t, pos: pos}
	m.declared = append(m.declared, v)
	return v
}

func (m *machine) variableFor(obj *types.Var) *variable {
	v := m.temporary(obj.Name(), obj.Type(), obj.Pos())
	v.object, v.shared = obj, m.isShared(obj)
	m.variables[obj] = v
	return v
}

// declareAll declares temporaries with the values of one expression. A nil one is _.
func (m *machine) declareAll(values code, variables ...*variable) {
	s := &statement{code: values, sure: true}
	for _, v := range variables {
		if v == nil {
			s.targets = append(s.targets, text("_").code())
		} else {
			s.targets, s.declares = append(s.targets, v.overwritten()), append(s.declares, v)
		}
	}
	m.addDeclaration(s)
}

// markUsed is for a result, or a type switch's variable. Go allows those to be
// unused, but not the ordinary variables that they become.
func (m *machine) markUsed(v *variable) {
	isRead := func(id *ast.Ident) bool {
		s, assigned := m.parent[id].(*ast.AssignStmt)
		return !is[*ast.IncDecStmt](m.parent[id]) && (!assigned || !slices.Contains(s.Lhs, ast.Expr(id)))
	}
	if !slices.ContainsFunc(m.usageOf(v.object).mentions, isRead) {
		m.emit("_ = $", v)
	}
}

func (m *machine) isShared(obj *types.Var) bool { return m.usageOf(obj).addressed || m.isEnclosed(obj) }

// isEnclosed reports whether a closure in the body refers to obj itself, not to a copy.
func (m *machine) isEnclosed(obj *types.Var) bool {
	return slices.ContainsFunc(m.usageOf(obj).mentions, func(id *ast.Ident) bool {
		if !spanOf(m.body).holds(id.Pos()) {
			return false
		}
		for closure := m.function(id); closure != m.body; closure = m.function(closure) {
			_, parent := m.outsideParentheses(closure.(ast.Expr))
			call, _ := parent.(*ast.CallExpr)
			if inner := m.lowered[call]; inner == nil || inner.variables[obj].home == borrowed {
				return true
			}
		}
		return false
	})
}

type variableSet map[*variable]bool

// liveAtEntry returns, for each block, the variables whose values on entry may yet be read.
func (m *machine) liveAtEntry() map[*block]variableSet {
	entry := map[*block]variableSet{}
	for changed := true; changed; {
		changed = false
		live := variableSet{}
		for _, b := range slices.Backward(m.blocks) {
			for _, s := range slices.Backward(b.statements) {
				s.stepBack(live, entry)
			}
			changed = changed || len(live) != len(entry[b])
			entry[b] = maps.Clone(live)
		}
	}
	return entry
}

// stepBack turns what is live after s into what is live before it.
func (s *statement) stepBack(live variableSet, entry map[*block]variableSet) {
	if s.ends {
		clear(live)
	}
	pieces := s.pieces()
	for _, p := range pieces {
		if p.write && s.sure {
			delete(live, p.variable)
		}
	}
	for _, p := range pieces {
		switch v := p.variable; {
		case p.label != nil:
			maps.Copy(live, entry[p.label])
		case v != nil && (!p.write || v.shared): // even a write to a shared variable needs it
			live[v] = true
		}
	}
	for _, v := range s.declares {
		delete(live, v)
	}
}

// placeVariables gives each variable the cheapest home that works.
func (m *machine) placeVariables() {
	spread, first := variableSet{}, map[*variable]*block{}
	overAwait, entry := variableSet{}, m.liveAtEntry()
	m.sharpen(entry)
	for _, b := range m.blocks {
		if b.resumes {
			maps.Copy(overAwait, entry[b])
		}
		for _, v := range b.variables() {
			spread[v], first[v] = first[v] != nil, b
		}
	}

	m.findDead(entry)

	for _, v := range m.declared {
		switch {
		case v.forUnwind || v.spelled != "":
			v.home = field
		case !spread[v]:
			v.home = inBlock
		case v.shared && !overAwait[v]:
			v.home = boxedInResume
		case v.shared && (m.repeats(v.pos) || m.diesEarly(v)):
			v.home = boxedInField
		case overAwait[v]:
			v.home = field
		default:
			v.home = inResume
		}
	}
	m.nameVariables()
}

// variables returns those that b mentions, in order.
func (b *block) variables() (all []*variable) {
	seen := variableSet{nil: true}
	for _, s := range b.statements {
		for _, p := range s.pieces() {
			if !seen[p.variable] {
				seen[p.variable], all = true, append(all, p.variable)
			}
		}
	}
	return all
}

// nameVariables keeps the source's names where it can. Scopes have been merged, so
// two variables that meet in a block cannot both keep theirs.
func (m *machine) nameVariables() {
	for _, v := range m.declared { // their types may need imports, whose names come first
		if v.typ != nil && m.canName(v.typ, nil) {
			types.TypeString(v.typ, func(p *types.Package) string { return m.importName(p.Path(), p.Name()) })
		}
	}
	claim := func(in names, v *variable) string {
		if v.object != nil && !in[v.name] && !m.reserved[v.name] && !m.typeNames[v.name] {
			in[v.name] = true
			return v.name
		}
		return in.claim(v.name, m.mentioned, m.reserved, m.typeNames)
	}
	inResumeNames := names{}
	for _, v := range m.declared {
		switch v.home {
		case field, boxedInField:
			if v.partOf == nil {
				v.holder = m.fields.claim(v.name)
			} else {
				v.holder = v.partOf.holder + []string{".Value", ".Err"}[slices.Index(m.results, v)]
			}
		case inResume:
			v.holder = claim(inResumeNames, v)
		case boxedInResume:
			v.holder = claim(inResumeNames, &variable{name: v.name + "Pointer"})
		}
	}
	for _, b := range m.blocks {
		inBlockNames := maps.Clone(inResumeNames)
		b.locals = map[*variable]string{}
		for _, v := range b.variables() {
			if v.home == inBlock || v.isBoxed() || v.copied {
				b.locals[v] = claim(inBlockNames, v)
			}
		}
	}
}
