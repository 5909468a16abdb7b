package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// checkEscape finds a Co or a Context that may be used once its function has returned,
// or from somewhere else.
func (p *pass) checkEscape() {
	bodies := map[*function]bool{}
	for _, file := range p.Files {
		for n := range ast.Preorder(file) {
			if e, ok := n.(*ast.CallExpr); ok && slices.Contains(bodyMakers, funcName(p.named(e.Fun))) {
				bodies[p.function(e.Args[0])] = true
			}
		}
	}
	for _, f := range p.functions {
		for param := range f.sig.Params().Variables() {
			if isCo(param.Type()) || isContext(param.Type()) {
				(&loan{pass: p, f: f, param: param, isBody: bodies[f], reported: map[token.Pos]bool{}}).check()
			}
		}
	}
}

// A loan is a parameter that is valid only during the call of f.
type loan struct {
	*pass
	f        *function
	param    *types.Var
	isBody   bool // f is given to Async; a helper may return the loan to its caller
	reported map[token.Pos]bool
}

// elsewhere has the calls that run a function on another goroutine.
var elsewhere = []string{
	finalPath + ".SpawnBlocking", "time.AfterFunc", "context.AfterFunc", "sync.WaitGroup.Go", "golang.org/x/sync/errgroup.Group.Go",
}

func (l *loan) check() {
	for n := range ast.Preorder(l.f.body) {
		for _, a := range assignments(n) {
			if l.outlives(a.to) && l.carried(a.from) != nil && !l.isCleared(a.to) {
				l.escapes(a.from, "is stored in "+types.ExprString(a.to))
			}
		}
		switch n := n.(type) {
		case *ast.SendStmt:
			l.escapes(n.Value, "is sent on a channel")
		case *ast.GoStmt:
			for _, e := range append([]ast.Expr{n.Call.Fun}, n.Call.Args...) {
				l.escapes(e, "is used by another goroutine")
			}
		case *ast.CallExpr:
			if _, ok := l.calls(n, elsewhere...); ok {
				l.escapes(n.Args[len(n.Args)-1], "is used by the function given to "+spelling(n))
			} else if _, ok := l.calls(n, bodyMakers...); ok {
				l.escapes(n.Args[0], "is used by another async body")
			} else if _, ok := l.calls(n, futurePath+".Ready"); ok {
				l.escapes(n.Args[0], "is in the future's value")
			}
		}
	}
	if l.isBody {
		for _, ret := range l.f.returns() {
			for _, result := range ret.Results {
				l.escapes(result, "is in the body's result")
			}
		}
	}
}

func (l *loan) escapes(e ast.Expr, how string) {
	use := l.carried(e)
	if use == nil || l.reported[use.Pos()] {
		return
	}
	l.reported[use.Pos()] = true
	if isCo(l.param.Type()) {
		l.report(escape, use.Pos(), "%s %s, but a Co is valid only in its own body; await with each body's own Co, and spawn from elsewhere with the *final.Runtime",
			l.param.Name(), how)
	} else {
		l.report(escape, use.Pos(), "%s %s, but a Context is valid only during its poll; keep %[1]s.Waker() instead", l.param.Name(), how)
	}
}

// carried returns where e takes in the loan, if e's value holds on to it.
func (l *loan) carried(e ast.Expr) ast.Node { return l.carriedBy(e, map[*types.Var]bool{}) }

func (l *loan) carriedBy(e ast.Expr, seen map[*types.Var]bool) ast.Node {
	var parts []ast.Expr
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		v := l.variable(e)
		if v == l.param {
			return e
		}
		if v == nil || seen[v] || v.Kind() != types.LocalVar || !l.f.declares(v) {
			return nil
		}
		seen[v] = true
		for _, origin := range l.origins[v] {
			if l.carriedBy(origin, seen) != nil {
				return e
			}
		}
	case *ast.FuncLit:
		for n := range ast.Preorder(e.Body) {
			if id, ok := n.(*ast.Ident); ok && l.info.Uses[id] != nil {
				parts = append(parts, id)
			}
		}
	case *ast.CompositeLit:
		parts = e.Elts
	case *ast.KeyValueExpr:
		parts = []ast.Expr{e.Value}
	case *ast.UnaryExpr:
		parts = []ast.Expr{e.X}
	case *ast.StarExpr:
		parts = []ast.Expr{e.X}
	case *ast.SelectorExpr:
		if s := l.info.Selections[e]; s != nil && s.Kind() == types.MethodVal {
			parts = []ast.Expr{e.X}
		}
	case *ast.CallExpr:
		if _, wraps := l.calls(e, "append", futurePath+".Ok", futurePath+".ResultOf"); wraps || l.info.Types[e.Fun].IsType() {
			parts = e.Args
		}
	}
	for _, part := range parts {
		if use := l.carriedBy(part, seen); use != nil {
			return use
		}
	}
	return nil
}

// outlives reports whether a place is still there when f has returned.
func (l *loan) outlives(place ast.Expr) bool {
	indirect := false
	for {
		switch e := ast.Unparen(place).(type) {
		case *ast.SelectorExpr:
			if l.info.Selections[e] == nil {
				return true // another package's variable
			}
			place, indirect = e.X, indirect || l.info.Selections[e].Indirect()
		case *ast.IndexExpr:
			place, indirect = e.X, true
		case *ast.StarExpr:
			place, indirect = e.X, true
		case *ast.Ident:
			v := l.variable(e)
			return v != nil && !isBlank(e) && (!l.f.declares(v) || indirect && (v.Kind() == types.RecvVar || v.Kind() == types.ParamVar))
		default:
			return false
		}
	}
}

// isCleared reports whether f sets a place back to nil, so that the place holds the
// loan only during the call.
func (l *loan) isCleared(place ast.Expr) bool {
	for n := range ast.Preorder(l.f.body) {
		for _, a := range assignments(n) {
			if l.info.Types[a.from].IsNil() && types.ExprString(a.to) == types.ExprString(place) {
				return true
			}
		}
	}
	return false
}
