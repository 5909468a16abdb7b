package vet

import (
	"go/ast"
	"go/types"
	"slices"
)

// checkDrop finds futures that poll another, and do not drop it when they are dropped.
// What the inner one holds, such as a place in a queue or a coroutine, then leaks.
func (p *pass) checkDrop() {
	for _, file := range p.Files {
		for n := range ast.Preorder(file) {
			if spec, ok := n.(*ast.TypeSpec); ok && !spec.Assign.IsValid() && !isBlank(spec.Name) {
				p.checkWrapper(p.info.Defs[spec.Name])
			}
		}
		p.checkPollFuncs(file)
	}
}

func (p *pass) checkWrapper(wrapper types.Object) {
	fields, ok := wrapper.Type().Underlying().(*types.Struct)
	// The type that future.Borrow returns hides Drop on purpose.
	if !ok || !isFuture(wrapper.Type()) || typeName(wrapper.Type()) == futurePath+".loan" {
		return
	}
	poll, pollVia := method(wrapper.Type(), "Poll")
	dropper, dropVia := method(wrapper.Type(), "Drop")
	for i := range fields.NumFields() {
		field := fields.Field(i)
		polled := slices.Equal(pollVia, []int{i}) || len(pollVia) == 0 && p.polls(poll, field)
		switch {
		case !polled || !p.needsDrop(field) || len(dropVia) > 0 && dropVia[0] == i:
		case dropper == nil || len(dropVia) > 0:
			p.report(drop, wrapper.Pos(), "%s polls its field %s and has no Drop method that reaches it, so cancelling leaks that future; add one that calls future.Drop on it",
				wrapper.Name(), field.Name())
		case !p.passesOn(dropper, field):
			p.report(drop, dropper.Pos(), "%s polls its field %s and this Drop leaves it out, so cancelling leaks that future; call future.Drop on it",
				wrapper.Name(), field.Name())
		}
	}
}

// needsDrop reports whether v may hold futures that it owns, and that have a Drop method.
func (p *pass) needsDrop(v *types.Var) bool {
	t := v.Type()
	if container, ok := t.Underlying().(interface{ Elem() types.Type }); ok && !isFuture(t) {
		t = container.Elem()
	}
	origins := slices.DeleteFunc(slices.Clone(p.origins[v]), func(e ast.Expr) bool { return p.info.Types[e].IsNil() })
	return isFuture(t) && mayHaveDrop(t) && (len(origins) == 0 || slices.ContainsFunc(origins, func(e ast.Expr) bool {
		_, borrowed := p.calls(p.value(e), futurePath+".Borrow")
		return !borrowed && (!isFuture(p.info.TypeOf(e)) || mayHaveDrop(p.info.TypeOf(e)))
	}))
}

func mayHaveDrop(t types.Type) bool {
	dropper, _ := method(t, "Drop")
	return dropper != nil || types.IsInterface(t)
}

// reach returns the bodies of a method, and of the methods that it calls on its receiver.
func (p *pass) reach(fn *types.Func) (all []*function) {
	if f := p.declared[fn]; f != nil {
		all = append(all, f)
	}
	for i := 0; i < len(all); i++ {
		for n := range ast.Preorder(all[i].body) {
			if selector, ok := n.(*ast.SelectorExpr); ok && p.variable(selector.X) == all[i].sig.Recv() {
				if f := p.function(selector); f != nil && f.sig.Recv() != nil && !slices.Contains(all, f) {
					all = append(all, f)
				}
			}
		}
	}
	return all
}

// polledIn returns the future, if n selects its Poll method.
func (p *pass) polledIn(n ast.Node) ast.Expr {
	if selector, ok := n.(*ast.SelectorExpr); ok && selector.Sel.Name == "Poll" && isFuture(p.info.TypeOf(selector.X)) {
		return ast.Unparen(selector.X)
	}
	return nil
}

// polls reports whether a Poll method polls a field, or the field's elements.
func (p *pass) polls(poll *types.Func, field *types.Var) bool {
	for _, f := range p.reach(poll) {
		for n := range ast.Preorder(f.body) {
			if inner := p.polledIn(n); inner != nil {
				inner = p.value(inner)
				if element, ok := inner.(*ast.IndexExpr); ok {
					inner = element.X
				}
				if p.variable(inner) == field {
					return true
				}
			}
		}
	}
	return false
}

// passesOn reports whether a Drop method does more with a field than test it or clear
// it, or else hands on its whole receiver.
func (p *pass) passesOn(dropper *types.Func, field *types.Var) bool {
	for _, f := range p.reach(dropper) {
		idle := map[ast.Expr]bool{}
		for n := range ast.Preorder(f.body) {
			idle[p.comparedWithNil(n)] = true
			for _, a := range assignments(n) {
				idle[a.to] = true
			}
			switch n := n.(type) {
			case *ast.StarExpr:
				idle[n.X] = idle[n]
			case *ast.SelectorExpr:
				if p.variable(n) == field && !idle[n] {
					return true
				}
				idle[n.X] = p.variable(n.X) != field
			case *ast.Ident:
				if p.variable(n) == f.sig.Recv() && !idle[n] {
					return true
				}
			}
		}
	}
	return false
}

// checkPollFuncs finds a future.Func that polls a captured future, to which nothing
// else is ever done. A Func has no Drop.
func (p *pass) checkPollFuncs(file *ast.File) {
	polled := map[*types.Var]*ast.Ident{}
	for n := range ast.Preorder(file) {
		conversion, ok := n.(*ast.CallExpr)
		if !ok || !p.info.Types[conversion.Fun].IsType() || typeName(p.info.TypeOf(conversion)) != futurePath+".Func" {
			continue
		}
		if f := p.function(conversion.Args[0]); f != nil && f.obj == nil {
			f.inspect(func(n ast.Node) {
				id, _ := p.polledIn(n).(*ast.Ident)
				if id == nil {
					return
				}
				if v := p.variable(id); v != nil && v.Kind() != types.PackageVar && !f.declares(v) && polled[v] == nil {
					polled[v] = id
				}
			})
		}
	}
	if len(polled) == 0 {
		return
	}

	idle := map[ast.Expr]bool{}
	for n := range ast.Preorder(file) {
		idle[p.polledIn(n)], idle[p.comparedWithNil(n)] = true, true
		for _, a := range assignments(n) {
			idle[a.to] = true
		}
		if id, ok := n.(*ast.Ident); ok && p.info.Uses[id] != nil && !idle[id] {
			delete(polled, p.variable(id))
		}
	}
	for v, id := range polled {
		if p.needsDrop(v) {
			p.report(drop, id.Pos(), "this future.Func polls %s and has no Drop, so cancelling leaks that future; wrap it in future.OnDrop, and call future.Drop(%[1]s) there", v.Name())
		}
	}
}
