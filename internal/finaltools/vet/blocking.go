package vet

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
)

// blocks is the fact that a function may block, and why.
type blocks struct {
	What  string // the operation at the end of the chain of calls
	Where string // its file and line
}

func (*blocks) AFact()           {}
func (b *blocks) String() string { return "blocks in " + b.What }

// A site is a place where a function blocks, or does if the callee does.
type site struct {
	pos    token.Pos
	via    string // the helper that is called, if it is not the operation itself
	callee *function
	cause  *blocks // if there is no callee
	remedy string  // if there is no helper
}

// checkBlocking finds what would block a worker. A function that takes a Co or a
// Context runs on one, so a finding is made there, and not again in its callers.
func (p *pass) checkBlocking() {
	sites := map[*function][]site{}
	for _, f := range p.functions {
		sites[f] = p.blockingSites(f)
	}
	causes := p.blockingHelpers(sites)

	for _, f := range p.functions {
		// The runtime's calls are known by name, as they are when it is another module.
		if cause := causes[f]; cause != nil && f.obj != nil && f.obj.Exported() && p.Module.Main && !inFinal(p.Pkg) {
			p.ExportObjectFact(f.obj, cause)
		}
		if !isPolled(f) {
			continue
		}
		for _, s := range sites[f] {
			if s.callee != nil {
				s.cause = causes[s.callee]
			}
			switch {
			case s.cause == nil:
			case s.via == "":
				p.report(blocking, s.pos, "%s blocks the worker; %s", s.cause.What, s.remedy)
			default:
				p.report(blocking, s.pos, "%s blocks the worker, in %s at %s; run it in final.SpawnBlocking, or rewrite it to return a future",
					s.via, s.cause.What, s.cause.Where)
			}
		}
	}
}

func isPolled(f *function) bool { return takes(f.sig, isCo) || takes(f.sig, isContext) }

// blockingHelpers returns the ordinary functions that block, each with its nearest cause.
func (p *pass) blockingHelpers(sites map[*function][]site) map[*function]*blocks {
	type call struct {
		from *function
		pos  token.Pos
	}
	causes, callers := map[*function]*blocks{}, map[*function][]call{}
	var queue []*function
	found := func(c call, cause *blocks) {
		if !p.allowed(blocking, c.pos) && causes[c.from] == nil {
			causes[c.from] = cause
			queue = append(queue, c.from)
		}
	}
	for _, f := range p.functions {
		for _, s := range sites[f] {
			switch {
			case isPolled(f):
			case s.callee != nil:
				callers[s.callee] = append(callers[s.callee], call{f, s.pos})
			default:
				found(call{f, s.pos}, s.cause)
			}
		}
	}
	for len(queue) > 0 {
		helper := queue[0]
		queue = queue[1:]
		for _, c := range callers[helper] {
			found(c, causes[helper])
		}
	}
	return causes
}

func (p *pass) blockingSites(f *function) (sites []site) {
	add := func(pos token.Pos, what, remedy string) {
		at := p.Fset.Position(pos)
		sites = append(sites, site{pos: pos, remedy: remedy, cause: &blocks{what, fmt.Sprintf("%s:%d", filepath.Base(at.Filename), at.Line)}})
	}
	follow := func(pos token.Pos, via string, callee ast.Expr) {
		if helper := p.function(callee); helper != nil {
			sites = append(sites, site{pos: pos, via: via, callee: helper})
		} else if fn, cause := p.named(callee), new(blocks); fn != nil && p.ImportObjectFact(fn, cause) {
			sites = append(sites, site{pos: pos, via: via, cause: cause})
		}
	}

	exempt := map[ast.Node]bool{} // a parent is visited first
	f.inspect(func(n ast.Node) {
		if exempt[n] {
			return
		}
		switch n := n.(type) {
		case *ast.BlockStmt:
			for i := 1; i < len(n.List) && !isPolled(f); i++ {
				exempt[p.joinAfterStop(n.List[i-1], n.List[i])] = true
			}
		case *ast.GoStmt:
			exempt[n.Call] = true
		case *ast.SelectStmt:
			waits := true
			for _, clause := range n.Body.List {
				comm := clause.(*ast.CommClause).Comm
				exempt[operationOf(comm)] = true
				waits = waits && comm != nil
			}
			if waits {
				add(n.Pos(), "a select with no default", "await future.Choose, with package bridge for the channels")
			}
		case *ast.SendStmt:
			if p.sendWaits(n.Chan, f) {
				add(n.Pos(), "a send on a Go channel", "await bridge.Send, or use package channel")
			}
		case *ast.UnaryExpr:
			if n.Op == token.ARROW {
				add(n.Pos(), "a receive from a Go channel", p.receiveRemedy(n.X))
			}
		case *ast.RangeStmt:
			if isChannel(p.info.TypeOf(n.X)) {
				add(n.Pos(), "a range over a Go channel", p.receiveRemedy(n.X))
			}
		case *ast.CallExpr:
			if remedy := p.blockingCall(n); remedy != "" {
				add(n.Pos(), spelling(n), remedy)
				return
			}
			follow(n.Pos(), spelling(n), n.Fun)
			if callsBack(p.named(n.Fun), isPolled(f)) {
				for _, arg := range n.Args {
					follow(arg.Pos(), "the function given to "+spelling(n), arg)
				}
			}
		}
	})
	return sites
}

// joinAfterStop returns the Wait in `close(quit); wg.Wait()`. In a helper, that is
// how Go code stops a goroutine, which usually has nothing left to do but return.
func (p *pass) joinAfterStop(first, second ast.Stmt) ast.Node {
	stop, _ := first.(*ast.ExprStmt)
	join, _ := second.(*ast.ExprStmt)
	if stop == nil || join == nil {
		return nil
	}
	_, closes := p.calls(stop.X, "close")
	if wait, waits := p.calls(join.X, "sync.WaitGroup.Wait"); closes && waits {
		return wait
	}
	return nil
}

// operationOf returns the send or receive of a select's case.
func operationOf(comm ast.Stmt) ast.Node {
	switch comm := comm.(type) {
	case *ast.ExprStmt:
		return ast.Unparen(comm.X)
	case *ast.AssignStmt:
		return ast.Unparen(comm.Rhs[0])
	}
	return comm
}

// sendWaits ignores a channel that was given a buffer, since that is how Go
// code avoids waiting. A channel from elsewhere counts in a body, but not in a helper.
func (p *pass) sendWaits(channel ast.Expr, in *function) bool {
	waits := isPolled(in)
	for _, source := range p.sources(channel) {
		if call, ok := p.calls(source, "make"); ok && isChannel(p.info.TypeOf(call)) {
			if len(call.Args) > 1 && types.ExprString(call.Args[1]) != "0" {
				return false
			}
			waits = true
		}
	}
	return waits
}

func (p *pass) receiveRemedy(channel ast.Expr) string {
	if _, ok := p.calls(channel, "time.After"); ok {
		return awaitSleep
	}
	if _, ok := p.calls(channel, "context.Context.Done"); ok {
		return "await bridge.Done, or the Done of a cancel.Token"
	}
	return "await Recv on a bridge.Receiver, or use package channel"
}

// callsBack reports whether fn runs the functions that it is given where its caller
// runs. A combinator runs them on a worker, and the caller is on a worker only if it
// is polled.
func callsBack(fn *types.Func, polled bool) bool {
	switch name := funcName(fn); name {
	case "":
		return false
	case futurePath + ".Map", futurePath + ".OnDrop":
		return polled
	default:
		return name == "sync.Once.Do" || slices.Contains([]string{"slices", "maps", "sort"}, fn.Pkg().Path())
	}
}
