package compile

import (
	"go/token"
	"go/types"
	"slices"
	"strings"
)

const (
	finalPath   = "github.com/edo/edo/final"
	futurePath  = finalPath + "/future"
	machinePath = finalPath + "/machine"
)

// importName returns the name by which the twin knows a package, or would.
func (f *file) importName(path, name string) string {
	if f.importNames[path] == "" && path != f.pkg.PkgPath {
		f.importNames[path] = f.taken.claim(name, f.packageNames)
		f.typeNames[f.importNames[path]] = true
	}
	return f.importNames[path]
}

// prefix returns what goes before a name from the given package.
func (f *file) prefix(path, name string) string {
	if local := f.importName(path, name); local != "" && local != "." {
		return local + "."
	}
	return ""
}

// qualifier is prefix, and notes that the twin must import the package.
func (m *machine) qualifier(path, name string) string {
	prefix := m.prefix(path, name)
	if prefix != "" {
		m.imports[path] = name
	}
	return prefix
}

func (m *machine) fromFuture(name string) text {
	return text(m.qualifier(futurePath, "future") + name)
}

func (m *machine) fromMachine(name string) text {
	return text(m.qualifier(machinePath, "machine") + name)
}

// spell returns t as the twin writes it. It refuses the body if t cannot be
// written outside any function; what says whose type it is.
func (m *machine) spell(t types.Type, pos token.Pos, what string) string {
	return m.spellWith(nil, t, pos, what)
}

// spellWith is spell for a place where some local types are in scope.
func (m *machine) spellWith(local []types.Object, t types.Type, pos token.Pos, what string) string {
	if !m.canName(t, local) {
		t = types.Unalias(t)
	}
	for part := m.unnameable(t, local); part != nil; part = m.unnameable(t, local) {
		why, remedy := "a part of it is not exported, or is hidden", "hold the value in an interface or an exported type"
		if is[*types.TypeParam](part) {
			why, remedy = "the receiver has _ for a type parameter", "give that parameter a name"
		} else if named, ok := part.(interface{ Obj() *types.TypeName }); ok && isLocal(named.Obj()) && m.definition[named.Obj()] != nil {
			why, remedy = m.lift(named.Obj())
		}
		if why != "" {
			refuse(pos, "the type of "+what+", "+types.TypeString(t, (*types.Package).Name)+", cannot be named in a state machine: "+why, remedy)
		}
	}
	return types.TypeString(t, func(p *types.Package) string {
		m.dependencies[p.Path()] = p
		return strings.TrimSuffix(m.qualifier(p.Path(), p.Name()), ".")
	})
}

func (m *machine) canName(t types.Type, local []types.Object) bool {
	return m.unnameable(t, local) == nil
}

// unnameable returns the first part of t that the twin cannot write, or nil.
func (m *machine) unnameable(t types.Type, local []types.Object) types.Type {
	var parts []types.Type
	var members []types.Object
	switch t := t.(type) {
	case *types.Basic:
		if t.Kind() != types.UnsafePointer && m.pkg.Types.Scope().Lookup(t.Name()) != nil {
			return t
		}
	case *types.TypeParam:
		if t.Obj().Name() == "_" {
			return t
		}
	case interface {
		types.Type
		Obj() *types.TypeName
		TypeArgs() *types.TypeList
	}:
		if !m.canSee(t.Obj()) && !slices.Contains(local, types.Object(t.Obj())) {
			return t
		}
		parts = slices.Collect(t.TypeArgs().Types())
	case *types.Map:
		parts = []types.Type{t.Key(), t.Elem()}
	case interface{ Elem() types.Type }:
		parts = []types.Type{t.Elem()}
	case *types.Signature:
		parts = []types.Type{t.Params(), t.Results()}
	case *types.Tuple:
		parts = collect(t.Len(), func(i int) types.Type { return t.At(i).Type() })
	case *types.Union:
		parts = collect(t.Len(), func(i int) types.Type { return t.Term(i).Type() })
	case *types.Struct:
		members = collect(t.NumFields(), func(i int) types.Object { return t.Field(i) })
	case *types.Interface:
		members = collect(t.NumExplicitMethods(), func(i int) types.Object { return t.ExplicitMethod(i) })
		parts = slices.Collect(t.EmbeddedTypes())
	default:
		return t
	}
	for _, member := range members {
		if !member.Exported() && member.Pkg() != m.pkg.Types {
			return t
		}
		parts = append(parts, member.Type())
	}
	for _, part := range parts {
		if found := m.unnameable(part, local); found != nil {
			return found
		}
	}
	return nil
}

