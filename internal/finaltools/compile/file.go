package compile

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"go/version"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/module"
	"golang.org/x/tools/go/packages"

	"github.com/edo/edo/internal/workbook/rewrite"
)

// A file is a source file, and what is known of it.
type file struct {
	pkg      *packages.Package
	info     *types.Info
	syntax   *ast.File
	lines    *token.File
	path     string
	twinPath string
	original []byte // as it is on disk
	text     []byte // as it was parsed: see rewrite.Plain
	build    buildLine
	refused  *refusal // why none of its bodies can be lowered
	standard names    // the paths of standard packages
	exposed  bool     // it depends on other files: see assume.go

	parent     map[ast.Node]ast.Node
	definition map[types.Object]*ast.Ident
	usages     map[*types.Var]*usage
	cycles     []span // the loops, and the stretch that each backward goto spans

	namedBodies map[*types.Func]*namedBody
	lifted      []*ast.TypeSpec // the local types that the twin declares at package level

	// What one attempt at lowering the package makes.
	outdated     bool // it has learnt something that calls for another
	named        map[*ast.CallExpr]*namedBody
	lowered      map[*ast.CallExpr]*machine
	machines     []*machine // in the source's order
	refusals     []*refusal
	packageNames names // shared by the package's files
	taken        names // every identifier in the file
	typeNames    names // what generated code may say: predeclared names, types and packages
	importNames  map[string]string
	dependencies map[string]*types.Package
}

func newFile(pkg *packages.Package, syntax *ast.File, program *program) *file {
	original := program.originals[pkg.Fset.File(syntax.Pos()).Name()]
	f := &file{
		pkg: pkg, info: pkg.TypesInfo, syntax: syntax, lines: pkg.Fset.File(syntax.Pos()),
		original: original, text: rewrite.Plain(original), standard: program.standard,
		parent: map[ast.Node]ast.Node{}, definition: map[types.Object]*ast.Ident{}, usages: map[*types.Var]*usage{},
		namedBodies: map[*types.Func]*namedBody{},
	}
	f.path = f.lines.Name()
	f.survey()
	for _, d := range syntax.Decls {
		if function, ok := d.(*ast.FuncDecl); ok {
			f.noteNamedBody(function)
		}
	}
	f.exposed = f.usesForeign(syntax)
	f.build, f.refused = readBuildLine(syntax)
	f.refused = cmp.Or(f.checkFit(), f.refused, f.placeTwin())
	return f
}

// checkFit returns the reason why the file can have no twin, if there is one.
func (f *file) checkFit() *refusal {
	info, err := os.Lstat(f.path)
	switch v := f.info.FileVersions[f.syntax]; {
	case f.isCgo():
		return &refusal{reason: "the file uses cgo", remedy: `move the body to a file that does not import "C"`}
	case v != "" && version.Compare(v, "go1.22") < 0:
		return &refusal{reason: "the file is built as " + v + ", whose loop variables are shared", remedy: "ask for go1.22 or later"}
	case err != nil || !info.Mode().IsRegular():
		return &refusal{reason: "the file is a link, which its twin cannot embed", remedy: "replace the link with the file"}
	case module.CheckFilePath(f.name()) != nil || strings.ContainsAny(f.name(), "[]"):
		return &refusal{reason: "the file has a name that its twin cannot embed", remedy: "rename it"}
	}
	return nil
}

// isCgo reports whether this is what cgo made of a source file, not the file itself.
func (f *file) isCgo() bool { return !slices.Contains(f.pkg.GoFiles, f.path) }

func (f *file) name() string { return filepath.Base(f.path) }

// position returns where pos is in the source as it stands.
func (f *file) position(pos token.Pos) token.Position { return f.lines.PositionFor(pos, f.isCgo()) }

// lineOf returns the line that pos will be on, once the source has its constraint.
func (f *file) lineOf(pos token.Pos) int {
	line := f.position(pos).Line
	if f.build.comment == nil {
		line += 2
	}
	return line
}

func (f *file) origin(pos token.Pos) string { return fmt.Sprintf("%s:%d", f.name(), f.lineOf(pos)) }

// topLevel returns the declaration of the file that n is in.
func (f *file) topLevel(n ast.Node) ast.Node {
	for f.parent[n] != f.syntax {
		n = f.parent[n]
	}
	return n
}

// reset begins an attempt.
func (f *file) reset(packageNames names) {
	f.lowered, f.named, f.machines, f.refusals = map[*ast.CallExpr]*machine{}, map[*ast.CallExpr]*namedBody{}, nil, nil
	f.packageNames, f.taken, f.outdated = packageNames, identifiersIn(f.syntax), false
	f.findImports()
	for _, spec := range f.lifted {
		packageNames[spec.Name.Name], f.typeNames[spec.Name.Name] = true, true
	}
	for _, b := range f.namedBodies {
		b.stem = ""
	}
}

