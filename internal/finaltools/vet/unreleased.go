package vet

import (
	"go/ast"
	"go/types"
	"slices"
)

// holds has the values that must be given back: for each, its name, what happens if it
// is not, and what to do.
var holds = map[string][3]string{
	lockPath + ".Guard":          {"guard", "the lock stays locked for ever", "defer its Unlock"},
	lockPath + ".Permit":         {"permit", "the semaphore never gets it back", "defer its Release, or call its Forget to use it up"},
	channelPath + ".Reservation": {"reservation", "its room is lost and the receiver waits for it for ever", "call its Send or Drop"},
}

// checkHolds reports the first guard, permit or reservation in r that is thrown away.
func (r *result) checkHolds() {
	for _, in := range r.parts {
		if words, ok := holds[typeName(in.typ)]; ok && !covers(r.read, in.path) && r.weight(in) != harmless {
			r.report(unreleased, r.call.Pos(), "the %s from %s is discarded, so %s; keep it, and %s", words[0], r.name, words[1], words[2])
			return
		}
	}
}

// keepsPermits reports whether an Acquire may be meant to keep what it gets. One for the
// whole size waits for the last holder, and a semaphore that Add refills limits a rate.
func (p *pass) keepsPermits(acquire *ast.CallExpr) bool {
	var counts []string
	for _, count := range p.sources(acquire.Args[len(acquire.Args)-1]) {
		counts = append(counts, types.ExprString(count))
	}
	return slices.ContainsFunc(p.sources(receiver(acquire)), func(semaphore ast.Expr) bool {
		if made, ok := p.calls(semaphore, lockPath+".NewSemaphore"); ok {
			return counts[0] != "1" && slices.Contains(counts, types.ExprString(made.Args[0]))
		}
		return p.isEverCalled(semaphore, "Add")
	})
}
