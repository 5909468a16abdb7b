package vet

import (
	"go/ast"
	"go/types"
	"slices"
	"strconv"
	"strings"
)

// A result is a value that an await, or some other call, has given. Its type says which
// parts somebody must take care of, and the code around it says which ones somebody does.
//
// A path names a part of the value, as ".Value.Err" or "[].Left" do. The two results of
// Try, and of the like, are ".Value" and ".Err". Those of another call are ".0", ".1" and so on.
type result struct {
	*pass
	call   *ast.CallExpr
	name   string   // of the future or the call, for a message
	future ast.Expr // nil if the value is not known to come from one
	prefix string   // the path of the future's own value
	parts  []part

	read    []string // or handed on, with all that is under them
	ignored []string // assigned to _, with nothing kept beside them
	skipped []string // assigned to _, beside a result that is kept
	seen    map[ast.Expr]bool
	weights map[partOf]weight
}

// A part is an error, or a guard or the like.
type part struct {
	path  string
	typ   types.Type
	chain string // the path of the outermost of the Results that are directly around it
	depth int    // how many Results are around it
}

// checkResults runs the checks unchecked and unreleased.
func (p *pass) checkResults() {
	for _, f := range p.functions {
		f.inspect(func(n ast.Node) {
			if call, ok := n.(*ast.CallExpr); ok {
				if r := p.resultOf(call); r != nil {
					r.checkErrors()
					r.checkHolds()
				}
			}
		})
	}
}

// unpackers has the calls that give a Result as a value and an error.
var unpackers = []string{futurePath + ".Try", futurePath + ".Result.Get", finalPath + ".BlockOn", bridgePath + ".Wait"}

// resultOf returns nil if a call gives nothing that needs care.
func (p *pass) resultOf(call *ast.CallExpr) *result {
	r := &result{pass: p, call: call, name: spelling(call), seen: map[ast.Expr]bool{}, weights: map[partOf]weight{}}
	fn, t := p.named(call.Fun), p.info.TypeOf(call)
	switch name := funcName(fn); {
	case name == futurePath+".Await", name == futurePath+".Try", name == bridgePath+".Wait":
		r.awaits(call.Args[len(call.Args)-1], "")
	case name == finalPath+".BlockOn":
		r.parts = []part{{path: ".Err", typ: t.(*types.Tuple).At(1).Type(), depth: 1}}
		r.awaits(call.Args[len(call.Args)-1], ".Value")
	case name == futurePath+".Case":
		r.awaits(call.Args[0], ".Value")
	case name == futurePath+".Map":
		return r.givenTo(call)
	case name == futurePath+".Result.Get" || p.info.Types[call.Fun].IsType() || p.info.Types[call.Fun].IsBuiltin():
	case inFinal(packageOf(fn)) || !givesTypeParameter(fn): // or the value was there before
		if tuple, ok := t.(*types.Tuple); ok {
			for i := range tuple.Len() {
				path := "." + strconv.Itoa(i)
				r.addParts(part{path: path, typ: tuple.At(i).Type(), chain: path})
			}
		} else {
			r.addParts(part{typ: t})
		}
		r.parts = slices.DeleteFunc(r.parts, func(in part) bool { return isError(in.typ) && in.depth == 0 })
	}
	if len(r.parts) == 0 {
		return nil
	}
	r.follow(call, "")
	return r
}

func givesTypeParameter(fn *types.Func) bool {
	if fn == nil || fn.Signature().Results().Len() == 0 {
		return false
	}
	_, ok := fn.Signature().Results().At(0).Type().(*types.TypeParam)
	return ok
}

// awaits says that f's value is the part at prefix.
func (r *result) awaits(f ast.Expr, prefix string) {
	r.future, r.prefix, r.name = ast.Unparen(f), prefix, types.ExprString(f)
	if call, ok := r.future.(*ast.CallExpr); ok {
		r.name = spelling(call)
	}
	if t := valueOf(r.info.TypeOf(f)); t != nil {
		r.addParts(part{path: prefix, typ: t, depth: len(r.parts)})
	}
}

// givenTo follows the parameter of the function literal in a call of Map.
func (r *result) givenTo(call *ast.CallExpr) *result {
	literal, ok := call.Args[len(call.Args)-1].(*ast.FuncLit)
	if !ok {
		return nil
	}
	r.awaits(call.Args[0], "")
	param := literal.Type.Params.List[0]
	if len(param.Names) == 0 {
		r.ignored = []string{""}
	} else {
		r.assign(param.Names[0], "", &r.ignored)
	}
	return r
}

