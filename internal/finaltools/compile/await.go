package compile

import (
	"go/ast"
	"go/types"
	"slices"
)

// A state is one await.
type state struct {
	name    string // of its constant
	block   *block
	awaited code // the future, as Drop takes it
	call    *ast.CallExpr

	leaves []*variable // the slots that it fills in place
	dead   variableSet // what to clear before it
}

// A slot is a field that holds what is being awaited. A body waits for one thing
// at a time, so awaits of one type share a slot.
type slot struct {
	name     string
	typ      types.Type
	inPlace  bool      // it holds the future itself, not a pointer to it
	variable *variable // stands for it in release.go
}

// await emits one await, and returns its value if that is wanted.
func (m *machine) await(call *ast.CallExpr, wanted bool) code {
	operand := call.Args[1]
	valueType := m.info.TypeOf(call.Fun).(*types.Signature).Params().At(1).Type().(*types.Named).TypeArgs().At(0)
	filled := m.store(operand, valueType, nil)
	s := filled[0]

	name := upperFirst(nameOf(operand, "future"))
	st := &state{name: m.packageNames.claim(m.stem+"At"+name, m.taken), block: m.newBlock("at" + name), awaited: m.pointerTo(s), call: call}
	st.block.resumes = true
	for _, s := range filled {
		if s.inPlace {
			st.leaves = append(st.leaves, s.variable)
		}
	}
	m.states = append(m.states, st)
	m.emit("$.state = $", text(m.self), text(st.name))
	m.begin(st.block)

	var result *variable
	if wanted {
		result = m.temporary("result", valueType, call.Pos())
	}
	ready := m.temporary("ready", types.Typ[types.Bool], call.Pos())
	m.declareAll(fill("$$.Poll($).Get()", at(call.Pos()), m.polled(s, valueType), text(m.cx)), result, ready)
	m.emit("if !$ {\nreturn $\n}", ready, m.pending())
	m.emit("$.state.Leave()", text(m.self))
	if !s.inPlace {
		m.emit("$ = nil", m.member(s.name))
	}
	if m.callee(call).Name() == "Try" {
		return fill("$.Value, $.Err", result, result)
	}
	return result.code()
}

// polled returns what to call Poll on. To name a method of this package would make Go
// initialize the variables that it uses earlier than it does for the source.
func (m *machine) polled(s *slot, valueType types.Type) code {
	named, ok := types.Unalias(pointee(s.typ)).(*types.Named)
	if future := m.futureType("Future", valueType); ok && named.Obj().Pkg() == m.pkg.Types && m.canName(future, nil) {
		return fill("$($)", text(m.spell(future, m.body.Pos(), "the awaited future")), m.pointerTo(s))
	}
	return m.member(s.name).code()
}

func (m *machine) pending() text {
	if m.defers != noDefers {
		return m.fromMachine("Suspended")
	}
	return m.fromFuture("Pending[" + m.spelledResult() + "]()")
}

func (m *machine) member(name string) text { return text(m.self + "." + name) }

func (m *machine) pointerTo(s *slot) code {
	if s.inPlace {
		return fill("&$", m.member(s.name))
	}
	return m.member(s.name).code()
}

// store evaluates a future into a slot that is not busy. It returns that slot, and then
// those of the leaves that the future wraps.
func (m *machine) store(future ast.Expr, valueType types.Type, busy []*slot) (wrapped []*slot) {
	t, name := m.info.TypeOf(future), nameOf(future, "future")
	if !m.fitsInPlace(future) {
		if !isPointer(t) || !m.canName(t, nil) {
			t = m.futureType("Future", valueType)
		}
		m.evaluate(future, false)
		s := m.slotFor(&slot{name: name, typ: t}, future, nil)
		m.emit("$ = $", m.member(s.name), m.copy(future))
		return []*slot{s}
	}

	s := m.slotFor(&slot{name: name, typ: t.Underlying().(*types.Pointer).Elem(), inPlace: true}, future, busy)
	if inner := m.wrappedLeaf(future); inner != nil {
		operands := operandsOf(ast.Unparen(future))
		m.evaluateInOrder(operands[:len(operands)-1], true)
		wrapped = m.store(inner, nil, append(busy, s))
		m.replaced[inner] = m.pointerTo(wrapped[0])
	} else {
		m.evaluate(future, false)
	}
	m.assumeLeaf(future)
	if literal, ok := ast.Unparen(future).(*ast.UnaryExpr); ok {
		m.emit("$ = $", m.member(s.name), m.copy(literal.X))
	} else {
		m.emit("$ = *$", m.member(s.name), m.copy(future))
	}
	return append([]*slot{s}, wrapped...)
}

// slotFor returns a slot like want. It adds one if there is none to share.
func (m *machine) slotFor(want *slot, future ast.Expr, busy []*slot) *slot {
	for _, s := range m.slots {
		if s.inPlace == want.inPlace && types.Identical(s.typ, want.typ) && !slices.Contains(busy, s) {
			return s
		}
	}
	m.spell(want.typ, future.Pos(), "the awaited future")
	if !want.inPlace && !isPointer(want.typ) {
		want.name = "awaited"
	}
	want.name = m.fields.claim(want.name)
	want.variable = &variable{typ: want.typ, pos: future.Pos(), home: field, holder: want.name}
	m.slots = append(m.slots, want)
	return want
}
