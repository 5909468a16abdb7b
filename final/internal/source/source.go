// Package source names the places in a program that traces, dumps and panics show.
package source

import (
	"fmt"
	"path"
	"regexp"
	"runtime"
	"strings"
)

var decoration = regexp.MustCompile(`(\.func\d+|\.\d+|-range\d+|\[\.\.\.\])+`)

// Function shortens a function's name to its package and its own name: main.serve.
// A function literal takes the name of the function that it is in.
func Function(name string) string { return decoration.ReplaceAllString(path.Base(name), "") }

// Place shortens a position to its last folder: echo/main.go:61.
func Place(file string, line int) string {
	return fmt.Sprintf("%s:%d", path.Join(path.Base(path.Dir(file)), path.Base(file)), line)
}

// Callers returns the whole of the caller's stack. It uses buffer if that has room.
func Callers(buffer []uintptr) []uintptr {
	for buffer = buffer[:cap(buffer)]; ; buffer = make([]uintptr, 4*len(buffer)+32) {
		if n := runtime.Callers(2, buffer); n < len(buffer) {
			return buffer[:n]
		}
	}
}

// Functions yields the name of each function on the caller's stack, innermost first. It
// costs in proportion to what it yields, however deep the stack is.
func Functions(yield func(name string) bool) {
	for skip, more := 2, true; more; skip *= 2 {
		stack := make([]uintptr, skip)
		n := runtime.Callers(skip, stack)
		for _, pc := range stack[:n] {
			if fn := runtime.FuncForPC(pc - 1); fn != nil && !yield(fn.Name()) {
				return
			}
		}
		more = n == len(stack)
	}
}

// Program returns the frames of a stack, innermost first, except for those that only
// carry an await or a poll from one function to the next.
func Program(stack []uintptr) (kept []runtime.Frame) {
	frames := runtime.CallersFrames(stack)
	for more := len(stack) > 0; more; {
		var frame runtime.Frame
		if frame, more = frames.Next(); !isPlumbing(frame) {
			kept = append(kept, frame)
		}
	}
	return kept
}

// plumbing matches files, since a function literal that is inlined takes the name of
// its new package.
var plumbing = func() *regexp.Regexp {
	_, self, _, _ := runtime.Caller(0)
	final := strings.TrimSuffix(self, "internal/source/source.go")
	return regexp.MustCompile("^" + regexp.QuoteMeta(final) + `(future/|machine/|internal/|spawn\.go)`)
}()

func isPlumbing(frame runtime.Frame) bool {
	return strings.HasPrefix(frame.Function, "runtime.") || strings.HasPrefix(frame.Function, "iter.") ||
		plumbing.MatchString(frame.File) && !strings.HasSuffix(frame.File, "_test.go")
}