func (r *result) addParts(in part) {
	apart := func(step string, t types.Type) { r.addParts(part{in.path + step, t, in.path + step, in.depth}) }
	switch t := types.Unalias(in.typ).(type) {
	case *types.Slice:
		apart("[]", t.Elem())
	case *types.Named:
		switch name := typeName(t); {
		case isError(t) || holds[name][0] != "":
			r.parts = append(r.parts, in)
		case isResult(t):
			r.addParts(part{in.path + ".Err", t.Underlying().(*types.Struct).Field(1).Type(), in.chain, in.depth + 1})
			r.addParts(part{in.path + ".Value", typeArgument(t, 0), in.chain, in.depth + 1})
		case name == futurePath+".Either":
			apart(".Left", typeArgument(t, 0))
			apart(".Right", typeArgument(t, 1))
		}
	}
}

// follow notes what becomes of e, which is the part at path.
func (r *result) follow(e ast.Expr, path string) {
	if r.seen[e] || r.isSet(e) {
		return
	}
	r.seen[e] = true
	switch parent := r.parents[e].(type) {
	case *ast.ExprStmt, *ast.GoStmt, *ast.DeferStmt:
	case *ast.AssignStmt, *ast.ValueSpec:
		r.followAssignments(e, path)
	case *ast.RangeStmt:
		if parent.Value != nil {
			r.assign(parent.Value, path+"[]", &r.ignored)
		}
	default:
		if next, step := r.passedOnAs(e); next != nil {
			r.follow(next, path+step)
		} else if call := r.argumentOf(e); call != nil && r.isMust(call) && r.unpacks(e) {
			r.read = append(r.read, path+".Err")
			r.follow(call, path+".Value")
		} else if !r.isPassedTo(e, "len") && !r.isOnlyChosen(e) {
			r.read = append(r.read, path)
		}
	}
}

// passedOnAs returns the expression around e that is the same value or a part of it.
func (r *result) passedOnAs(e ast.Expr) (_ ast.Expr, step string) {
	t := r.info.TypeOf(e)
	if call := r.methodCall(e, "Get", "If"); call != nil && (isResult(t) || isBranch(t)) {
		return call, ""
	}
	switch parent := r.parents[e].(type) {
	case *ast.SelectorExpr:
		if r.variable(parent) != nil {
			return parent, "." + parent.Sel.Name
		}
	case *ast.IndexExpr:
		if isSlice(t) {
			return parent, "[]"
		}
	}
	return nil, ""
}

func (r *result) unpacks(e ast.Expr) bool {
	_, ok := r.calls(e, unpackers...)
	return ok
}

// isMust reports whether a call is of a func[T any](T, error) T, which checks the error.
func (r *result) isMust(call *ast.CallExpr) bool {
	fn := r.named(call.Fun)
	return givesTypeParameter(fn) && fn.Signature().Results().Len() == 1 && fn.Signature().Params().Len() == 2 &&
		fn.Signature().Params().At(0).Type() == fn.Signature().Results().At(0).Type()
}

// isOnlyChosen reports whether e is a branch, in a place that does not read its Value.
func (r *result) isOnlyChosen(e ast.Expr) bool {
	if !isBranch(r.info.TypeOf(e)) {
		return false
	}
	switch r.parents[e].(type) {
	case *ast.CaseClause, *ast.BinaryExpr:
		return true
	}
	for n := range ast.Preorder(r.enclosing(e).body) { // an assertion gets a branch back from the winner
		if assertion, ok := n.(*ast.TypeAssertExpr); ok && typeName(r.info.TypeOf(assertion.X)) == futurePath+".AnyBranch" {
			return false
		}
	}
	return r.isPassedTo(e, futurePath+".Choose", futurePath+".All")
}

func (r *result) followAssignments(e ast.Expr, path string) {
	all := slices.DeleteFunc(assignments(r.parents[e]), func(a assignment) bool { return a.from != e })
	blanks := &r.ignored
	if slices.ContainsFunc(all, func(a assignment) bool { return !isBlank(a.to) }) {
		blanks = &r.skipped
	}
	for i, a := range all {
		switch {
		case len(all) == 1:
			r.assign(a.to, path, blanks)
		case r.unpacks(e):
			r.assign(a.to, path+[]string{".Value", ".Err"}[i], blanks)
		default:
			r.assign(a.to, path+"."+strconv.Itoa(i), blanks)
		}
	}
}

// assign follows the part at path into a variable. If that is _, it joins blanks.
func (r *result) assign(to ast.Expr, path string, blanks *[]string) {
	switch v := r.variable(to); {
	case isBlank(to):
		*blanks = append(*blanks, path)
	case v != nil && (v.Kind() == types.LocalVar || v.Kind() == types.ParamVar):
		for _, read := range r.readsOf(to) {
			r.follow(read, path)
		}
	default:
		r.read = append(r.read, path)
	}
}

// under reports whether path is outer, or a part of it.
func under(path, outer string) bool { return strings.HasPrefix(path, outer) }

// covers reports whether one of paths is path, or is around it.
func covers(paths []string, path string) bool {
	return slices.ContainsFunc(paths, func(outer string) bool { return under(path, outer) })
}
