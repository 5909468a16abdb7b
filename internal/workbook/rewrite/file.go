// Package rewrite edits Go source a declaration at a time. It splices text and
// never reprints a file, so every byte outside an edit and the imports stays
// as it was: comments, layout, line endings and a byte order mark.
package rewrite

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"

	"github.com/edo/edo/internal/kit/step"
)

// A File is Go source that parses.
type File struct {
	Name  string
	Src   []byte
	Decls []Decl // all but the imports

	syntax *ast.File
	tokens *token.File
	refs   []ref
}

// A Span is the bytes of a file from Start up to End.
type Span struct{ Start, End int }

// A Decl is a top-level declaration in three parts that follow one another.
type Decl struct {
	Names []string // as step.Name gives a function's; a group has several
	Step  step.ID  // zero without a directive
	Blank bool
	Doc   Span
	Head  Span // a function's signature; all of any other declaration
	Body  Span // with its braces; empty for anything but a function

	node ast.Decl
}

// A ref is the x of an x.Y where the file does not declare x. It names an
// import, or something declared in another of the package's files.
type ref struct {
	name   string
	offset int
}

// Parse reads src. The name is for error messages.
func Parse(name string, src []byte) (*File, error) {
	fset := token.NewFileSet()
	syntax, err := parser.ParseFile(fset, name, src, parser.ParseComments)
	if err != nil {
		return nil, cmp.Or(CheckEncoding(name, src), err)
	}
	f := &File{Name: name, Src: src, syntax: syntax, tokens: fset.File(syntax.Pos())}
	for _, node := range syntax.Decls {
		if gen, ok := node.(*ast.GenDecl); !ok || gen.Tok != token.IMPORT {
			f.Decls = append(f.Decls, f.describe(node))
		}
	}
	for node := range ast.Preorder(syntax) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if x, ok := selector.X.(*ast.Ident); ok && x.Obj == nil {
				f.refs = append(f.refs, ref{x.Name, f.span(x).Start})
			}
		}
	}
	return f, nil
}

func (f *File) describe(node ast.Decl) Decl {
	d := Decl{node: node, Head: f.span(node)}
	d.Doc, d.Body = Span{d.Head.Start, d.Head.Start}, Span{d.Head.End, d.Head.End}
	var doc *ast.CommentGroup
	switch node := node.(type) {
	case *ast.FuncDecl:
		doc, d.Names, d.Blank = node.Doc, []string{step.Name(node)}, step.IsBlank(node)
		d.Step, _ = step.Of(node)
		if node.Body != nil {
			d.Body = f.span(node.Body)
			d.Head.End = d.Body.Start
		}
	case *ast.GenDecl:
		doc = node.Doc
		for _, spec := range node.Specs {
			d.Names = append(d.Names, specNames(spec)...)
		}
	}
	if doc != nil {
		d.Doc.Start = f.span(doc).Start
	}
	// These may be declared many times, so they do not identify a declaration.
	d.Names = slices.DeleteFunc(d.Names, func(name string) bool { return name == "_" || name == "init" })
	return d
}

func specNames(spec ast.Spec) (names []string) {
	switch spec := spec.(type) {
	case *ast.TypeSpec:
		names = append(names, spec.Name.Name)
	case *ast.ValueSpec:
		for _, name := range spec.Names {
			names = append(names, name.Name)
		}
	}
	return names
}

func (f *File) span(node ast.Node) Span {
	return Span{f.tokens.Offset(node.Pos()), f.tokens.Offset(node.End())}
}

// Text returns the source in s, with plain line endings.
func (f *File) Text(s Span) string { return string(Plain(f.Src[s.Start:s.End])) }

// Line returns the number of the line on which s starts.
func (f *File) Line(s Span) int { return f.tokens.PositionFor(f.tokens.Pos(s.Start), false).Line }

// Find returns the declaration of any of names.
func (f *File) Find(names ...string) (Decl, bool) {
	for _, d := range f.Decls {
		if slices.ContainsFunc(d.Names, func(name string) bool { return slices.Contains(names, name) }) {
			return d, true
		}
	}
	return Decl{}, false
}

// Code is the declaration without its doc comment.
func (d Decl) Code() Span { return Span{d.Head.Start, d.Body.End} }

// All is the declaration with its doc comment.
func (d Decl) All() Span { return Span{d.Doc.Start, d.Body.End} }

// IsStep reports whether d carries a step's directive.
func (d Decl) IsStep() bool { return d.Step != step.ID{} }

func (s Span) holds(offset int) bool { return s.Start <= offset && offset < s.End }