// findBodies lists the machines that the file's calls need, except those in failed. The
// machine for a function or method may be in another of the files.
func (f *file) findBodies(files []*file, failed map[ast.Node]*refusal) {
	for n := range ast.Preorder(f.syntax) {
		id, _ := n.(*ast.Ident)
		if !declaredInFuture(f.info.Uses[id], makers...) {
			continue
		}
		call := f.callOf(id)
		if call == nil {
			f.refusals = append(f.refusals, &refusal{id.Pos(), id.Name + " is used as a value", "call it with a function literal"})
		} else if refused := cmp.Or(f.refused, failed[call]); refused != nil {
			f.refusals = append(f.refusals, &refusal{call.Pos(), refused.reason, refused.remedy})
		} else if body, ok := ast.Unparen(call.Args[0]).(*ast.FuncLit); ok {
			f.machines = append(f.machines, &machine{file: f, root: call, body: body, stem: f.claimStem(call)})
		} else if refused := f.addNamed(call, files, failed); refused != nil {
			f.refusals = append(f.refusals, refused)
		}
	}
}

// lowerAll lowers those of the file's machines that it can, and forgets the others.
func (f *file) lowerAll(failed map[ast.Node]*refusal) {
	// Inner bodies go first: what they capture, and how, affects the body around them.
	slices.SortFunc(f.machines, func(a, b *machine) int { return cmp.Compare(a.root.End(), b.root.End()) })
	f.machines = slices.DeleteFunc(f.machines, func(m *machine) bool {
		refused := m.lower()
		switch call, isLiteral := m.root.(*ast.CallExpr); {
		case isLiteral && refused == nil:
			f.lowered[call] = m
		case isLiteral:
			f.refusals = append(f.refusals, refused)
		case refused != nil: // its callers have counted on it
			failed[m.root], f.outdated = refused, true
		}
		return refused != nil
	})
	slices.SortFunc(f.machines, func(a, b *machine) int { return cmp.Compare(a.root.Pos(), b.root.Pos()) })
	slices.SortStableFunc(f.refusals, func(a, b *refusal) int { return cmp.Compare(a.pos, b.pos) })
}

// callOf returns the call of the function that e names, or nil if it is not called there.
func (f *file) callOf(e ast.Expr) *ast.CallExpr {
	for n := ast.Node(e); ; n = f.parent[n] {
		switch parent := f.parent[n].(type) {
		case *ast.SelectorExpr, *ast.IndexExpr, *ast.ParenExpr:
		case *ast.CallExpr:
			if parent.Fun == n {
				return parent
			}
			return nil
		default:
			return nil
		}
	}
}

// claimStem returns the word with which the names of a body's machine begin. It comes
// from a name that is unique in the package, whichever files are in the build.
func (f *file) claimStem(root ast.Node) string {
	base := f.nameAsWord()
	if function, ok := f.topLevel(root).(*ast.FuncDecl); ok && function.Recv != nil {
		base = nameOf(function.Recv.List[0].Type, "type") + upperFirst(function.Name.Name)
	} else if ok && function.Name.Name != "init" && function.Name.Name != "_" {
		base = lowerFirst(function.Name.Name)
	}
	stem := base
	for n := 2; f.packageNames[stem+"Machine"] || f.taken[stem+"Machine"]; n++ {
		stem = base + strconv.Itoa(n)
	}
	f.packageNames[stem+"Machine"] = true
	return stem
}

// nameAsWord returns fileMain for main.go.
func (f *file) nameAsWord() string {
	return "file" + upperFirst(strings.Join(strings.FieldsFunc(strings.TrimSuffix(f.name(), ".go"), isNotInIdentifier), ""))
}

func (f *file) findImports() {
	f.importNames, f.dependencies, f.typeNames = map[string]string{}, map[string]*types.Package{}, names{}
	for _, spec := range f.syntax.Imports {
		if imported := f.info.PkgNameOf(spec); imported != nil && imported.Name() != "_" {
			f.importNames[imported.Imported().Path()] = imported.Name()
			f.typeNames[imported.Name()], f.taken[imported.Name()] = true, true
		}
	}
	for _, name := range types.Universe.Names() {
		f.typeNames[name] = true
	}
	for _, name := range f.pkg.Types.Scope().Names() {
		f.typeNames[name] = f.typeNames[name] || is[*types.TypeName](f.pkg.Types.Scope().Lookup(name))
	}
}
