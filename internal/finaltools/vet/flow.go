package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/cfg"
)

// flow returns f's control-flow graph.
func (x *index) flow(f *function) *cfg.CFG {
	return cfg.New(f.body, func(call *ast.CallExpr) bool {
		_, ends := x.calls(call, "panic", "os.Exit", "runtime.Goexit",
			"log.Fatal", "log.Fatalf", "log.Fatalln", "log.Panic", "log.Panicf", "log.Panicln",
			"testing.common.Fatal", "testing.common.Fatalf", "testing.common.FailNow")
		return !ends
	})
}

// A place is where a statement or a condition is in its function's graph.
type place struct {
	block *cfg.Block
	index int
}

// placeOf returns the place of the node around n. It fails if n never runs.
func (x *index) placeOf(n ast.Node) (place, bool) {
	f := x.enclosing(n)
	if f == nil {
		return place{}, false
	}
	if f.places == nil {
		f.places = map[ast.Node]place{}
		for _, block := range x.flow(f).Blocks {
			for i, n := range block.Nodes {
				f.places[n] = place{block, i}
			}
		}
	}
	for ; n != f.Node; n = x.parents[n] {
		if at, ok := f.places[n]; ok {
			return at, at.block.Live
		}
	}
	return place{}, false
}

// reached returns the mentions that some path from a place comes to. A path ends
// after a node that has one of stops in it.
func reached(from place, mentions, stops []ast.Expr) (found []ast.Expr) {
	seen := map[*cfg.Block]bool{}
	var walk func(block *cfg.Block, nodes []ast.Node)
	walk = func(block *cfg.Block, nodes []ast.Node) {
		for _, n := range nodes {
			found = append(found, inside(n, mentions)...)
			if len(inside(n, stops)) > 0 {
				return
			}
		}
		for _, next := range block.Succs {
			// The graph has a range's variables before the loop, but each turn sets them.
			loop, _ := next.Stmt.(*ast.RangeStmt)
			stopped := next.Kind == cfg.KindRangeBody && len(between(loop.Pos(), loop.X.Pos(), stops)) > 0
			if !seen[next] && !stopped {
				seen[next] = true
				walk(next, next.Nodes)
			}
		}
	}
	walk(from.block, from.block.Nodes[from.index+1:])
	return found
}

// between returns those of a list in source order that begin in a span.
func between(from, to token.Pos, sorted []ast.Expr) []ast.Expr {
	search := func(pos token.Pos) int {
		i, _ := slices.BinarySearchFunc(sorted, pos, func(e ast.Expr, pos token.Pos) int { return int(e.Pos() - pos) })
		return i
	}
	return sorted[search(from):search(max(from, to))]
}

func inside(n ast.Node, sorted []ast.Expr) []ast.Expr { return between(n.Pos(), n.End(), sorted) }

func contains(outer, n ast.Node) bool { return outer.Pos() <= n.Pos() && n.End() <= outer.End() }

// isSet reports whether a mention declares its variable or assigns to it.
func (x *index) isSet(e ast.Expr) bool {
	switch parent := x.parents[e].(type) {
	case *ast.AssignStmt:
		return e.Pos() < parent.TokPos
	case *ast.RangeStmt:
		return e.Pos() < parent.TokPos
	}
	id, ok := e.(*ast.Ident)
	return ok && x.info.Defs[id] != nil
}

// setsAndReads splits the mentions of v.
func (x *index) setsAndReads(v *types.Var) (sets, reads []ast.Expr) {
	for _, e := range x.mentions[v] {
		if x.isSet(e) {
			sets = append(sets, e)
		} else {
			reads = append(reads, e)
		}
	}
	return sets, reads
}

func (x *index) isAddressed(e ast.Expr) bool {
	unary, ok := x.parents[e].(*ast.UnaryExpr)
	return ok && unary.Op == token.AND
}

// readsOf returns the mentions that may read what is assigned to a local variable at set.
func (x *index) readsOf(set ast.Expr) []ast.Expr {
	v := x.variable(set)
	sets, reads := x.setsAndReads(v)
	at, runs := x.placeOf(set)
	shared := slices.ContainsFunc(x.mentions[v], func(e ast.Expr) bool { return x.isAddressed(e) || x.enclosing(e) != x.enclosing(set) })
	if _, ranged := x.parents[set].(*ast.RangeStmt); shared || ranged || !runs {
		return reads
	}
	return reached(at, reads, sets)
}
