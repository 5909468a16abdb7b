// Package compile lowers async bodies to state machines. docs/compiler.md is its
// manual, and package future's coroutines are its specification.
//
// A body goes through these stages, each a file or two:
//
//	co.go, machine.go   find its awaits and captures, or refuse it;
//	                    named.go and lift.go help with what is declared elsewhere
//	flatten.go          cut it into blocks, helped by loops.go, switches.go,
//	                    expressions.go, await.go, leaves.go, results.go and defer.go
//	variables.go        find which variables live across an await
//	release.go          find when each field can be cleared
//	assume.go           state what other files must not change
//	print.go, resume.go write the struct and its methods
//
// Then twin.go puts a file's machines together, order.go names the twin, lines.go ties
// it to the source, verify.go type-checks it, and change.go writes it.
package compile

import (
	"bytes"
	"context"
	"fmt"
	"go/ast"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// A Request says what to compile.
type Request struct {
	Dir      string   // where the go command runs
	Patterns []string // as the go command takes them
	Tags     []string // the build tags to load with
}

// A Plan is what compiling would do. Making one changes nothing.
type Plan struct {
	Changes  []Change
	Warnings []Warning
	Lowered  int // how many bodies become machines

	// Stranded lists the stale twins that this plan cannot update, because their
	// sources are for another system or need other tags.
	Stranded []string
}

// A Warning says why a body stays on a coroutine.
type Warning struct {
	Position       token.Position // as the file is now
	Shift          int            // how many lines further down the plan's changes move it
	Reason, Remedy string
}

// Prepare loads the packages and works out their twins.
func Prepare(ctx context.Context, request Request) (*Plan, error) {
	program, err := load(ctx, request)
	if err != nil {
		return nil, err
	}
	plan, dirs := &Plan{}, []string{}
	for _, pkg := range program.packages {
		if err := plan.addPackage(pkg, program); err != nil {
			return nil, err
		}
		if pkg.Dir != "" && !slices.Contains(dirs, pkg.Dir) {
			dirs = append(dirs, pkg.Dir)
		}
	}
	for _, dir := range dirs {
		if err := plan.addLeftovers(dir, program.originals); err != nil {
			return nil, err
		}
	}
	return plan, nil
}

func (p *Plan) addPackage(pkg *packages.Package, program *program) error {
	var files []*file
	for _, syntax := range pkg.Syntax {
		files = append(files, newFile(pkg, syntax, program))
	}
	// Tests choose their names last, so that a new test renames nothing else.
	slices.SortStableFunc(files, func(a, b *file) int {
		return strings.Count(a.name(), "_test.go") - strings.Count(b.name(), "_test.go")
	})

	twins, err := generate(pkg, files)
	if err != nil {
		return err
	}
	for _, f := range files {
		if err := p.addFile(f, twins[f]); err != nil {
			return err
		}
	}
	return nil
}

// generate returns the twins of those files that need one.
func generate(pkg *packages.Package, files []*file) (map[*file][]byte, error) {
	for failed := map[ast.Node]*refusal{}; ; {
		packageNames, twins := names{}, map[*file][]byte{}
		for _, name := range pkg.Types.Scope().Names() {
			packageNames[name] = true
		}
		for _, f := range files {
			f.reset(packageNames)
		}
		for _, f := range files {
			f.findBodies(files, failed)
		}
		for _, f := range files {
			f.lowerAll(failed)
		}
		if slices.ContainsFunc(files, func(f *file) bool { return f.outdated }) {
			continue
		}
		for _, f := range files {
			if !f.needsTwin() {
				continue
			}
			twin, err := f.twin()
			if err != nil {
				return nil, fmt.Errorf("the code generated from %s does not parse: %w", f.path, err)
			}
			twins[f] = twin
		}
		if len(twins) == 0 {
			return nil, nil
		}
		if ok, err := verify(pkg, twins, failed); ok || err != nil {
			return twins, err
		}
	}
}

// needsTwin reports whether a build with the edo tag needs a twin of f. A source
// that we have excluded always needs one, even with nothing left to lower.
func (f *file) needsTwin() bool {
	return f.refused == nil && (len(f.machines) > 0 || len(f.named) > 0 || f.isExcludedByUs())
}

// isExcludedByUs reports whether edo compile added the file's !edo. In a file that
// has neither a body nor a twin, the user did.
func (f *file) isExcludedByUs() bool {
	return f.build.excludes && (len(f.existingTwins()) > 0 || len(f.refusals) > 0)
}

// existingTwins returns the changes that would remove them.
func (f *file) existingTwins() (removals []Change) {
	for _, path := range twinsOf(f.path) {
		if twin, _ := os.ReadFile(path); isTwinOf(f.path, twin) { // if it matters that this fails, addTwin says so
			removals = append(removals, Change{Kind: Remove, Path: path, before: twin})
		}
	}
	return removals
}

func (p *Plan) addFile(f *file, twin []byte) error {
	shift := 0
	switch {
	case twin != nil:
		if err := p.addTwin(f.path, f.twinPath, twin); err != nil {
			return err
		}
		if source := f.constrained(); !bytes.Equal(source, f.original) {
			p.Changes = append(p.Changes, Change{Kind: Constrain, Path: f.path, Constraint: f.build.forSource(), before: f.original, after: source})
			shift = f.lineOf(f.syntax.Package) - f.position(f.syntax.Package).Line
		}
	case f.isExcludedByUs():
		return fmt.Errorf("%s cannot have a twin, because %s: %s, or take !edo out of its //go:build line",
			f.position(f.syntax.Package).Filename, f.refused.reason, f.refused.remedy)
	}
	for _, removal := range f.existingTwins() {
		if twin == nil || removal.Path != f.twinPath {
			p.Changes = append(p.Changes, removal)
		}
	}
	p.Lowered += len(f.lowered) + len(f.named)
	for _, r := range f.refusals {
		p.Warnings = append(p.Warnings, Warning{f.position(r.pos), shift, r.reason, r.remedy})
	}
	return nil
}

// addLeftovers deals with the twins in dir whose sources were not loaded.
func (p *Plan) addLeftovers(dir string, loaded map[string][]byte) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if !isNamedAsTwin(path) {
			continue
		}
		twin, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		source, ok := sourceOf(path, twin)
		if !ok || loaded[source] != nil {
			continue
		}
		switch text, err := os.ReadFile(source); {
		case os.IsNotExist(err):
			p.Changes = append(p.Changes, Change{Kind: Remove, Path: path, before: twin})
		case err != nil:
			return err
		case !bytes.Contains(twin, []byte(quotedSum(text))):
			p.Stranded = append(p.Stranded, path)
		}
	}
	return nil
}
