package main

import (
	"errors"
	"fmt"
	"go/constant"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// A description is the API of a whole module, written as one Go file without bodies.
// It is source, so any later toolchain reads it. It is one package, because apidiff
// knows a type from another package only by its name: it would miss a Future[int]
// that became a Future[string], and object to a type that moved behind an alias.
//
// final/future.Context is called Final_future_Context. A type that a program can
// reach but cannot name gets an unexported name, which apidiff allows to change.
type description struct {
	public  map[*types.Package]bool
	byPath  map[string]*types.Package
	imports map[string]bool
	objects []types.Object // grows as the declarations mention more types
}

// isPublic reports whether code outside the repository may import a package.
// A reader's code imports two of the kit's.
func isPublic(p *packages.Package) bool {
	return p.Name != "main" && !strings.Contains(p.PkgPath+"/", "/internal/") ||
		p.PkgPath == module+"/internal/kit/sync" || p.PkgPath == module+"/internal/kit/atomic"
}

func (p product) api() (string, error) {
	all, err := load(p.root, packages.NeedName, "./...")
	if err != nil {
		return "", err
	}
	var paths []string
	for _, pkg := range all {
		if isPublic(pkg) {
			paths = append(paths, pkg.PkgPath)
		}
	}
	public, err := load(p.root, packages.NeedName|packages.NeedTypes, paths...)
	if err != nil {
		return "", err
	}
	return describe(public), nil
}

func load(dir string, mode packages.LoadMode, patterns ...string) ([]*packages.Package, error) {
	loaded, err := packages.Load(&packages.Config{Dir: dir, Mode: mode}, patterns...)
	for _, pkg := range loaded {
		for _, problem := range pkg.Errors {
			err = errors.Join(err, problem)
		}
	}
	slices.SortFunc(loaded, func(a, b *packages.Package) int { return strings.Compare(a.PkgPath, b.PkgPath) })
	return loaded, err
}

func describe(public []*packages.Package) string {
	d := description{public: map[*types.Package]bool{}, byPath: map[string]*types.Package{}, imports: map[string]bool{}}
	var nameable []*types.TypeName
	for _, pkg := range public {
		d.public[pkg.Types] = true
		for _, name := range pkg.Types.Scope().Names() {
			if obj := pkg.Types.Scope().Lookup(name); obj.Exported() {
				d.objects = append(d.objects, obj)
				if t, ok := obj.(*types.TypeName); ok {
					nameable = append(nameable, t)
				}
			}
		}
	}
	var lines []string
	for i := 0; i < len(d.objects); i++ { //nolint:intrange // declare adds to d.objects
		lines = append(lines, d.declare(d.objects[i])...)
	}
	lines = append(lines, d.sealedFacts(nameable)...)

	head := []string{"package api"}
	for _, path := range slices.Sorted(maps.Keys(d.imports)) {
		head = append(head, fmt.Sprintf("import %s %q", identifier(path), path))
	}
	return strings.Join(append(head, lines...), "\n") + "\n"
}

func (d *description) declare(obj types.Object) []string {
	name := d.name(obj)
	switch obj := obj.(type) {
	case *types.Const:
		value := obj.Val().ExactString()
		if obj.Val().Kind() == constant.Float {
			value = "1.0 * " + value // it may be a fraction of two integers
		}
		if basic, ok := obj.Type().(*types.Basic); !ok || basic.Info()&types.IsUntyped == 0 {
			name += " " + d.spell(obj.Type())
		}
		return []string{"const " + name + " = " + value}
	case *types.Var:
		return []string{"var " + name + " " + d.spell(obj.Type())}
	case *types.Func:
		return []string{"func " + d.function(name, obj.Type())}
	}
	if alias, ok := obj.Type().(*types.Alias); ok {
		params, _ := d.typeParams(alias.TypeParams())
		return []string{"type " + name + params + " = " + d.spell(alias.Rhs())}
	}

	params, args := d.typeParams(obj.Type().(*types.Named).TypeParams())
	t := instance(obj.Type())
	lines := []string{"type " + name + params + " " + d.shape(t)}
	if !types.IsInterface(t) {
		onValue := types.NewMethodSet(t)
		for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
			if m := method.Obj(); m.Exported() {
				receiver := name + args
				if onValue.Lookup(nil, m.Name()) == nil {
					receiver = "*" + receiver
				}
				lines = append(lines, "func ("+receiver+") "+d.function(m.Name(), m.Type()))
			}
		}
	}
	return lines
}

