package rewrite

import (
	"go/ast"

	"github.com/edo/edo/internal/kit/step"
)

// Skeleton returns only those declarations of src that carry a step's directive,
// with functions left blank and structs left without fields. It returns nil if
// there are none.
func Skeleton(name string, src []byte) ([]byte, error) {
	f, err := Parse(name, src)
	if err != nil {
		return nil, err
	}
	header := f.Text(Span{0, f.span(f.syntax.Name).End})
	end := Span{len(header), len(header)}
	var edits []Edit
	keep := func(d Decl, until int, rest string) {
		edits = append(edits, Edit{At: end, Text: "\n\n", From: f, Piece: Span{d.Doc.Start, until}}, Edit{At: end, Text: rest})
	}
	for _, d := range f.Decls {
		if d.IsStep() {
			keep(d, d.Head.End, "{\n\t"+d.Step.BlankBody()+"\n}")
		} else if gen, ok := d.node.(*ast.GenDecl); ok {
			if _, marked := step.In(gen.Doc); !marked {
				continue
			}
			if fields := fieldsOf(gen); fields != nil {
				keep(d, f.span(fields.Fields).Start, "{\n\t// The fields are yours to choose.\n}")
			} else {
				keep(d, d.Head.End, "")
			}
		}
	}
	if edits == nil {
		return nil, nil
	}
	skeleton, err := Parse(name, []byte(header+"\n"))
	if err == nil {
		skeleton, err = skeleton.Apply(nil, edits...)
	}
	if err != nil {
		return nil, err
	}
	return skeleton.Src, nil
}

// fieldsOf returns the struct that gen declares, or nil.
func fieldsOf(gen *ast.GenDecl) *ast.StructType {
	if len(gen.Specs) != 1 {
		return nil
	}
	spec, ok := gen.Specs[0].(*ast.TypeSpec)
	if !ok {
		return nil
	}
	fields, _ := spec.Type.(*ast.StructType)
	return fields
}
