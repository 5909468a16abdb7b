package harness

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/edo/edo/internal/kit/step"
)

// maxFrames is how many calls of one stack are shown, besides the test's.
const maxFrames = 3

// A source quotes the chapters' code, and remembers whose steps it has quoted.
type source struct {
	files  map[string]*sourceFile
	quoted []step.ID
}

type sourceFile struct {
	lines []string
	funcs []sourceFunc
}

type sourceFunc struct {
	name        string
	step        step.ID // zero if it is supplied, or the reader's own helper
	first, last int
}

func (s *source) file(name string) *sourceFile {
	if f, ok := s.files[name]; ok {
		return f
	}
	// A file that has gone or changed since the build is just not quoted.
	text, _ := fs.ReadFile(os.DirFS(root()), name)
	f := &sourceFile{lines: strings.Split(string(text), "\n")}
	fset := token.NewFileSet()
	syntax, _ := parser.ParseFile(fset, name, string(text), parser.ParseComments|parser.SkipObjectResolution)
	for _, decl := range syntax.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok {
			id, _ := step.Of(fn)
			f.funcs = append(f.funcs, sourceFunc{step.Name(fn), id, fset.Position(fn.Pos()).Line, fset.Position(fn.End()).Line})
		}
	}
	s.files[name] = f
	return f
}

func (s *source) funcAt(at frame) sourceFunc {
	for _, fn := range s.file(at.file).funcs {
		// The compiler gives line 1 to code that has no line, such as an empty loop.
		if fn.first <= at.line && at.line <= fn.last || at.line == 1 && at.within(fn.name) {
			return fn
		}
	}
	return sourceFunc{}
}

// inStep reports whether the reader wrote this code. In a project, they wrote all of it.
func (s *source) inStep(at frame) bool {
	return s.funcAt(at).step != step.ID{} || strings.HasPrefix(at.file, "projects/") && !at.inTest()
}

// quote shows one place and its line of code.
func (s *source) quote(lead string, at frame) string {
	fn := s.funcAt(at)
	at.line = max(at.line, fn.first)
	text := fmt.Sprintf("  %s %s:%d", lead, at.file, at.line)
	if fn.step.Chapter != 0 {
		text += fmt.Sprintf(", in %s (step %s)", fn.name, fn.step)
	} else if fn.name != "" && !at.inTest() {
		text += ", in " + fn.name
	}
	if s.inStep(at) {
		s.quoted = append(s.quoted, fn.step)
	}
	if lines := s.file(at.file).lines; 0 < at.line && at.line <= len(lines) {
		text += "\n      " + strings.TrimSpace(lines[at.line-1])
	}
	return text
}

// trace shows the calls of a stack that matter: the innermost, the nearest
// steps that led to it, and the test's line.
func (s *source) trace(g goroutine) string {
	var picked []frame
	for i, f := range g.frames {
		if (i == 0 || s.inStep(f)) && len(picked) < maxFrames && !slices.Contains(picked, f) {
			picked = append(picked, f)
		}
	}
	for _, f := range slices.Backward(g.frames) {
		// The outermost is the test's own body, and not one of its helpers.
		if f.inTest() {
			if !slices.Contains(picked, f) {
				picked = append(picked, f)
			}
			break
		}
	}
	var lines []string
	for _, f := range picked {
		lead := "from"
		if lines == nil {
			lead = "at"
		}
		lines = append(lines, s.quote(lead, f))
	}
	if lines == nil && g.creator != nil {
		return s.quote("on a goroutine started at", g.creator[0])
	}
	return strings.Join(lines, "\n")
}

var exitCall = regexp.MustCompile(`^[^/"]*\b(os\.Exit|syscall\.Exit|unix\.Exit|windows\.Exit(Process)?|log\.Fatal(f|ln)?)\(`)

// exits finds the calls that end a process, which leave no stack to read.
func (s *source) exits(through step.ID) (found []frame) {
	names, _ := fs.Glob(os.DirFS(root()), "chapters/*/*.go") // the patterns are well formed
	if through.Project != "" {
		own, _ := fs.Glob(os.DirFS(root()), "projects/"+through.Project+"/*.go")
		names = append(own, names...)
	}
	for _, name := range names {
		for i, line := range s.file(name).lines {
			at := frame{file: name, line: i + 1}
			if exitCall.MatchString(line) && !at.inTest() && s.funcAt(at).step.Compare(through) <= 0 {
				found = append(found, at)
			}
		}
	}
	return found
}
