package vet

import (
	"go/types"
	"strings"
)

const (
	finalPath   = "github.com/edo/edo/final"
	futurePath  = finalPath + "/future"
	timerPath   = finalPath + "/timer"
	channelPath = finalPath + "/channel"
	lockPath    = finalPath + "/lock"
	bridgePath  = finalPath + "/bridge"
)

func inFinal(pkg *types.Package) bool {
	return pkg != nil && strings.HasPrefix(pkg.Path()+"/", finalPath+"/")
}

// typeName returns "net/http.Client" for that type or a pointer to it, and "" for
// a type without a name.
func typeName(t types.Type) string {
	if named, ok := deref(t).(*types.Named); ok && named.Obj().Pkg() != nil {
		return named.Obj().Pkg().Path() + "." + named.Obj().Name()
	}
	return ""
}

func deref(t types.Type) types.Type {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	return types.Unalias(t)
}

// funcName returns "time.Sleep" or "net/http.Client.Do", and "" for nil.
func funcName(fn *types.Func) string {
	switch {
	case fn == nil || fn.Pkg() == nil:
		return ""
	case fn.Signature().Recv() != nil:
		return typeName(fn.Signature().Recv().Type()) + "." + fn.Name()
	}
	return fn.Pkg().Path() + "." + fn.Name()
}

func isCo(t types.Type) bool      { return typeName(t) == futurePath+".Co" }
func isContext(t types.Type) bool { return typeName(t) == futurePath+".Context" }
func isHandle(t types.Type) bool  { return typeName(t) == finalPath+".JoinHandle" }
func isBranch(t types.Type) bool  { return typeName(t) == futurePath+".Branch" }
func isResult(t types.Type) bool  { return typeName(t) == futurePath+".Result" }
func isError(t types.Type) bool   { return types.Identical(t, types.Universe.Lookup("error").Type()) }

// bodyMakers has the functions whose argument is an async body.
var bodyMakers = []string{futurePath + ".Async", futurePath + ".TryAsync", futurePath + ".Do"}

func isAwait(fn *types.Func) bool {
	return funcName(fn) == futurePath+".Await" || funcName(fn) == futurePath+".Try"
}

// takes reports whether sig has a parameter whose type the function `is` accepts.
func takes(sig *types.Signature, is func(types.Type) bool) bool {
	for param := range sig.Params().Variables() {
		if is(param.Type()) {
			return true
		}
	}
	return false
}

// method returns the method of a variable of type t, and the embedded fields that
// it is promoted through.
func method(t types.Type, name string) (fn *types.Func, via []int) {
	if t == nil {
		return nil, nil
	}
	obj, path, _ := types.LookupFieldOrMethod(t, true, nil, name)
	if fn, ok := obj.(*types.Func); ok {
		return fn.Origin(), path[:len(path)-1]
	}
	return nil, nil
}

// valueOf returns the type that a future gives, or nil if t is no future.
func valueOf(t types.Type) types.Type {
	if !isFuture(t) {
		return nil
	}
	poll, _, _ := types.LookupFieldOrMethod(t, true, nil, "Poll")
	return typeArgument(poll.Type().(*types.Signature).Results().At(0).Type(), 0)
}

func typeArgument(t types.Type, i int) types.Type { return deref(t).(*types.Named).TypeArgs().At(i) }

func isFuture(t types.Type) bool {
	poll, _ := method(t, "Poll")
	if poll == nil {
		return false
	}
	sig := poll.Signature()
	return takes(sig, isContext) && sig.Results().Len() == 1 && typeName(sig.Results().At(0).Type()) == futurePath+".Poll"
}

func isSlice(t types.Type) bool {
	_, ok := t.Underlying().(*types.Slice)
	return ok
}

// elementOf returns the type of a slice's elements, and any other t as it is.
func elementOf(t types.Type) types.Type {
	if slice, ok := t.Underlying().(*types.Slice); ok {
		return slice.Elem()
	}
	return t
}

func isChannel(t types.Type) bool {
	_, ok := t.Underlying().(*types.Chan)
	return ok
}
