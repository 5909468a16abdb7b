package compile

import (
	"go/ast"
	"go/types"
	"slices"
)

// A body has no result under Do, one under Async and two under TryAsync. Its
// future always has one value:
//
//	return           return future.Ready(struct{}{})
//	return v         return future.Ready(v)
//	return v, err    return future.Ready(future.ResultOf[T](v, err))

// makers are the functions of package future that take a body.
var makers = []string{"Async", "Do", "TryAsync"}

// valueType returns the type of the future's value.
func (m *machine) valueType() types.Type {
	switch results := m.signature.Results(); results.Len() {
	case 0:
		return types.NewStruct(nil, nil)
	case 1:
		return results.At(0).Type()
	default:
		return m.futureType("Result", results.At(0).Type())
	}
}

func (m *machine) spelledResult() string { return m.spell(m.valueType(), m.body.Pos(), "the result") }

// declareResults makes variables of the results, unless each return can hand its
// values straight over.
func (m *machine) declareResults() {
	results := slices.Collect(m.signature.Results().Variables())
	isMentioned := func(obj *types.Var) bool { return len(m.usageOf(obj).mentions) > 0 }
	bareReturn := m.has(func(n ast.Node) bool { r, ok := n.(*ast.ReturnStmt); return ok && r.Results == nil })
	if !bareReturn && m.defers == noDefers && !slices.ContainsFunc(results, isMentioned) {
		return
	}
	if len(results) == 2 && m.defers != noDefers { // a drop wants them as one value
		m.resultPair = m.temporary("result", m.valueType(), m.body.Pos())
		m.resultPair.forUnwind = true
	}
	for i, obj := range results {
		var v *variable
		if isMentioned(obj) || bareReturn && obj.Name() != "_" {
			v = m.variableFor(obj)
		} else {
			v = m.temporary([]string{"result", "err"}[i], obj.Type(), m.body.Pos())
		}
		v.forUnwind, v.partOf = m.defers != noDefers, m.resultPair
		m.results = append(m.results, v)
		m.declare(v, nil)
		if !bareReturn && !v.forUnwind {
			m.markUsed(v)
		}
	}
}

// resultField returns where the future's value is when the deferred calls have run.
func (m *machine) resultField() string {
	switch {
	case m.resultPair != nil:
		return m.holderOf(m.resultPair)
	case len(m.results) == 1:
		return m.holderOf(m.results[0])
	}
	return "struct{}{}"
}

// returnAtEnd adds the return that a body with no result may leave out.
func (m *machine) returnAtEnd() {
	if !m.listTerminates(m.body.Body.List) {
		m.add(&statement{code: m.returning(&ast.ReturnStmt{}), ends: true})
	}
}

// returning returns the code for a return statement.
func (m *machine) returning(s *ast.ReturnStmt) code {
	var assignment code
	if len(s.Results) > 0 && !slices.EqualFunc(s.Results, m.results, m.isResult) {
		values := joined(m.copyAll(s.Results), ", ")
		if !slices.ContainsFunc(m.results, func(v *variable) bool { return v.forUnwind || v.shared }) {
			return fill("$return $($)", at(s.Pos()), m.ready(s.Results[0]), m.packed(values))
		}
		targets := collect(len(m.results), func(i int) code { return m.results[i].overwritten() })
		assignment = fill("$$ = $\n", at(s.Pos()), joined(targets, ", "), values)
	}
	if m.defers != noDefers {
		return fill("$return $", assignment, m.fromMachine("Returned"))
	}
	return fill("$return $($)", assignment, m.fromFuture("Ready"), m.packed(joined(m.results, ", ")))
}

// packed returns the future's value, given the body's results.
func (m *machine) packed(results code) code {
	switch all := m.signature.Results(); all.Len() {
	case 0:
		return text("struct{}{}").code()
	case 1:
		return results
	default:
		return fill("$[$]($)", m.fromFuture("ResultOf"), text(m.spell(all.At(0).Type(), m.body.Pos(), "the result")), results)
	}
}

func (m *machine) isResult(e ast.Expr, result *variable) bool {
	id, ok := e.(*ast.Ident)
	return ok && result.object != nil && m.info.Uses[id] == result.object
}

// ready returns future.Ready, with a type argument unless what is returned implies it.
func (m *machine) ready(first ast.Expr) text {
	if m.signature.Results().Len() == 2 || types.Identical(m.info.TypeOf(first), m.valueType()) && m.hasOwnType(first) {
		return m.fromFuture("Ready")
	}
	return m.fromFuture("Ready[" + m.spelledResult() + "]")
}
