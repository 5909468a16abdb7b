package compile

import (
	"bytes"
	"go/ast"
	"go/build/constraint"
	"slices"
)

const tag = "edo"

// A buildLine is a source file's //go:build line, if it has one.
type buildLine struct {
	comment  *ast.Comment
	others   constraint.Expr // all that it requires except !edo; nil for nothing
	excludes bool            // it has the !edo already
}

func readBuildLine(syntax *ast.File) (line buildLine, refused *refusal) {
	for _, group := range syntax.Comments {
		for _, c := range group.List {
			switch {
			case c.Pos() > syntax.Package:
			case constraint.IsPlusBuild(c.Text):
				refused = &refusal{c.Pos(), "the file has a // +build line", "run `go fix`, which leaves only //go:build"}
			case constraint.IsGoBuild(c.Text):
				expr, _ := constraint.Parse(c.Text) // the go command has accepted it
				line.comment = c
				line.others, line.excludes = withoutExclusion(expr)
				if line.others != nil && identifiersOf(line.others.String())[tag] {
					refused = &refusal{c.Pos(), "the file's build constraint uses the tag edo", "leave that tag to edo compile"}
				}
			}
		}
	}
	return line, refused
}

// withoutExclusion takes !edo out of a && b && !edo.
func withoutExclusion(expr constraint.Expr) (rest constraint.Expr, found bool) {
	if both, ok := expr.(*constraint.AndExpr); ok {
		x, inX := withoutExclusion(both.X)
		y, inY := withoutExclusion(both.Y)
		return and(x, y), inX || inY
	}
	if expr.String() == "!"+tag {
		return nil, true
	}
	return expr, false
}

func and(x, y constraint.Expr) constraint.Expr {
	switch {
	case x == nil:
		return y
	case y == nil:
		return x
	}
	return &constraint.AndExpr{X: x, Y: y}
}

func (l buildLine) forTwin() string {
	return "//go:build " + and(l.others, &constraint.TagExpr{Tag: tag}).String()
}

func (l buildLine) forSource() string {
	return "//go:build " + and(l.others, &constraint.NotExpr{X: &constraint.TagExpr{Tag: tag}}).String()
}

// constrained returns the source as it is on disk, with !edo added and every other
// byte as it was.
func (f *file) constrained() []byte {
	if f.build.excludes {
		return f.original
	}
	text, _ := bytes.CutPrefix(f.original, []byte("\ufeff"))
	byteOrderMark, lines := f.original[:len(f.original)-len(text)], bytes.SplitAfter(text, []byte("\n"))
	if c := f.build.comment; c != nil {
		i := f.position(c.Pos()).Line - 1
		lines[i] = bytes.Replace(lines[i], []byte(c.Text), []byte(f.build.forSource()), 1)
		return slices.Concat(byteOrderMark, bytes.Join(lines, nil))
	}
	newline := "\n"
	if bytes.HasSuffix(lines[0], []byte("\r\n")) {
		newline = "\r\n"
	}
	return slices.Concat(byteOrderMark, []byte(f.build.forSource()+newline+newline), text)
}
