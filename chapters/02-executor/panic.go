package executor

import (
	"fmt"
	"runtime"
	"strings"
)

// A bodyError is a runtime error, such as a nil dereference, with the lines of
// the body that led to it.
type bodyError struct {
	cause runtime.Error
	lines string
}

func (e bodyError) Error() string { return e.cause.Error() + e.lines }
func (e bodyError) Unwrap() error { return e.cause }
func (e bodyError) RuntimeError() {}

// withBodyLines keeps the place of a runtime error. iter.Pull passes a panic on to
// the poller, but not the stack on which it began. Other values pass unchanged,
// because somebody may want to recover them.
func withBodyLines(cause any) any {
	err, isRuntime := cause.(runtime.Error)
	if _, hasLines := cause.(bodyError); hasLines || !isRuntime {
		return cause
	}
	var calls [16]uintptr
	frames := runtime.CallersFrames(calls[:runtime.Callers(3, calls[:])]) // from below run's defer
	var lines strings.Builder
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if strings.HasSuffix(frame.Function, "AsyncFuture[...]).run") {
			break
		} else if !strings.HasPrefix(frame.Function, "runtime.") {
			fmt.Fprintf(&lines, "\nin an async body, at %s:%d", frame.File, frame.Line)
		}
	}
	return bodyError{err, lines.String()}
}
