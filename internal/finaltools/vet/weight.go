package vet

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// A weight says how much it matters that a part of a future's value is left unread.
type weight int

const (
	harmless weight = iota // it is no failure, as when a context ends
	closure                // a channel has closed, which matters once the value or another error is read
	expected               // a timeout or an abort: the same, but beside another error a _ is no excuse
	serious
)

// receives has the futures that fail only when no value will come.
var receives = []string{channelPath + ".Recv", channelPath + ".OneshotReceiver", channelPath + ".BroadcastRecv", channelPath + ".Changed"}

// weight returns that of a part of r.
func (r *result) weight(of part) weight {
	switch {
	case r.future == nil && isError(of.typ):
		return expected
	case r.future == nil:
		return r.weighCall(r.call, of.path)
	case !under(of.path, r.prefix):
		return serious
	}
	return r.weigh(r.future, strings.TrimPrefix(of.path, r.prefix))
}

// weigh returns the weight of the part at path in f's value. If f may be one of several
// futures, the lightest counts.
func (r *result) weigh(f ast.Expr, path string) weight {
	w, known := r.weights[partOf{f, path}]
	if known {
		return w
	}
	w = serious
	r.weights[partOf{f, path}] = w // in f = future.OnDrop(f, ...), f depends on itself
	for _, maker := range r.makers(f) {
		switch {
		case path == ".Err" && slices.Contains(receives, typeName(r.info.TypeOf(maker))):
			w = min(w, closure)
		case path == ".Err" && r.makesNoError(r.info.TypeOf(maker)), r.isEverCalled(maker, "Sent"): // see bridge.Sending
			w = harmless
		case !r.isAborted(maker):
			w = min(w, r.weighCall(maker, path))
		case path == ".Err":
			w = min(w, expected)
		default:
			w = harmless
		}
	}
	r.weights[partOf{f, path}] = w
	return w
}

type partOf struct {
	future ast.Expr
	path   string
}

func (r *result) weighCall(maker ast.Expr, path string) weight {
	call, ok := maker.(*ast.CallExpr)
	if !ok {
		return serious
	}
	heaviest := func(path string, args ...ast.Expr) (w weight) {
		for _, arg := range args {
			if isFuture(elementOf(r.info.TypeOf(arg))) {
				w = max(w, r.weigh(arg, path))
			}
		}
		return w
	}
	inner, isInner := strings.CutPrefix(path, ".Value")
	switch strings.TrimPrefix(funcName(r.named(call.Fun)), finalPath) {
	case "/bridge.Done":
		return harmless
	case "/bridge.Receiver.Recv":
		if !isInner && r.isEverClosed(receiver(call)) {
			return closure
		} else if !isInner {
			return harmless
		}
	case ".JoinSet.Drain": // it aborts
		if path == "[].Err" {
			return expected
		}
	case "/lock.Semaphore.Acquire", "/lock.Semaphore.TryAcquire":
		if path != ".Err" && r.keepsPermits(call) {
			return harmless
		}
	case "/future.Async":
		return r.weighBody(call, path == "")
	case "/future.TryAsync":
		return r.weighBody(call, path == ".Err")
	case ".SpawnBlocking":
		return r.weighBody(call, path == ".Value")
	case ".Spawn":
		if isInner {
			return heaviest(inner, call.Args...)
		}
	case "/timer.Timeout":
		if isInner {
			return heaviest(inner, call.Args...)
		}
		return expected
	case "/timer.TryTimeout", "/timer.Within":
		if path == "" || path == ".Err" {
			return max(expected, heaviest(path, call.Args...))
		}
		return heaviest(path, call.Args...)
	case "/future.Borrow", "/future.OnDrop", "/future.Race", "/trace.Span":
		return heaviest(path, call.Args...)
	case "/future.Join":
		return heaviest(strings.TrimPrefix(path, "[]"), call.Args...)
	case "/future.TryJoin":
		return heaviest(strings.Replace(path, ".Value[]", ".Value", 1), call.Args...)
	case "/future.Select":
		if rest, isLeft := strings.CutPrefix(path, ".Left"); isLeft {
			return heaviest(rest, call.Args[0])
		}
		return heaviest(strings.TrimPrefix(path, ".Right"), call.Args[len(call.Args)-1])
	}
	return serious
}

// makesNoError reports whether t is a future of this package whose Poll handles no error.
// It gives a Result only to fit an interface, or passes on one that we know nothing of.
func (p *pass) makesNoError(t types.Type) bool {
	poll, _ := method(t, "Poll")
	return p.declared[poll] != nil && !slices.ContainsFunc(p.reach(poll), func(f *function) bool {
		for n := range ast.Preorder(f.body) {
			if e, ok := n.(ast.Expr); ok && p.info.TypeOf(e) != nil && isError(p.info.TypeOf(e)) {
				return true
			}
		}
		return false
	})
}

// isEverClosed reports whether the package closes the Go channel of a bridge.Receiver.
// Many, such as a ticker's, never are.
func (p *pass) isEverClosed(receiver ast.Expr) bool {
	closes := func(channel ast.Expr) bool {
		return slices.ContainsFunc(p.mentions[p.variable(channel)], func(e ast.Expr) bool { return p.isPassedTo(e, "close") })
	}
	return slices.ContainsFunc(p.sources(receiver), func(e ast.Expr) bool {
		made, ok := p.calls(e, bridgePath+".NewReceiver")
		return ok && slices.ContainsFunc(p.sources(made.Args[0]), closes)
	})
}

// weighBody returns the weight of the error that a body returns last.
func (r *result) weighBody(call *ast.CallExpr, isLastResult bool) (w weight) {
	body := r.function(call.Args[len(call.Args)-1])
	if body == nil || !isLastResult || len(r.mentions[body.sig.Results().At(body.sig.Results().Len()-1)]) > 1 {
		return serious
	}
	for _, ret := range body.returns() {
		if len(ret.Results) == 0 {
			continue
		}
		last := ret.Results[len(ret.Results)-1]
		if await, ok := r.calls(last, futurePath+".Await"); ok {
			w = max(w, r.weigh(await.Args[len(await.Args)-1], ""))
		} else if !r.info.Types[last].IsNil() {
			return serious
		}
	}
	return w
}

// isAborted reports whether e waits for a task, a set or a child process that the function
// has told to stop by now. Its await is then only a wait for the end.
func (r *result) isAborted(e ast.Expr) (aborted bool) {
	if call, ok := r.calls(e, finalPath+".JoinSet.Next", finalPath+".JoinSet.Reap", finalPath+"/process.Child.Wait"); ok {
		e = receiver(call)
	}
	v := r.variable(e)
	if v == nil {
		return false
	}
	r.enclosing(r.call).inspect(func(n ast.Node) {
		_, deferred := r.parents[n].(*ast.DeferStmt)
		if call, ok := n.(*ast.CallExpr); ok && !deferred && call.End() < r.call.Pos() && slices.Contains(stoppers, funcName(r.named(call.Fun))) {
			aborted = aborted || slices.ContainsFunc(r.sources(receiver(call)), func(e ast.Expr) bool { return r.variable(e) == v })
		}
	})
	return aborted
}

var stoppers = []string{
	finalPath + ".JoinHandle.Abort", finalPath + ".JoinSet.AbortAll", finalPath + "/process.Child.Kill", finalPath + "/process.Child.Signal",
}
