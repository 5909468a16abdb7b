package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/cfg"
)

// checkMutex finds awaits that some path reaches with a mutex of package sync locked.
// The task that would unlock it is then suspended, and any worker that wants it blocks.
func (p *pass) checkMutex() {
	for _, f := range p.functions {
		if !p.awaits(f, map[*function]bool{}) {
			continue
		}
		l := &locking{pass: p, f: f, locked: p.mutexCalls(f.body, "Lock", "RLock", "TryLock", "TryRLock")}
		for _, block := range p.flow(f).Blocks {
			for i, n := range block.Nodes {
				if h, ok := l.acquisition(n); ok && block.Live {
					l.follow(h, block, i)
				}
			}
		}
	}
}

// locking is the check of one function. A mutex is known by how it is spelled.
type locking struct {
	*pass
	f      *function
	locked map[string]bool // the mutexes that f itself locks
}

// A hold is one locking of a mutex.
type hold struct {
	call  *ast.CallExpr
	mutex string          // "" if a helper locked it
	known map[string]bool // the conditions under which it was locked
}

// mutexCall returns the mutex, if n selects one of its methods of those names.
func (p *pass) mutexCall(n ast.Node, names ...string) (string, bool) {
	selector, ok := n.(*ast.SelectorExpr)
	if !ok || !slices.Contains(names, selector.Sel.Name) || !strings.HasPrefix(funcName(p.named(selector)), "sync.") {
		return "", false
	}
	return types.ExprString(selector.X), true
}

func (p *pass) mutexCalls(root ast.Node, names ...string) map[string]bool {
	mutexes := map[string]bool{}
	for n := range ast.Preorder(root) {
		if m, ok := p.mutexCall(n, names...); ok {
			mutexes[m] = true
		}
	}
	return mutexes
}

// helperLocks reports whether f's last act is to lock a mutex, and it unlocks none.
func (p *pass) helperLocks(f *function) bool {
	if f == nil || len(f.body.List) == 0 || len(p.mutexCalls(f.body, "Unlock", "RUnlock")) > 0 {
		return false
	}
	last, ok := f.body.List[len(f.body.List)-1].(*ast.ExprStmt)
	return ok && len(p.mutexCalls(last, "Lock", "RLock")) > 0
}

// acquisition returns the hold that n takes, if it is a Lock or a test of TryLock.
func (l *locking) acquisition(n ast.Node) (h hold, ok bool) {
	e, isCondition := n.(ast.Expr)
	names := []string{"TryLock", "TryRLock"}
	if statement, ok := n.(*ast.ExprStmt); ok {
		e, names = statement.X, []string{"Lock", "RLock"}
	}
	e, _ = withoutNot(e)
	if h.call, ok = e.(*ast.CallExpr); !ok {
		return h, false
	}
	if h.mutex, ok = l.mutexCall(h.call.Fun, names...); !ok && !isCondition {
		ok = l.helperLocks(l.function(h.call.Fun))
	}
	if ok {
		h.known = l.conditionsAt(n)
	}
	if ok && isCondition {
		h.known[types.ExprString(e)] = true
	}
	return h, ok
}

func withoutNot(e ast.Expr) (_ ast.Expr, positive bool) {
	if not, ok := ast.Unparen(e).(*ast.UnaryExpr); ok && not.Op == token.NOT {
		return ast.Unparen(not.X), false
	}
	return ast.Unparen(e), true
}

// conditionsAt returns what the if statements around n say.
func (l *locking) conditionsAt(n ast.Node) map[string]bool {
	known := map[string]bool{}
	l.f.inspect(func(outer ast.Node) {
		if s, ok := outer.(*ast.IfStmt); ok && s.Body.Pos() <= n.Pos() && n.Pos() < s.End() {
			condition, positive := withoutNot(s.Cond)
			known[types.ExprString(condition)] = positive == (n.Pos() < s.Body.End())
		}
	})
	return known
}

// follow reports the first await on any path from a hold, which is a block's node i.
func (l *locking) follow(h hold, block *cfg.Block, i int) {
	seen := map[*cfg.Block]bool{}
	var search func(block *cfg.Block, start int) *ast.CallExpr
	search = func(block *cfg.Block, start int) *ast.CallExpr {
		for _, n := range block.Nodes[start:] {
			if l.releases(h, n, map[*function]bool{}) {
				return nil
			}
			if await := l.awaitIn(n, map[*function]bool{}); await != nil {
				return await
			}
		}
		for _, next := range l.successors(h, block) {
			if !seen[next] {
				seen[next] = true
				if await := search(next, 0); await != nil {
					return await
				}
			}
		}
		return nil
	}
	if await := search(block, i+1); await != nil {
		l.report(mutex, await.Pos(), "%s waits while the sync mutex from %s on line %d is held, which can deadlock the workers; unlock it first, or use lock.Mutex",
			spelling(await), spelling(h.call), l.Fset.Position(h.call.Pos()).Line)
	}
}

