package vet

import (
	"go/ast"
	"go/types"
	"slices"
)

// starts is the fact that the future which a function returns may be the handle of
// a task, which runs whether or not it is awaited.
type starts struct{}

func (*starts) AFact()         {}
func (*starts) String() string { return "starts" }

// checkUnawaited finds futures that are made, and then neither polled, dropped nor
// handed on.
func (p *pass) checkUnawaited() {
	for _, f := range p.functions {
		if f.obj != nil && f.obj.Exported() && p.returnsHandle(f, map[*function]bool{}) {
			p.ExportObjectFact(f.obj, new(starts))
		}
		f.inspect(p.checkDiscarded)
		f.inspect(p.checkUnusedVariables)
	}
}

const awaitIt = "pass it to future.Await, or to final.Spawn"

func (p *pass) reportUnawaited(call *ast.CallExpr, is, remedy string) {
	if isBranch(p.info.TypeOf(call)) {
		p.report(unawaited, call.Pos(), "the branch from %s %s never passed on, so its future is never polled; pass it to future.Choose or future.All",
			spelling(call), is)
	} else {
		p.report(unawaited, call.Pos(), "the future from %s %s never awaited, so it does nothing; %s", spelling(call), is, remedy)
	}
}

func (p *pass) checkDiscarded(n ast.Node) {
	discarded := func(e ast.Expr, remedy string) {
		if call := p.maker(e); call != nil {
			p.reportUnawaited(call, "is", remedy)
		}
	}
	switch n := n.(type) {
	case *ast.ExprStmt:
		discarded(n.X, awaitIt)
	case *ast.GoStmt:
		discarded(n.Call, "use final.Spawn in place of go")
	case *ast.DeferStmt:
		discarded(n.Call, "a defer cannot wait, so await it before returning")
	}
	for _, a := range assignments(n) {
		if isBlank(a.to) {
			discarded(a.from, awaitIt)
		}
	}
	// The future has been mistaken for an error: the runtime's own futures are never nil.
	if call, ok := p.comparedWithNil(n).(*ast.CallExpr); ok && inFinal(packageOf(p.named(call.Fun))) {
		discarded(call, awaitIt)
	}
}

func packageOf(fn *types.Func) *types.Package {
	if fn == nil {
		return nil
	}
	return fn.Pkg()
}

// maker returns e if it is a call that makes a future or a branch, and has not started it.
func (p *pass) maker(e ast.Expr) *ast.CallExpr {
	if call, ok := p.calls(p.withoutIf(e), futurePath+".Case"); ok {
		return call
	}
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok || !isFuture(p.info.TypeOf(call)) || p.info.Types[call.Fun].IsType() || p.isStarted(call, map[*function]bool{}) {
		return nil
	}
	if fn := p.named(call.Fun); fn != nil && !isAwait(fn) {
		result, recv := fn.Signature().Results().At(0).Type(), fn.Signature().Recv()
		_, fromContainer := result.(*types.TypeParam)
		if chained := recv != nil && typeName(recv.Type()) == typeName(result); chained || fromContainer && !isFuture(result) {
			return nil // the future was there before
		}
	}
	return call
}

// withoutIf returns b for the branch b.If(cond), and any other e as it is.
func (p *pass) withoutIf(e ast.Expr) ast.Expr {
	if call, ok := p.calls(e, futurePath+".Branch.If"); ok && receiver(call) != nil {
		return p.withoutIf(receiver(call))
	}
	return ast.Unparen(e)
}

func (p *pass) isStarted(e ast.Expr, seen map[*function]bool) bool {
	if isHandle(p.info.TypeOf(e)) {
		return true
	}
	call, ok := p.value(e).(*ast.CallExpr)
	if !ok {
		return false
	}
	if f := p.function(call.Fun); f != nil {
		return p.returnsHandle(f, seen)
	}
	fn := p.named(call.Fun)
	return fn != nil && p.ImportObjectFact(fn, new(starts))
}

func (p *pass) returnsHandle(f *function, seen map[*function]bool) bool {
	if seen[f] || f.sig.Results().Len() != 1 || !isFuture(f.sig.Results().At(0).Type()) {
		return false
	}
	seen[f] = true
	return slices.ContainsFunc(f.returns(), func(ret *ast.ReturnStmt) bool {
		return len(ret.Results) == 1 && p.isStarted(ret.Results[0], seen)
	})
}

// checkUnusedVariables finds futures in local variables that no path goes on to use.
func (p *pass) checkUnusedVariables(n ast.Node) {
	for _, a := range assignments(n) {
		v, call := p.variable(a.to), p.maker(a.from)
		if call != nil && v != nil && !isBlank(a.to) && v.Kind() == types.LocalVar && !slices.ContainsFunc(p.readsOf(a.to), p.mayPoll) {
			p.reportUnawaited(call, "is put in "+v.Name()+" and", awaitIt)
		}
	}
}

// mayPoll reports whether a mention of a future or a branch could lead to a poll or a drop.
func (p *pass) mayPoll(e ast.Expr) bool {
	switch parent := p.parents[e].(type) {
	case *ast.ExprStmt, *ast.CaseClause, *ast.BinaryExpr:
		return false
	case *ast.CallExpr:
		pkg := packageOf(p.named(parent.Fun))
		return pkg == nil || !slices.Contains([]string{"fmt", "log", "log/slog"}, pkg.Path())
	case *ast.SelectorExpr:
		if !isBranch(p.info.TypeOf(e)) {
			return !inFinal(packageOf(p.named(parent))) || p.methodCall(e, "Reset", "ResetUntil") == nil
		}
		if call := p.methodCall(e, "If"); call != nil {
			return p.mayPoll(call)
		}
		return parent.Sel.Name != "Value"
	}
	return !slices.ContainsFunc(assignments(p.parents[e]), func(a assignment) bool { return a.from == e && isBlank(a.to) })
}
