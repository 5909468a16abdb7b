package vet

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/cfg"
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
		p.checkUnusedVariables(f)
	}
}

const awaitIt = "pass it to future.Await, or to final.Spawn"

func (p *pass) checkDiscarded(n ast.Node) {
	discarded := func(e ast.Expr, remedy string) {
		if call := p.maker(e); call != nil {
			p.report(unawaited, call.Pos(), "the future from %s is never awaited, so it does nothing; %s", spelling(call), remedy)
		}
	}
	switch n := n.(type) {
	case *ast.ExprStmt:
		discarded(n.X, awaitIt)
	case *ast.GoStmt:
		discarded(n.Call, "use final.Spawn in place of go")
	case *ast.DeferStmt:
		discarded(n.Call, "await it before returning, or defer a final.Spawn of it")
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

// maker returns e if it is a call that makes a future, and has not started it.
func (p *pass) maker(e ast.Expr) *ast.CallExpr {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok || !isFuture(p.info.TypeOf(call)) || p.info.Types[call.Fun].IsType() || p.isStarted(call, map[*function]bool{}) {
		return nil
	}
	if fn := p.named(call.Fun); fn != nil && !isAwait(fn) {
		result, receiver := fn.Signature().Results().At(0).Type(), fn.Signature().Recv()
		_, fromContainer := result.(*types.TypeParam)
		if chained := receiver != nil && typeName(receiver.Type()) == typeName(result); chained || fromContainer && !isFuture(result) {
			return nil // the future was there before
		}
	}
	return call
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

func (p *pass) returnsHandle(f *function, seen map[*function]bool) (found bool) {
	if seen[f] || f.sig.Results().Len() != 1 || !isFuture(f.sig.Results().At(0).Type()) {
		return false
	}
	seen[f] = true
	f.inspect(func(n ast.Node) {
		if ret, ok := n.(*ast.ReturnStmt); ok && len(ret.Results) == 1 {
			found = found || p.isStarted(ret.Results[0], seen)
		}
	})
	return found
}

// checkUnusedVariables finds futures in local variables that no path goes on to use.
func (p *pass) checkUnusedVariables(f *function) {
	made := false
	f.inspect(func(n ast.Node) {
		made = made || slices.ContainsFunc(assignments(n), func(a assignment) bool { return p.maker(a.from) != nil })
	})
	if !made {
		return
	}
	shared := p.sharedVariables(f)
	for _, block := range p.flow(f).Blocks {
		for i, n := range block.Nodes {
			for _, a := range assignments(n) {
				v, call := p.variable(a.to), p.maker(a.from)
				if call == nil || v == nil || isBlank(a.to) || v.Kind() != types.LocalVar || !f.declares(v) || shared[v] {
					continue
				}
				if block.Live && !p.usedFrom(v, block, i+1, map[*cfg.Block]bool{}) {
					p.report(unawaited, call.Pos(), "the future from %s is put in %s and never awaited, so it does nothing; %s",
						spelling(call), v.Name(), awaitIt)
				}
			}
		}
	}
}

// sharedVariables returns those that a literal or a pointer could use at any time.
func (p *pass) sharedVariables(f *function) map[*types.Var]bool {
	shared := map[*types.Var]bool{}
	f.inspect(func(n ast.Node) {
		switch n := n.(type) {
		case *ast.UnaryExpr:
			shared[p.variable(n.X)] = true
		case *ast.FuncLit:
			for inner := range ast.Preorder(n) {
				if id, ok := inner.(*ast.Ident); ok {
					shared[p.variable(id)] = true
				}
			}
		}
	})
	return shared
}

// usedFrom reports whether any path from a block's node uses v before it sets v.
func (p *pass) usedFrom(v *types.Var, block *cfg.Block, start int, seen map[*cfg.Block]bool) bool {
	for _, n := range block.Nodes[start:] {
		if p.uses(n, v) {
			return true
		}
		if slices.ContainsFunc(assignments(n), func(a assignment) bool { return p.variable(a.to) == v }) {
			return false
		}
	}
	return slices.ContainsFunc(block.Succs, func(next *cfg.Block) bool {
		first := !seen[next]
		seen[next] = true
		return first && p.usedFrom(v, next, 0, seen)
	})
}

// uses reports whether root does anything with v that could lead to a poll or a drop.
func (p *pass) uses(root ast.Node, v *types.Var) bool {
	idle := map[ast.Expr]bool{}
	for n := range ast.Preorder(root) {
		idle[p.comparedWithNil(n)] = true
		for _, a := range assignments(n) {
			idle[a.to] = true
			idle[a.from] = isBlank(a.to)
		}
		switch n := n.(type) {
		case *ast.CallExpr:
			if pkg := packageOf(p.named(n.Fun)); pkg != nil && slices.Contains([]string{"fmt", "log", "log/slog"}, pkg.Path()) {
				for _, arg := range n.Args {
					idle[arg] = true
				}
			}
		case *ast.SelectorExpr:
			idle[n.X] = inFinal(packageOf(p.named(n))) && (n.Sel.Name == "Reset" || n.Sel.Name == "ResetUntil")
		case *ast.Ident:
			if p.info.Uses[n] == v && !idle[n] {
				return true
			}
		}
	}
	return false
}
