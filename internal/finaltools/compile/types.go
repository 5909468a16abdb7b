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

// qualifier returns what goes before a name from the given package, and notes that
// the twin must import it.
func (m *machine) qualifier(path, name string) string {
	local := m.importName(path, name)
	if local == "" || local == "." {
		return ""
	}
	m.imports[path] = name
	return local + "."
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
	if !m.canName(t, local) {
		refuse(pos, "the type of "+what+", "+types.TypeString(t, (*types.Package).Name)+", cannot be named in a state machine",
			"declare the type at package level, or hold the value in an interface or an exported type")
	}
	return types.TypeString(t, func(p *types.Package) string {
		m.dependencies[p.Path()] = p
		return strings.TrimSuffix(m.qualifier(p.Path(), p.Name()), ".")
	})
}

func (m *machine) canName(t types.Type, local []types.Object) bool {
	all := func(ts ...types.Type) bool {
		return !slices.ContainsFunc(ts, func(t types.Type) bool { return !m.canName(t, local) })
	}
	members := func(objects ...types.Object) bool {
		return !slices.ContainsFunc(objects, func(o types.Object) bool {
			return !o.Exported() && o.Pkg() != m.pkg.Types || !all(o.Type())
		})
	}
	switch t := t.(type) {
	case *types.Basic:
		return t.Kind() == types.UnsafePointer || m.pkg.Types.Scope().Lookup(t.Name()) == nil
	case *types.TypeParam:
		return t.Obj().Name() != "_"
	case interface {
		Obj() *types.TypeName
		TypeArgs() *types.TypeList
	}:
		return (m.canSee(t.Obj()) || slices.Contains(local, types.Object(t.Obj()))) && all(slices.Collect(t.TypeArgs().Types())...)
	case *types.Map:
		return all(t.Key(), t.Elem())
	case interface{ Elem() types.Type }:
		return all(t.Elem())
	case *types.Signature:
		return all(t.Params(), t.Results())
	case *types.Tuple:
		return all(collect(t.Len(), func(i int) types.Type { return t.At(i).Type() })...)
	case *types.Union:
		return all(collect(t.Len(), func(i int) types.Type { return t.Term(i).Type() })...)
	case *types.Struct:
		return members(collect(t.NumFields(), func(i int) types.Object { return t.Field(i) })...)
	case *types.Interface:
		return members(collect(t.NumExplicitMethods(), func(i int) types.Object { return t.ExplicitMethod(i) })...) &&
			all(slices.Collect(t.EmbeddedTypes())...)
	}
	return false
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
		return false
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
