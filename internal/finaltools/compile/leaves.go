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
	future.Yield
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
	return slices.Contains(leaves, m.nameInFinal(future)) ||
		m.isNew(future) && m.keepsToItself(pointer, "Poll") && m.keepsToItself(pointer, "Drop")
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
	if obj == nil {
		return true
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