// successors returns the blocks that may follow with the mutex still held.
func (l *locking) successors(h hold, block *cfg.Block) []*cfg.Block {
	if len(block.Succs) == 2 && l.undoesLoop(h, block.Succs[0]) {
		return block.Succs[:1]
	}
	if len(block.Succs) != 2 || len(block.Nodes) == 0 {
		return block.Succs
	}
	test, ok := block.Nodes[len(block.Nodes)-1].(ast.Expr)
	if !ok {
		return block.Succs
	}
	condition, positive := withoutNot(test)
	if value, ok := h.known[types.ExprString(condition)]; ok && value == positive {
		return block.Succs[:1]
	} else if ok {
		return block.Succs[1:]
	}
	// In `if held { mu.Unlock() }`, the path that skips the unlock may not exist.
	if s, ok := block.Succs[0].Stmt.(*ast.IfStmt); ok && s.Cond == test && l.tracksState(condition) && l.releases(h, s.Body, map[*function]bool{}) {
		return block.Succs[:1]
	}
	return block.Succs
}

// undoesLoop reports whether body is that of a loop which unlocks what an earlier loop
// locked. The first one ran, so the path that skips the second may not exist.
func (l *locking) undoesLoop(h hold, body *cfg.Block) (undoes bool) {
	if body.Kind != cfg.KindRangeBody && body.Kind != cfg.KindForBody {
		return false
	}
	l.f.inspect(func(n ast.Node) {
		switch n.(type) {
		case *ast.RangeStmt, *ast.ForStmt:
			undoes = undoes || n.Pos() < h.call.Pos() && h.call.End() < n.End() && n.End() < body.Stmt.Pos()
		}
	})
	return undoes && l.releases(h, body.Stmt, map[*function]bool{})
}

// tracksState reports whether a condition is a flag that is set more than once, or
// repeats an earlier one.
func (l *locking) tracksState(condition ast.Expr) (repeats bool) {
	l.f.inspect(func(n ast.Node) {
		if s, ok := n.(*ast.IfStmt); ok && s.End() < condition.Pos() {
			other, _ := withoutNot(s.Cond)
			repeats = repeats || types.ExprString(other) == types.ExprString(condition)
		}
	})
	v := l.variable(condition)
	return repeats || v != nil && v.Kind() == types.LocalVar && len(l.origins[v]) > 1
}

// releases reports whether root may unlock h's mutex now, or hands it to something that may.
func (l *locking) releases(h hold, root ast.Node, seen map[*function]bool) (found bool) {
	if _, deferred := root.(*ast.DeferStmt); deferred {
		return false
	}
	ast.Inspect(root, func(n ast.Node) bool {
		if m, ok := l.mutexCall(n, "Unlock", "RUnlock"); ok {
			found = found || m == h.mutex || !l.locked[m] // another spelling of it
		}
		switch n := n.(type) {
		case *ast.FuncLit:
			found = found || l.helperReleases(l.literals[n], seen)
			return false
		case *ast.CallExpr:
			found = found || l.helperReleases(l.function(n.Fun), seen) || slices.ContainsFunc(n.Args, func(arg ast.Expr) bool {
				return strings.TrimPrefix(types.ExprString(arg), "&") == h.mutex
			})
		}
		return !found
	})
	return found
}

// helperReleases reports whether f, or what it calls, unlocks before it locks.
func (p *pass) helperReleases(f *function, seen map[*function]bool) bool {
	if f == nil || seen[f] {
		return false
	}
	seen[f] = true
	locks := map[string]bool{}
	for n := range ast.Preorder(f.body) {
		if m, ok := p.mutexCall(n, "Lock", "RLock", "TryLock", "TryRLock"); ok {
			locks[m] = true
		} else if m, ok := p.mutexCall(n, "Unlock", "RUnlock"); ok && !locks[m] {
			return true
		} else if call, ok := n.(*ast.CallExpr); ok && len(locks) == 0 && p.helperReleases(p.function(call.Fun), seen) {
			return true
		}
	}
	return false
}

func (p *pass) awaits(f *function, seen map[*function]bool) bool {
	if seen[f] {
		return false
	}
	seen[f] = true
	return p.awaitIn(f.body, seen) != nil
}

// awaitIn returns a call in root that may suspend. A call that is given a Co is
// assumed to suspend, unless its code is in this package and shows that it does not.
func (p *pass) awaitIn(root ast.Node, seen map[*function]bool) (await *ast.CallExpr) {
	ast.Inspect(root, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit, *ast.DeferStmt, *ast.GoStmt:
			return false
		case *ast.CallExpr:
			sig, _ := p.info.TypeOf(n.Fun).Underlying().(*types.Signature)
			suspends := sig != nil && takes(sig, isCo)
			if helper := p.function(n.Fun); helper != nil && (suspends || helper.obj == nil) {
				suspends = p.awaits(helper, seen)
			}
			if suspends && await == nil {
				await = n
			}
		}
		return await == nil
	})
	return await
}
