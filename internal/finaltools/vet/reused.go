package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// checkReused finds a future in a variable or a field that is used after something took it.
func (p *pass) checkReused() {
	for v, mentions := range p.mentions {
		if t := elementOf(v.Type()); !isFuture(t) && !isBranch(t) {
			continue
		}
		reported := map[ast.Expr]bool{}
		for _, e := range mentions {
			if taker := p.takerOf(e); taker != nil && !p.isReusable(e) {
				(&handover{pass: p, e: e, taker: taker, reported: reported}).check()
			}
		}
	}
}

// A handover is a mention of a future by which a call takes it.
type handover struct {
	*pass
	e        ast.Expr
	taker    *ast.CallExpr
	sets     []ast.Expr // of e, or of what e is a field of
	reported map[ast.Expr]bool
}

// takerOf returns the call that takes or drops the future or branch e, or nil.
func (p *pass) takerOf(e ast.Expr) *ast.CallExpr {
	if call := p.methodCall(e, "If"); call != nil && isBranch(p.info.TypeOf(e)) {
		return p.takerOf(call)
	}
	call := p.methodCall(e, "Drop")
	if call == nil {
		if call = p.argumentOf(e); call == nil || !takesFutures(p.named(call.Fun)) {
			return nil
		}
	}
	if _, deferred := p.parents[call].(*ast.DeferStmt); deferred {
		return nil
	}
	return call
}

// takesFutures reports whether fn is in the runtime's API, and owns the futures that it is given.
func takesFutures(fn *types.Func) bool {
	if !inFinal(packageOf(fn)) || !fn.Exported() || strings.Contains(fn.Pkg().Path(), "/internal/") || funcName(fn) == futurePath+".Borrow" {
		return false
	}
	return funcName(fn) == finalPath+".JoinSet.Add" || takes(fn.Signature(), func(t types.Type) bool {
		name := typeName(elementOf(t))
		return name == futurePath+".Future" || name == futurePath+".AnyBranch"
	})
}

// leadsToPoll reports whether a mention gives a future to something that will poll it.
func (p *pass) leadsToPoll(e ast.Expr) bool {
	if taker := p.takerOf(e); taker != nil {
		return p.named(taker.Fun).Name() != "Drop"
	}
	return p.isPassedTo(e, futurePath+".Borrow", bridgePath+".Wait")
}

// isReusable reports whether e may be a future that outlasts a drop, or that is renewed.
func (p *pass) isReusable(e ast.Expr) bool {
	return slices.ContainsFunc(p.makers(e), func(maker ast.Expr) bool {
		t := p.info.TypeOf(maker)
		if _, lent := p.calls(maker, futurePath+".Borrow"); lent || !mayHaveDrop(elementOf(t)) {
			return true
		}
		// A timer has Reset, a slice can be filled again, and a user's type may have anything.
		named, _ := deref(t).(*types.Named)
		renewable := typeName(t) == timerPath+".Timer" || named == nil || !inFinal(named.Obj().Pkg())
		return renewable && slices.ContainsFunc(p.mentions[p.variable(maker)], p.mayRenew)
	})
}

func (p *pass) mayRenew(e ast.Expr) bool {
	_, isKey := p.parents[e].(*ast.KeyValueExpr)
	return !isKey && !p.isSet(e) && !p.leadsToPoll(e) && p.methodCall(e, "Drop") == nil && !p.isPassedTo(e, "append", "len", futurePath+".Drop")
}

// route returns the variables that e goes through, as a, b and c for a.b.c, or nil.
func (p *pass) route(e ast.Expr) []*types.Var {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if v := p.variable(e); v != nil {
			return []*types.Var{v}
		}
	case *ast.SelectorExpr:
		if outer := p.route(e.X); outer != nil {
			return append(outer, p.variable(e))
		}
	}
	return nil
}

func (h *handover) check() {
	route := h.route(h.e)
	for _, v := range route {
		sets, reads := h.setsAndReads(v)
		if slices.ContainsFunc(reads, h.isAddressed) {
			return
		}
		h.sets = append(h.sets, sets...)
	}
	slices.SortFunc(h.sets, func(a, b ast.Expr) int { return int(a.Pos() - b.Pos()) })
	uses := slices.DeleteFunc(slices.Clone(h.mentions[h.variable(h.e)]), func(e ast.Expr) bool {
		return !h.leadsToPoll(e) || !slices.Equal(h.route(e), route)
	})
	// To spawn a body that takes the future is also to take it.
	for at := ast.Node(h.e); at != nil && route != nil; at = h.spawnedAround(at) {
		if h.checkFrom(at, uses) {
			return
		}
	}
}

// spawnedAround returns the function literal around n, if it is a body that is spawned where it is written.
func (p *pass) spawnedAround(n ast.Node) ast.Node {
	if f := p.enclosing(n); f != nil && p.isPassedTo(f.Node, bodyMakers...) &&
		p.isPassedTo(p.argumentOf(f.Node), finalPath+".Spawn", finalPath+".JoinSet.Spawn") {
		return f.Node
	}
	return nil
}

// checkFrom looks for a use after at, in the function around it.
func (h *handover) checkFrom(at ast.Node, uses []ast.Expr) (done bool) {
	f := h.enclosing(at)
	from, runs := h.placeOf(at)
	if !runs || slices.ContainsFunc(h.sets, func(set ast.Expr) bool { // another function may set it at any time
		in := h.enclosing(set)
		_, declares := h.parents[set].(*ast.Field)
		return !declares && in != nil && !contains(in, f)
	}) {
		return true
	}
	statement := from.block.Nodes[from.index]
	later := between(at.End(), statement.End(), uses)
	if len(inside(statement, h.sets)) == 0 {
		later = slices.Concat(later, reached(from, uses, h.sets))
	}
	for _, use := range later {
		if in := h.enclosing(use); in != f && !h.isPassedTo(in.Node, bodyMakers...) {
			continue
		}
		if use.Pos() >= at.End() && h.surelyFollows(use) || use.Pos() < at.End() && h.surelyRepeats(at, use) {
			h.reportUse(use)
			return true
		}
	}
	return false
}

