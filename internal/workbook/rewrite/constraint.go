package rewrite

import (
	"go/build/constraint"
	"strings"
)

// buildLine returns f's //go:build line and where it is, or nil.
func (f *File) buildLine() (constraint.Expr, Span) {
	for _, group := range f.syntax.Comments {
		for _, comment := range group.List {
			if comment.Pos() < f.syntax.Package && constraint.IsGoBuild(comment.Text) {
				expr, _ := constraint.Parse(comment.Text) // the go command reports a bad one
				return expr, f.span(comment)
			}
		}
	}
	return nil, Span{}
}

// Mentions reports whether f's //go:build line has the given text.
func (f *File) Mentions(text string) bool {
	expr, _ := f.buildLine()
	return expr != nil && strings.Contains(expr.String(), text)
}

// Exclude is the edit that keeps f out of builds for a system, and out of no others.
func (f *File) Exclude(system string) Edit {
	var not constraint.Expr = &constraint.NotExpr{X: &constraint.TagExpr{Tag: system}}
	if expr, at := f.buildLine(); expr != nil {
		return Edit{At: at, Text: "//go:build " + (&constraint.AndExpr{X: expr, Y: not}).String()}
	}
	start := 0
	if strings.HasPrefix(string(f.Src), byteOrderMark) {
		start = len(byteOrderMark)
	}
	return Edit{At: Span{start, start}, Text: "//go:build " + not.String() + "\n\n"}
}
