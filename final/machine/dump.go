package machine

import (
	"runtime"

	"github.com/edo/edo/final/internal/chain"
)

// At is what a machine's Awaiting method returns: see dump.Parent. The function and the
// file are those of the source, in the caller's package and folder.
func At(function, file string, line int, awaited any) (name string, futures []any) {
	var caller [1]uintptr
	runtime.Callers(2, caller[:])
	return "", []any{chain.Site{Caller: caller[0], Function: function, File: file, Line: line, Awaited: awaited}}
}
