package compile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/packages"

	"github.com/edo/edo/internal/workbook/rewrite"
)

// A program is the packages to compile, as they are without the edo tag.
type program struct {
	packages []*packages.Package
	standard names // the paths of the standard packages that they depend on

	mu        sync.Mutex
	originals map[string][]byte // by path
}

func load(ctx context.Context, request Request) (*program, error) {
	p := &program{standard: names{}, originals: map[string][]byte{}}
	tags := slices.DeleteFunc(slices.Clone(request.Tags), func(t string) bool { return t == tag })
	loaded, err := packages.Load(&packages.Config{
		Context: ctx, Dir: request.Dir, Tests: true, ParseFile: p.parse,
		BuildFlags: []string{"-tags=" + strings.Join(tags, ",")},
		Mode:       packages.LoadSyntax | packages.NeedModule | packages.NeedForTest,
	}, request.Patterns...)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	if len(loaded) == 0 {
		return nil, fmt.Errorf("no packages match %s", strings.Join(request.Patterns, " "))
	}

	for pkg := range packages.Postorder(loaded) {
		p.standard[pkg.PkgPath] = pkg.Module == nil
	}
	for _, pkg := range loaded {
		// A package with tests is loaded twice, and the one with the tests has all its files.
		superseded := slices.ContainsFunc(loaded, func(other *packages.Package) bool {
			return pkg.ForTest == "" && (other.ForTest == pkg.PkgPath && other.PkgPath == pkg.PkgPath || other.ForTest+".test" == pkg.ID)
		})
		switch {
		case superseded:
		case len(pkg.Errors) > 0 && !hasOnlyTwins(pkg):
			return nil, explain(pkg)
		case pkg.Module != nil && !pkg.Module.Main:
			return nil, fmt.Errorf("%s belongs to another module: run edo compile there", pkg.PkgPath)
		case pkg.PkgPath != futurePath: // package machine imports it
			p.packages = append(p.packages, pkg)
		}
	}
	slices.SortFunc(p.packages, func(a, b *packages.Package) int { return cmp.Compare(a.PkgPath, b.PkgPath) })
	return p, nil
}

// hasOnlyTwins reports whether a package's last source has gone, and left a twin to remove.
func hasOnlyTwins(pkg *packages.Package) bool {
	return len(pkg.GoFiles) == 0 && slices.ContainsFunc(pkg.IgnoredFiles, isNamedAsTwin)
}

func (p *program) parse(fset *token.FileSet, path string, original []byte) (*ast.File, error) {
	p.mu.Lock()
	p.originals[path] = original
	p.mu.Unlock()
	return parser.ParseFile(fset, path, rewrite.Plain(original), parser.ParseComments|parser.SkipObjectResolution)
}

// explain returns a package's first few errors. The go command repeats the type
// checker's, so its own are used only if there are no others.
func explain(pkg *packages.Package) error {
	faults := slices.DeleteFunc(slices.Clone(pkg.Errors), func(e packages.Error) bool { return strings.HasPrefix(e.Msg, "# ") })
	if len(faults) == 0 {
		faults = pkg.Errors
	}
	var lines []error
	for _, fault := range faults[:min(len(faults), 10)] {
		lines = append(lines, errors.New(strings.TrimPrefix(fault.Error(), "-: ")))
	}
	return fmt.Errorf("%s must build before it can be compiled:\n%w", cmp.Or(pkg.PkgPath, pkg.ID), errors.Join(lines...))
}
