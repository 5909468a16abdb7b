package vet

import (
	"go/ast"
	"go/types"
	"slices"
)

// checkMessages is the part of the drop check that finds a message with a oneshot's
// sender in it. If a channel throws such a message away, only its Drop tells the asker.
func (p *pass) checkMessages() {
	seen := map[string]bool{}
	for _, file := range p.Files {
		for n := range ast.Preorder(file) {
			if t := p.messageOf(n); t != nil && !seen[t.String()] {
				seen[t.String()] = true
				p.checkMessage(t, n)
			}
		}
	}
}

// messageOf returns the type of the message, if n makes a queue or sends on a channel.
func (p *pass) messageOf(n ast.Node) types.Type {
	e, ok := n.(*ast.CallExpr)
	if !ok {
		return nil
	}
	if _, ok := p.calls(e, channelPath+".Bounded", channelPath+".Unbounded"); ok {
		return typeArgument(p.info.TypeOf(e).(*types.Tuple).At(0).Type(), 0)
	}
	if _, ok := p.calls(e, channelPath+".Sender.Send", channelPath+".Sender.TrySend", channelPath+".Reservation.Send", channelPath+".OneshotSender.Send"); ok {
		return p.info.TypeOf(e.Args[len(e.Args)-1])
	}
	return nil
}

func (p *pass) checkMessage(t types.Type, sent ast.Node) {
	name, at := "this message", sent.Pos()
	if named, ok := deref(t).(*types.Named); ok {
		if name = named.Obj().Name(); named.Obj().Pkg() == p.Pkg {
			at = named.Obj().Pos()
		}
	}
	const waits = "so if a channel throws it away, the asker waits for ever"
	dropper, via := method(t, "Drop")
	for _, route := range replyFields(deref(t)) {
		field := route[len(route)-1].Name()
		switch {
		case dropper == nil:
			p.report(drop, at, "%s holds the oneshot sender %s and has no Drop method, %s; add one that calls Close on it", name, field, waits)
		case types.NewMethodSet(t).Lookup(nil, "Drop") == nil:
			p.report(drop, at, "%s holds the oneshot sender %s and is sent by value, but its Drop has a pointer receiver, %s; give Drop a value receiver",
				name, field, waits)
		case len(via) == 0 && p.declared[dropper] != nil && !p.passesOn(dropper, route[0].Origin()):
			p.report(drop, dropper.Pos(), "%s holds the oneshot sender %s and this Drop leaves it out, %s; call Close on it", name, field, waits)
		default:
			continue
		}
		return
	}
}

// replyFields returns the fields that lead to each oneshot sender in a struct. What it
// only points to may be shared, and is left out.
func replyFields(t types.Type) (routes [][]*types.Var) {
	fields, ok := t.Underlying().(*types.Struct)
	if !ok {
		return nil
	}
	for field := range fields.Fields() {
		if typeName(elementOf(field.Type())) == channelPath+".OneshotSender" {
			routes = append(routes, []*types.Var{field})
		}
		for _, route := range replyFields(field.Type()) {
			routes = append(routes, slices.Insert(route, 0, field))
		}
	}
	return routes
}
