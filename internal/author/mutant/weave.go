// Package mutant makes small mechanical changes to the steps' functions, and
// weaves them all into one package, so that one build serves for every change.
//
//	func Half(n int) int { return n / 2 }
//
// becomes
//
//	func Half(n int) int { switch edoMutant { case "7": return edoHalf0(n) }; return n / 2 }
//	func edoHalf0(n int) int { return n / 3 }
package mutant

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/edo/edo/internal/kit/step"
)

// Env is the environment variable that holds the key of the alternatives to run.
const Env = "EDO_MUTANT"

// A Func is a step's function.
type Func struct {
	Step       step.ID
	Name, File string

	decl   *ast.FuncDecl
	src    string
	tokens *token.File
}

// An Alternative runs in place of a function when Env holds one of its keys.
type Alternative struct {
	Keys []string
	Code string // a function's text, from just after its name
}

func (f Func) text(from, to token.Pos) string {
	return f.src[f.tokens.Offset(from):f.tokens.Offset(to)]
}

func (f Func) textOf(node ast.Node) string { return f.text(node.Pos(), node.End()) }

// WithBody returns the Code of f with another body.
func (f Func) WithBody(body string) string {
	return f.text(f.decl.Name.End(), f.decl.Body.Pos()) + body
}

// Unchanged returns the Code of f itself.
func (f Func) Unchanged() string { return f.WithBody(f.textOf(f.decl.Body)) }

// Zero returns the Code of a function like f that only returns zero values.
func (f Func) Zero() string {
	var results []string
	for _, field := range fields(f.decl.Type.Results) {
		results = append(results, slices.Repeat([]string{"_ " + f.textOf(field.Type)}, max(1, len(field.Names)))...)
	}
	return f.text(f.decl.Name.End(), f.decl.Type.Params.End()) + " (" + strings.Join(results, ", ") + ") { return }"
}

func fields(list *ast.FieldList) []*ast.Field {
	if list == nil {
		return nil
	}
	return list.List
}

// Chooser returns the one more file that a woven package needs.
func Chooser(pkg string) []byte {
	return fmt.Appendf(nil, "package %s\n\nimport \"os\"\n\nvar edoMutant = os.Getenv(%q)\n", pkg, Env)
}

// marker starts the line above each alternative, and is followed by its first key.
const marker = "// alternative "

// KeyAt returns the first key of the alternative at a line of a woven file.
func KeyAt(woven []byte, line int) (key string, found bool) {
	lines := strings.Split(string(woven), "\n")
	for _, text := range slices.Backward(lines[:min(line, len(lines))]) {
		if key, found = strings.CutPrefix(text, marker); found {
			return key, true
		}
	}
	return "", false
}

type edit struct {
	from, to token.Pos
	text     string
}

// Weave returns a file with alternatives for its steps' functions, and the name
// of its package. The lines that it had keep their numbers.
func Weave(name string, src []byte, of func(Func) []Alternative) (woven []byte, pkg string, err error) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, name, src, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return nil, "", err
	}
	tokens := fset.File(file.Pos())
	var added strings.Builder
	done := 0
	for _, decl := range file.Decls {
		fn, ok := decl.(*ast.FuncDecl)
		if !ok || fn.Body == nil {
			continue
		}
		if id, ok := step.Of(fn); ok {
			f := Func{id, step.Name(fn), name, fn, string(src), tokens}
			for _, e := range f.dispatch(of(f), &added) {
				woven = append(append(woven, src[done:tokens.Offset(e.from)]...), e.text...)
				done = tokens.Offset(e.to)
			}
		}
	}
	return append(append(woven, src[done:]...), added.String()...), file.Name.Name, nil
}

// dispatch declares the alternatives, and returns the edits that make f call them.
func (f Func) dispatch(alternatives []Alternative, declarations *strings.Builder) (edits []edit) {
	// To be passed on, every parameter needs a name.
	names := func(list *ast.FieldList) (names []string) {
		for _, field := range fields(list) {
			if field.Names == nil {
				names = append(names, fmt.Sprint("edo", len(edits)))
				edits = append(edits, edit{field.Pos(), field.Pos(), names[len(names)-1] + " "})
			}
			for _, ident := range field.Names {
				name := ident.Name
				if name == "_" {
					name = fmt.Sprint("edo", len(edits))
					edits = append(edits, edit{ident.Pos(), ident.End(), name})
				}
				names = append(names, name)
			}
			if _, variadic := field.Type.(*ast.Ellipsis); variadic {
				names[len(names)-1] += "..."
			}
		}
		return names
	}
	var receiver, arguments string
	if f.decl.Recv != nil {
		receiver = names(f.decl.Recv)[0] + "."
	}
	if f.decl.Type.TypeParams != nil {
		arguments = "[" + strings.Join(names(f.decl.Type.TypeParams), ", ") + "]"
	}
	arguments += "(" + strings.Join(names(f.decl.Type.Params), ", ") + ")"
	call := "%s; return"
	if f.decl.Type.Results.NumFields() > 0 {
		call = "return %s"
	}

	cases := " switch edoMutant { "
	for i, a := range alternatives {
		name := fmt.Sprintf("edo%s_%d", f.decl.Name.Name, i)
		fmt.Fprintf(declarations, "\n%s%s\n%s%s%s\n", marker, a.Keys[0], f.text(f.decl.Pos(), f.decl.Name.Pos()), name, a.Code)
		var keys []string
		for _, key := range a.Keys {
			keys = append(keys, strconv.Quote(key))
		}
		cases += "case " + strings.Join(keys, ", ") + ": " + fmt.Sprintf(call, receiver+name+arguments) + "; "
	}
	inside := f.decl.Body.Lbrace + 1
	return append(edits, edit{inside, inside, cases + "};"})
}
