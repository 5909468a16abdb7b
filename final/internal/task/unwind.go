package task

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/edo/edo/final/internal/source"
)

// This file follows a panic along a chain of awaits. The panic loses its stack at each
// coroutine that it leaves, and is raised again, so the Panic gathers the pieces.

// Caught is NewPanic for a panic during a poll. The program's recover must get the value
// itself, so it is cx that remembers the stack on which the panic began.
func (cx *Context) Caught(recovered any) *Panic {
	p, known := recovered.(*Panic)
	if !known {
		if recovered == nil {
			recovered = ErrGoexit
		}
		if _, again := PanicsOnStack(); again && cx.unwinding != nil && reflect.DeepEqual(cx.unwinding.Value, recovered) {
			return cx.unwinding
		}
		p = NewPanic(recovered)
	}
	cx.unwinding = p
	return p
}

// PanicsOnStack counts the panics in progress on the caller's stack, back to where the
// runtime raised one again, if it did.
func PanicsOnStack() (n int, raisedAgain bool) {
	for name := range source.Functions {
		switch {
		case name == "runtime.gopanic":
			n++
		case strings.HasSuffix(name, "/coroutine.(*Coroutine).Resume"), strings.HasSuffix(name, "/machine.(*Relay).Raise"):
			return n, true
		}
	}
	return n, false
}

// Panicking reports whether the caller is a deferred call that a panic has made.
func Panicking() bool {
	for name := range source.Functions {
		if name == "runtime.gopanic" {
			return true
		}
	}
	return false
}

// CaughtInDrop is for what was recovered during a drop. There is no poll, so any panic
// but ErrDropped carries its own stack from here on.
func CaughtInDrop(recovered any) any {
	if recovered == nil || recovered == any(ErrDropped) {
		return recovered
	}
	return NewPanic(recovered)
}

// Unwinding returns the Panic that Caught returned last in this poll, or nil.
func (cx *Context) Unwinding() *Panic { return cx.unwinding }

// AddAwaits adds the caller's stack to p, which has just left a coroutine. A nil p stays so.
func (p *Panic) AddAwaits() {
	if p == nil {
		return
	}
	heading := "awaited by:\n"
	for _, frame := range source.Program(source.Callers(nil)) {
		p.Stack = fmt.Appendf(p.Stack, "%s%s(...)\n\t%s:%d\n", heading, frame.Function, frame.File, frame.Line)
		heading = ""
	}
}
