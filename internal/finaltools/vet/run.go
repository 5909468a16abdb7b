package vet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"
)

// A Request names the packages to check.
type Request struct {
	Dir      string
	Patterns []string
	Tags     []string
	Tests    bool // check their test files too
}

// A Finding is one mistake.
type Finding struct {
	Position token.Position
	Check    string
	Message  string // what is wrong, and the remedy
}

// Run returns the findings in the requested packages, by file and line.
func Run(ctx context.Context, request Request) ([]Finding, error) {
	loaded, err := load(ctx, request)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	graph, err := checker.Analyze([]*analysis.Analyzer{Analyzer}, loaded, nil)
	if err != nil {
		return nil, err
	}
	var findings []Finding
	for _, root := range graph.Roots {
		if root.Err != nil {
			return nil, fmt.Errorf("%s: %w", root.Package.PkgPath, root.Err)
		}
		for _, d := range root.Diagnostics {
			findings = append(findings, Finding{root.Package.Fset.Position(d.Pos), d.Category, d.Message})
		}
	}
	slices.SortFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Position.Filename, b.Position.Filename), cmp.Compare(a.Position.Line, b.Position.Line),
			cmp.Compare(a.Position.Column, b.Position.Column), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(findings), ctx.Err() // a package with tests is checked twice
}

// load reads the packages without the edo tag: the sources, and not their twins.
func load(ctx context.Context, request Request) ([]*packages.Package, error) {
	tags := slices.DeleteFunc(slices.Clone(request.Tags), func(tag string) bool { return tag == "edo" })
	loaded, err := packages.Load(&packages.Config{
		Context: ctx, Dir: request.Dir, Tests: request.Tests,
		BuildFlags: []string{"-tags=" + strings.Join(tags, ",")},
		Mode:       packages.LoadAllSyntax | packages.NeedModule,
	}, request.Patterns...)
	if err != nil { // the go command's own words say it best
		return nil, errors.New(strings.TrimSpace(strings.TrimPrefix(err.Error(), "err: exit status 1: stderr: ")))
	}
	if len(loaded) == 0 {
		return nil, fmt.Errorf("no packages match %s", strings.Join(request.Patterns, " "))
	}
	for pkg := range packages.Postorder(loaded) { // the cause comes before what imports it
		var faults []error
		for _, fault := range slices.Compact(pkg.Errors[:min(len(pkg.Errors), 10)]) {
			faults = append(faults, errors.New(strings.TrimPrefix(fault.Error(), "-: ")))
		}
		if len(faults) > 0 {
			return nil, fmt.Errorf("cannot load %s:\n%w", cmp.Or(pkg.PkgPath, pkg.ID), errors.Join(faults...))
		}
	}
	return loaded, nil
}
