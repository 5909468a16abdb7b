package compile

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// A leaf that is made only to be awaited can live inside the machine:
//
//	m.sleep = *timer.Sleep(d)
//
// Once the constructor is inlined, that allocates nothing. It is safe if the
// constructor keeps no pointer to what it returns, and the leaf gives away no pointer
// to itself that is still used after the leaf is ready or dropped.

// leaves are the constructors in final/ that promise both: see machine.Version1.
var leaves = strings.Fields(`
	future.Yield cancel.Token.Done
	timer.Sleep timer.SleepUntil timer.Timeout timer.TryTimeout
	channel.Sender.Send channel.Sender.Reserve channel.Receiver.Recv
	channel.Sender.ReceiverGone channel.OneshotSender.ReceiverGone channel.Broadcast.SubscribersGone
	channel.Watcher.Changed channel.Subscription.Recv
	lock.Mutex.Lock lock.RWMutex.Lock lock.RWMutex.RLock lock.Semaphore.Acquire lock.Notify.Notified
	pipe.Reader.Read pipe.Writer.Write
	socket.Conn.Read socket.Conn.Write socket.Listener.Accept
	socket.PacketConn.ReadFrom socket.PacketConn.WriteTo`)

// wrappers are those whose last argument is a future, which they forget when they are ready.
var wrappers = []string{"timer.Timeout", "timer.TryTimeout"}

func (m *machine) fitsInPlace(future ast.Expr) bool {
	pointer, ok := types.Unalias(m.info.TypeOf(future)).(*types.Pointer)
	if !ok || !m.canName(pointer, nil) {
		return false
	}
	if _, method := m.methodCalledBy(future); method != nil && m.exposed && (len(method.Index()) > 1 || !m.canName(method.Recv(), nil)) {
		return false // the twin could not state which method that is
	}
	return slices.Contains(leaves, m.nameInFinal(future)) ||
		m.isNew(future) && m.keepsToItself(pointer, "Poll") && m.keepsToItself(pointer, "Drop")
}

// methodCalledBy returns the method that e calls and its receiver, if it calls one.
func (f *file) methodCalledBy(e ast.Expr) (receiver ast.Expr, method *types.Selection) {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok {
		if selector, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok && f.info.Selections[selector] != nil && !f.info.Types[selector.X].IsType() {
			return selector.X, f.info.Selections[selector]
		}
	}
	return nil, nil
}

// assumeLeaf states what fitsInPlace took from other files.
func (m *machine) assumeLeaf(future ast.Expr) {
	spell := func(t types.Type) text { return text(m.spell(t, future.Pos(), "the awaited future")) }
	if receiver, method := m.methodCalledBy(future); method != nil && m.exposed {
		id, _ := receiver.(*ast.Ident)
		value, t := m.copy(receiver), method.Recv()
		if hasPointerReceiver(method) && !isPointer(t) {
			value, t = fill("&$", value), types.NewPointer(t)
		}
		if obj := m.info.Uses[id]; obj == nil || m.hasInferredType(obj) || m.mayChange(pointee(t)) {
			m.check(value, recipient{fill("new($)", spell(t)), true})
		}
	}
	if slices.Contains(leaves, m.nameInFinal(future)) {
		return
	}
	leaf := pointee(m.info.TypeOf(future))
	for _, name := range []string{"Poll", "Drop"} {
		method, _, _ := types.LookupFieldOrMethod(leaf, true, m.pkg.Types, name)
		if method == nil { // with a Drop, the selector would be ambiguous
			lacks := text(names{}.claim("lacks", m.taken, m.packageNames))
			m.assume("{\ntype $ struct{ Drop int }\n_ = func(x struct{ *$; $ }) { _ = x.Drop }\n}", lacks, spell(leaf), lacks)
			continue
		}
		for _, use := range m.usageOf(method.(*types.Func).Origin().Signature().Recv()).mentions {
			part := m.parent[use].(*ast.SelectorExpr)
			if claim := m.claimAbout(part, "."+part.Sel.Name, true); claim != "" && m.exposed {
				m.assume("_ = func(leaf func() $) { _ = $ }", spell(leaf), text(strings.Replace(claim, "@", "leaf()", 1)))
			}
		}
	}
}

