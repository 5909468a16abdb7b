package compile

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/packages"
)

// verify type-checks a package with its twins in place of their sources. It catches
// the compiler's own mistakes: a machine that would not build is added to failed, so
// that the next attempt leaves that body on a coroutine.
func verify(pkg *packages.Package, twins map[*file][]byte, failed map[ast.Node]*refusal) (ok bool, err error) {
	syntax, sources := slices.Clone(pkg.Syntax), map[*ast.File]*file{}
	known := importer{}
	for f, twin := range twins {
		parsed, err := parser.ParseFile(pkg.Fset, f.twinPath, twin, parser.SkipObjectResolution)
		if err != nil {
			return false, err
		}
		syntax[slices.Index(syntax, f.syntax)], sources[parsed] = parsed, f
		for path, dependency := range f.dependencies {
			known[path] = dependency
		}
	}
	for path, imported := range pkg.Imports {
		known[path] = imported.Types
	}

	var faults []types.Error
	config := types.Config{Importer: known, Sizes: pkg.TypesSizes, Error: func(err error) {
		var fault types.Error
		if errors.As(err, &fault) {
			faults = append(faults, fault)
		}
	}}
	_, _ = config.Check(pkg.PkgPath, pkg.Fset, syntax, nil) // the errors are in faults

	before, unexplained := len(failed), error(nil)
	for _, fault := range faults {
		switch m, excused := blame(fault.Pos, sources); {
		case m != nil && failed[m.root] == nil:
			failed[m.root] = wouldNotBuild(fault)
		case m == nil && !excused && failNamed(fault, sources, failed):
		case m == nil && !excused && unexplained == nil:
			unexplained = fmt.Errorf("the generated code would not build: %w", fault)
		}
	}
	if len(failed) > before {
		return false, nil
	}
	return unexplained == nil, unexplained
}

func wouldNotBuild(fault types.Error) *refusal {
	return &refusal{reason: "its state machine would not build (" + fault.Msg + ")", remedy: "simplify the body; this is a limit of edo compile"}
}

// failNamed blames a fault outside any machine on its file's calls whose bodies are functions or
// methods, and reports whether there are any.
func failNamed(fault types.Error, sources map[*ast.File]*file, failed map[ast.Node]*refusal) (found bool) {
	for twin, f := range sources {
		for call := range f.named {
			if (span{twin.FileStart, twin.FileEnd}).holds(fault.Pos) {
				failed[call], found = wouldNotBuild(fault), true
			}
		}
	}
	return found
}

// blame returns the machine in whose declarations pos is. An import that only the
// twin has is excused: it was not loaded, and go/types lets its uses pass.
func blame(pos token.Pos, sources map[*ast.File]*file) (m *machine, excused bool) {
	for twin, f := range sources {
		if !(span{twin.FileStart, twin.FileEnd}).holds(pos) {
			continue
		}
		for _, spec := range twin.Imports {
			if spec.Path.Pos() == pos && slices.Contains([]string{`"embed"`, `"unicode/utf8"`, `"` + machinePath + `"`}, spec.Path.Value) {
				return nil, true
			}
		}
		for _, candidate := range f.machines { // each begins with its type
			if slices.ContainsFunc(twin.Decls, func(d ast.Decl) bool { return d.Pos() <= pos && declaresType(d, candidate.typeName) }) {
				m = candidate
			}
		}
	}
	return m, false
}

func declaresType(d ast.Decl, name string) bool {
	group, ok := d.(*ast.GenDecl)
	return ok && group.Tok == token.TYPE && len(group.Specs) == 1 && group.Specs[0].(*ast.TypeSpec).Name.Name == name
}

type importer map[string]*types.Package

func (known importer) Import(path string) (*types.Package, error) {
	p := known[path]
	if p == nil {
		return nil, errors.New("not loaded")
	}
	p.MarkComplete() // of an indirect import we have only part, but it is the part that is used
	return p, nil
}
