// Package vet finds mistakes in code that uses final/. docs/vet.md is its manual.
//
// A false alarm costs more than a missed mistake, so a check that is not sure says nothing.
package vet

import (
	"go/types"

	"golang.org/x/tools/go/analysis"
)

// Analyzer runs every check. They are one analyzer because they share an index of
// the package, and because only all the checks together can tell that a directive is
// unused. A diagnostic's Category is the name of its check.
var Analyzer = &analysis.Analyzer{
	Name:      "edo",
	Doc:       "find mistakes in the use of Edo's futures",
	FactTypes: []analysis.Fact{new(blocks), new(starts)},
	Run:       run,
}

// The checks' names, which users write in directives.
const (
	unawaited  = "unawaited"
	unchecked  = "unchecked"
	unreleased = "unreleased"
	reused     = "reused"
	blocking   = "blocking"
	mutex      = "mutex"
	escape     = "escape"
	drop       = "drop"
)

var checkNames = []string{unawaited, unchecked, unreleased, reused, blocking, mutex, escape, drop}

// A pass is the analysis of one package.
type pass struct {
	*analysis.Pass
	*index
	allowances map[line]*allowance
}

func run(ap *analysis.Pass) (any, error) {
	if !ap.Module.Main && !reachesFuture(ap.Pkg, map[*types.Package]bool{}) {
		return nil, nil
	}
	p := &pass{Pass: ap, index: newIndex(ap.Files, ap.TypesInfo)}
	p.readAllowances()
	p.checkUnawaited()
	p.checkResults()
	p.checkReused()
	p.checkBlocking()
	p.checkMutex()
	p.checkEscape()
	p.checkDrop()
	p.checkMessages()
	p.reportUnusedAllowances()
	return nil, nil
}

func reachesFuture(pkg *types.Package, seen map[*types.Package]bool) bool {
	seen[pkg] = true
	for _, imported := range pkg.Imports() {
		if !seen[imported] && reachesFuture(imported, seen) {
			return true
		}
	}
	return pkg.Path() == futurePath
}