// wrappedLeaf returns the leaf that future wraps, if that can be in place too.
func (m *machine) wrappedLeaf(future ast.Expr) ast.Expr {
	if !slices.Contains(wrappers, m.nameInFinal(future)) {
		return nil
	}
	arguments := ast.Unparen(future).(*ast.CallExpr).Args
	if inner := arguments[len(arguments)-1]; m.fitsInPlace(inner) {
		return inner
	}
	return nil
}

// nameInFinal returns the name, as leaves has it, of the function in final/ that e calls.
func (m *machine) nameInFinal(e ast.Expr) string {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok {
		return ""
	}
	function, ok := m.callee(call).(*types.Func)
	if !ok || function.Pkg() == nil || !strings.HasPrefix(function.Pkg().Path(), finalPath+"/") {
		return ""
	}
	name := strings.TrimPrefix(function.Pkg().Path(), finalPath+"/")
	if receiver := function.Signature().Recv(); receiver != nil {
		pointer, ok := receiver.Type().(*types.Pointer)
		if !ok {
			return ""
		}
		name += "." + types.Unalias(pointer.Elem()).(*types.Named).Obj().Name()
	}
	return name + "." + function.Name()
}

// isNew reports whether e is &T{...}, or calls a function that ends by returning one.
func (m *machine) isNew(e ast.Expr) bool {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok {
		return isNewLiteral(e)
	}
	function := m.declarationOf(m.callee(call))
	return function != nil && returnsNewLiteral(function)
}

func isNewLiteral(e ast.Expr) bool {
	unary, ok := ast.Unparen(e).(*ast.UnaryExpr)
	return ok && unary.Op == token.AND && is[*ast.CompositeLit](unary.X)
}

// returnsNewLiteral reports whether every return gives &T{...}, in a result that
// has no name by which a closure could reach it.
func returnsNewLiteral(function *ast.FuncDecl) bool {
	for n := range ast.Preorder(function.Body) {
		if s, ok := n.(*ast.ReturnStmt); ok && (len(s.Results) != 1 || !isNewLiteral(s.Results[0])) {
			return false
		}
	}
	return function.Type.Results.List[0].Names == nil
}

// declarationOf returns the source of a function, if that is in this file. A proof
// must not depend on another file, which could change without making the twin stale.
func (f *file) declarationOf(obj types.Object) *ast.FuncDecl {
	function, ok := obj.(*types.Func)
	if !ok {
		return nil
	}
	if declaration, ok := f.parent[f.definition[function.Origin()]].(*ast.FuncDecl); ok && declaration.Body != nil {
		return declaration
	}
	return nil
}

// keepsToItself reports whether a method, if there is one, does nothing with its receiver
// but read and write its fields.
func (m *machine) keepsToItself(receiverType types.Type, name string) bool {
	obj, path, _ := types.LookupFieldOrMethod(receiverType, false, m.pkg.Types, name)
	if obj == nil { // and no other file may be able to give it one by way of a field
		fields, ok := pointee(receiverType).Underlying().(*types.Struct)
		return ok && !slices.ContainsFunc(slices.Collect(fields.Fields()), func(f *types.Var) bool { return f.Embedded() || m.isForeign(f) })
	}
	method := m.declarationOf(obj)
	if method == nil || len(path) > 1 {
		return false
	}
	for _, use := range m.usageOf(obj.(*types.Func).Origin().Signature().Recv()).mentions {
		selector, ok := m.parent[use].(*ast.SelectorExpr)
		if !ok || m.function(use) != method || m.info.Selections[selector].Kind() != types.FieldVal {
			return false
		}
		for part := ast.Node(selector); is[ast.Expr](part); part = m.parent[part] {
			if m.addressTakenBy(m.parent[part]) == part {
				return false
			}
		}
	}
	return true
}