// typeParametersOf returns those of a function, or of a method's receiver.
func typeParametersOf(function types.Object) []*types.TypeParam {
	signature := function.(*types.Func).Signature()
	return append(slices.Collect(signature.RecvTypeParams().TypeParams()), slices.Collect(signature.TypeParams().TypeParams())...)
}

func collect[T any](n int, item func(int) T) []T {
	items := make([]T, n)
	for i := range items {
		items[i] = item(i)
	}
	return items
}

// canSee reports whether the twin could refer to obj from outside any function.
func (m *machine) canSee(obj types.Object) bool {
	switch {
	case obj.Pkg() == nil:
		return m.pkg.Types.Scope().Lookup(obj.Name()) == nil
	case isLocal(obj):
		return m.isLifted(obj)
	case obj.Pkg() == m.pkg.Types:
		return true
	}
	path := "/" + obj.Pkg().Path() + "/"
	if i := strings.LastIndex(path, "/internal/"); i >= 0 {
		if i == 0 || !strings.HasPrefix("/"+strings.TrimSuffix(m.pkg.PkgPath, "_test")+"/", path[:i+1]) {
			return false
		}
	}
	return obj.Exported()
}

// isLocal reports whether obj is a constant, type or variable of some function.
func isLocal(obj types.Object) bool {
	if v, ok := obj.(*types.Var); ok && v.IsField() || is[*types.Func](obj) || is[*types.PkgName](obj) {
		return false
	}
	return obj.Pkg() != nil && obj.Pkg().Scope().Lookup(obj.Name()) != obj
}

// underlyingTypes returns t's underlying type or, of a type parameter, those that
// its constraint lists.
func underlyingTypes(t types.Type) (all []types.Type) {
	if t == nil {
		return nil
	}
	switch u := t.Underlying().(type) {
	case *types.Interface:
		for embedded := range u.EmbeddedTypes() {
			all = append(all, underlyingTypes(embedded)...)
		}
	case *types.Union:
		for term := range u.Terms() {
			all = append(all, underlyingTypes(term.Type())...)
		}
	default:
		all = append(all, u)
	}
	return all
}

// zero returns the zero value of t. It spells the type only if it must.
func zero(t types.Type, spell func() string) string {
	if is[*types.TypeParam](types.Unalias(t)) {
		return "*new(" + spell() + ")"
	}
	switch t.Underlying().(type) {
	case *types.Struct, *types.Array:
		return spell() + "{}"
	}
	switch {
	case isBasic(t, types.IsNumeric):
		return "0"
	case isBasic(t, types.IsString):
		return `""`
	case isBasic(t, types.IsBoolean):
		return "false"
	}
	return "nil"
}

// isBulky reports whether t holds an array that would cost more to copy than to share.
func isBulky(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Array:
		return t.Len() > 16 || isBulky(t.Elem())
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool { return isBulky(f.Type()) })
	}
	return false
}

func isBasic(t types.Type, kind types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&kind != 0
}

func isPointer(t types.Type) bool { return is[*types.Pointer](t.Underlying()) }

// pointee returns what t points to, or else t.
func pointee(t types.Type) types.Type {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}

func hasPointerReceiver(method *types.Selection) bool {
	receiver := method.Obj().(*types.Func).Signature().Recv()
	return receiver != nil && isPointer(receiver.Type())
}

// declaredInFuture reports whether obj is package future's, with one of these names.
func declaredInFuture(obj types.Object, names ...string) bool {
	return obj != nil && obj.Pkg() != nil && obj.Pkg().Path() == futurePath && slices.Contains(names, obj.Name())
}

func isScope(t types.Type) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && declaredInFuture(named.Obj(), "Scope")
}

func isCo(t types.Type) bool {
	pointer, ok := types.Unalias(t).(*types.Pointer)
	if !ok {
		return false
	}
	named, ok := types.Unalias(pointer.Elem()).(*types.Named)
	return ok && declaredInFuture(named.Obj(), "Co")
}
