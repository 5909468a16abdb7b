package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/edo/edo/internal/kit/step"
)

// A stack is the calls that a goroutine is in the middle of, outermost first.
type stack []runtime.Frame

func stackOf(counters []uintptr) (s stack) {
	frames := runtime.CallersFrames(counters)
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		s = append(s, frame)
	}
	slices.Reverse(s)
	return s
}

func ownStack() stack {
	counters := make([]uintptr, 64)
	return stackOf(counters[:runtime.Callers(1, counters)])
}

// workerStack returns the stack of the only worker. A coroutine has a stack of
// its own, which does not show who resumed it.
func workerStack() stack {
	goroutines := make([]runtime.StackRecord, 64)
	n, _ := runtime.GoroutineProfile(goroutines)
	for _, g := range goroutines[:n] {
		s := stackOf(g.Stack())
		if slices.ContainsFunc(s, func(f runtime.Frame) bool { return strings.Contains(f.Function, "/06-workstealing.") }) {
			return s
		}
	}
	return nil
}

// closure matches the names that the compiler gives to function literals.
var closure = regexp.MustCompile(`\.func\d`)

// print lists the calls that are steps of the book.
func (s stack) print(title string) {
	var lines []string
	for _, frame := range s {
		if id, name, ok := stepAt(frame); ok {
			if closure.MatchString(frame.Function) {
				name = "a closure in " + name
			}
			lines = append(lines, fmt.Sprintf("    %-6s%-29s%s", id, name, path.Base(path.Dir(frame.File))))
		}
	}
	fmt.Println(title)
	fmt.Println(strings.Join(slices.Compact(lines), "\n"))
}

// stepAt finds, in the source, the step whose function a frame is in.
func stepAt(frame runtime.Frame) (id step.ID, name string, ok bool) {
	if !strings.Contains(frame.Function, "/edo/chapters/") {
		return id, "", false
	}
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, frame.File, nil, parser.ParseComments)
	check(err)
	for _, decl := range file.Decls {
		fn, isFunc := decl.(*ast.FuncDecl)
		if isFunc && files.Position(fn.Pos()).Line <= frame.Line && frame.Line <= files.Position(fn.End()).Line {
			id, ok = step.Of(fn)
			return id, step.Name(fn), ok
		}
	}
	return id, "", false
}