// shape spells as much of t's underlying type as another package can see.
func (d *description) shape(t types.Type) string {
	var members []string
	switch u := t.Underlying().(type) {
	case *types.Struct:
		for _, name := range fieldNames(u, map[*types.Struct]bool{}) {
			found, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
			if field, ok := found.(*types.Var); ok {
				members = append(members, name+" "+d.spell(field.Type()))
			}
		}
		if !types.Comparable(t) {
			members = append(members, "notComparable func()")
		}
		return "struct{" + strings.Join(members, "; ") + "}"
	case *types.Interface:
		if !u.IsMethodSet() {
			break
		}
		for m := range u.Methods() {
			if m.Exported() {
				members = append(members, d.function(m.Name(), m.Type()))
			}
		}
		if isSealed(u) {
			members = append(members, "sealed()")
		}
		return "interface{" + strings.Join(members, "; ") + "}"
	}
	return d.spell(t.Underlying())
}

// fieldNames returns the exported fields of s and of the structs that it embeds.
func fieldNames(s *types.Struct, seen map[*types.Struct]bool) (names []string) {
	seen[s] = true
	for field := range s.Fields() {
		if field.Exported() {
			names = append(names, field.Name())
		}
		t := field.Type().Underlying()
		if pointer, ok := t.(*types.Pointer); ok {
			t = pointer.Elem().Underlying()
		}
		if inner, ok := t.(*types.Struct); ok && field.Embedded() && !seen[inner] {
			names = append(names, fieldNames(inner, seen)...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// sealedFacts says which types satisfy an interface that has unexported methods,
// as *final.Runtime does future.Scope. Their exported methods cannot show that.
func (d *description) sealedFacts(nameable []*types.TypeName) (lines []string) {
	for _, wanted := range nameable {
		sealed, ok := wanted.Type().Underlying().(*types.Interface)
		if !ok || !isSealed(sealed) {
			continue
		}
		for _, given := range nameable {
			t := instance(given.Type())
			for prefix, t := range map[string]types.Type{"": t, "Pointer_to_": types.NewPointer(t)} {
				if given != wanted && types.Implements(t, sealed) {
					lines = append(lines, "const "+prefix+d.name(given)+"_implements_"+d.name(wanted)+" = true")
				}
			}
		}
	}
	slices.Sort(lines)
	return lines
}

func isSealed(i *types.Interface) bool {
	return slices.ContainsFunc(slices.Collect(i.Methods()), func(m *types.Func) bool { return !m.Exported() })
}

// instance applies a generic type to its own parameters, so that its methods use their names.
func instance(t types.Type) types.Type {
	named, ok := t.(*types.Named)
	if !ok || named.TypeParams().Len() == 0 {
		return t
	}
	var args []types.Type
	for param := range named.TypeParams().TypeParams() {
		args = append(args, param)
	}
	t, _ = types.Instantiate(nil, named, args, false) // only validating can fail
	return t
}

// typeParams returns "[K comparable, V any]" and "[K, V]", or nothing.
func (d *description) typeParams(list *types.TypeParamList) (params, args string) {
	if list.Len() == 0 {
		return "", ""
	}
	var declared, names []string
	for param := range list.TypeParams() {
		names = append(names, param.Obj().Name())
		declared = append(declared, param.Obj().Name()+" "+d.spell(param.Constraint()))
	}
	return "[" + strings.Join(declared, ", ") + "]", "[" + strings.Join(names, ", ") + "]"
}

func (d *description) function(name string, signature types.Type) string {
	return name + strings.TrimPrefix(d.spell(signature), "func")
}

var marked = regexp.MustCompile(`«(.*?)»\.(\w+)`)

// spell writes t with the description's names, and notes each type that it mentions.
func (d *description) spell(t types.Type) string {
	text := types.TypeString(t, func(pkg *types.Package) string {
		if !strings.HasPrefix(pkg.Path()+"/", module+"/") {
			d.imports[pkg.Path()] = true
			return identifier(pkg.Path())
		}
		d.byPath[pkg.Path()] = pkg
		return "«" + pkg.Path() + "»"
	})
	return marked.ReplaceAllStringFunc(text, func(mention string) string {
		parts := marked.FindStringSubmatch(mention)
		obj := d.byPath[parts[1]].Scope().Lookup(parts[2])
		if !slices.Contains(d.objects, obj) {
			d.objects = append(d.objects, obj)
		}
		return d.name(obj)
	})
}

func (d *description) name(obj types.Object) string {
	name := identifier(strings.TrimPrefix(obj.Pkg().Path(), module) + "/" + obj.Name())[1:]
	if !d.public[obj.Pkg()] || !obj.Exported() {
		return "hidden_" + name
	}
	return strings.ToUpper(name[:1]) + name[1:]
}

var identifier = strings.NewReplacer("/", "_", "-", "_", ".", "_").Replace