// condition returns the outermost branch of an if, a switch or a select that has n in it and not other.
func (p *pass) condition(n, other ast.Node) (outermost ast.Node) {
	for ; !contains(n, other); n = p.parents[n] {
		switch parent := p.parents[n].(type) {
		case *ast.IfStmt:
			if n == parent.Body || n == parent.Else {
				outermost = n
			}
		case *ast.BlockStmt:
			switch n.(type) {
			case *ast.CaseClause, *ast.CommClause:
				outermost = n
			}
		}
	}
	return outermost
}

// surelyFollows reports whether the path to a use further down is one that can be taken.
// Two conditions may exclude each other, so a path that depends on both may not be.
func (h *handover) surelyFollows(use ast.Expr) bool {
	if len(between(h.taker.End(), use.Pos(), h.sets)) > 0 {
		return false
	}
	if h.condition(h.e, use) == nil {
		return true
	}
	return h.condition(use, h.e) == nil && !h.anyBetween(h.e.Pos(), use, func(n ast.Node) bool {
		_, returns := n.(*ast.ReturnStmt)
		_, jumps := n.(*ast.BranchStmt)
		return returns || jumps
	})
}

// anyBetween reports whether a node that is after from, and ends before last, passes a test.
func (p *pass) anyBetween(from token.Pos, last ast.Node, test func(ast.Node) bool) bool {
	root := last
	for root.Pos() > from {
		root = p.parents[root]
	}
	for n := range ast.Preorder(root) {
		if from < n.Pos() && n.End() <= last.Pos() && test(n) {
			return true
		}
	}
	return false
}

// surelyRepeats reports whether each turn of a loop hands over the same future.
func (h *handover) surelyRepeats(at ast.Node, use ast.Expr) bool {
	loop, header := h.loopAround(at, use)
	if loop == nil || h.condition(h.e, loop) != nil || h.anyBetween(loop.Pos(), h.e, func(n ast.Node) bool { return h.maySkip(n, at) }) {
		return false
	}
	sets := inside(loop, h.sets)
	if len(sets) == 0 {
		return true
	}
	// Some turns make a new one. That is right if the others are the first or the last,
	// and wrong if they are those in which the future has lost or timed out.
	return sets[0].Pos() > h.e.Pos() && h.mayLose() && !h.decides(loop, header)
}

// loopAround returns the innermost loop around two nodes, and its condition.
func (p *pass) loopAround(n, other ast.Node) (loop ast.Node, condition ast.Expr) {
	for ; n != nil; n = p.parents[n] {
		if s, ok := n.(*ast.ForStmt); ok && contains(s, other) && (s.Init == nil || !contains(s.Init, other)) {
			return s, s.Cond
		} else if s, ok := n.(*ast.RangeStmt); ok && contains(s.Body, other) {
			return s, nil
		}
	}
	return nil, nil
}

// maySkip reports whether n may skip the handover in all turns but one. A continue after an error does not.
func (h *handover) maySkip(n, at ast.Node) bool {
	if _, returns := n.(*ast.ReturnStmt); returns {
		return contains(at, n)
	}
	if jump, ok := n.(*ast.BranchStmt); !ok || jump.Tok == token.BREAK {
		return false
	}
	if s, ok := h.parents[h.parents[n]].(*ast.IfStmt); ok && h.comparedWithNil(s.Cond) != nil {
		return !isError(h.info.TypeOf(h.comparedWithNil(s.Cond)))
	}
	return true
}

// decides reports whether a loop's body sets a variable of its condition.
func (p *pass) decides(loop ast.Node, condition ast.Expr) bool {
	if condition == nil {
		return false
	}
	for n := range ast.Preorder(condition) {
		if id, ok := n.(*ast.Ident); ok && slices.ContainsFunc(between(condition.End(), loop.End(), p.mentions[p.variable(id)]), p.isSet) {
			return true
		}
	}
	return false
}

// mayLose reports whether the taker may drop the future before it is ready, so that a loan helps.
func (h *handover) mayLose() bool {
	_, ok := h.calls(h.taker, futurePath+".Select", futurePath+".Race", futurePath+".Case",
		timerPath+".Timeout", timerPath+".TryTimeout", timerPath+".Within")
	return ok
}

func (h *handover) reportUse(use ast.Expr) {
	if h.reported[use] {
		return
	}
	h.reported[use] = true
	name, taker, t := types.ExprString(h.e), spelling(h.taker), h.info.TypeOf(h.e)
	remedy := "make a new one"
	switch {
	case isBranch(elementOf(t)):
		remedy = "call future.Case again"
	case h.mayLose() && isSlice(t):
		remedy = "give " + taker + " a future.Borrow of each"
	case h.mayLose():
		remedy = "give " + taker + " future.Borrow(" + name + ")"
	case strings.HasSuffix(taker, ".Add"):
		remedy = "take its result from the set"
	case isAwait(h.named(h.taker.Fun)):
		remedy = "keep the value from the first await, or make a new future"
	}
	if use.Pos() <= h.e.Pos() {
		h.report(reused, h.e.Pos(), "%s takes %s in the loop's first turn, and the next turn uses it again, after it was ready or dropped; %s",
			taker, name, remedy)
	} else {
		h.report(reused, use.Pos(), "%s is used again after %s took it on line %d, but a future has one owner and ends once; %s",
			name, taker, h.Fset.Position(h.e.Pos()).Line, remedy)
	}
}
