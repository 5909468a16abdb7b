package compile

import (
	"go/ast"
	"go/types"
	"slices"
)

// A machine is declared outside any function, and cannot name a function's own types. So the
// twin moves those that it needs to package level. Each keeps its name, which %T prints:
//
//	func f() {                      func f() {
//	    type pair struct{...}           type _ struct{}
//	    ...                             ...
//	}                               }
//	                                type pair struct{...}

// lift moves a local type, and those that it is made of, or says why it cannot be moved.
// What has been lowered so far is then out of date.
func (f *file) lift(obj *types.TypeName) (why, remedy string) {
	const outside = "declare it at package level"
	spec := f.parent[f.definition[obj]].(*ast.TypeSpec)
	if slices.Contains(f.lifted, spec) {
		return "", ""
	}
	if function, ok := f.topLevel(spec).(*ast.FuncDecl); ok && typeParametersOf(f.info.Defs[function.Name]) != nil {
		return "it is local to a generic function", outside
	}
	if !f.isFreeInPackage(obj, f.topLevel(spec)) {
		return "it is local, and something else has its name", "rename it"
	}
	for n := range ast.Preorder(spec) {
		id, _ := n.(*ast.Ident)
		switch part := f.info.Uses[id]; {
		case part == nil || !isLocal(part) || spanOf(spec).holds(part.Pos()):
		case !is[*types.TypeName](part):
			return "it is local, and uses the local " + part.Name(), outside
		default:
			if why, _ := f.lift(part.(*types.TypeName)); why != "" {
				return "it is local, and uses the local " + part.Name(), outside
			}
		}
	}
	f.lifted, f.packageNames[obj.Name()], f.outdated = append(f.lifted, spec), true, true
	return "", ""
}

// isFreeInPackage reports whether obj's name would mean obj at package level, and to all of
// the declaration that it is in.
func (f *file) isFreeInPackage(obj types.Object, declaration ast.Node) bool {
	for file := range f.pkg.Types.Scope().Children() {
		if _, other := file.LookupParent(obj.Name(), 0); other != nil {
			return false
		}
	}
	for other := range f.definition {
		if other != obj && other.Name() == obj.Name() && isLocal(other) && spanOf(declaration).holds(other.Pos()) {
			return false
		}
	}
	return !f.packageNames[obj.Name()]
}

func (f *file) isLifted(obj types.Object) bool {
	return slices.ContainsFunc(f.lifted, func(spec *ast.TypeSpec) bool { return f.info.Defs[spec.Name] == obj })
}

// vacated returns what is left of n, if that is the declaration of a lifted type.
func (f *file) vacated(n ast.Node) (code, bool) {
	spec, ok := n.(*ast.TypeSpec)
	if !ok || !slices.Contains(f.lifted, spec) {
		return nil, false
	}
	return fill("$_ struct{} /* $ is at package level */", at(spec.Pos()), text(spec.Name.Name)), true
}
