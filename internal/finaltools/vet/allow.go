package vet

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
)

const directive = "//edo:allow"

// An allowance is a directive, which excuses one line from one check.
type allowance struct {
	pos  token.Pos
	used bool
}

// A line is what an allowance covers.
type line struct {
	file   *token.File
	number int
	check  string
}

func (p *pass) lineOf(pos token.Pos, check string) line {
	return line{p.Fset.File(pos), p.Fset.PositionFor(pos, false).Line, check}
}

func (p *pass) readAllowances() {
	p.allowances = map[line]*allowance{}
	for _, file := range p.Files {
		var code map[line]bool
		for _, group := range file.Comments {
			for _, comment := range group.List {
				words := strings.Fields(comment.Text)
				if words[0] != directive {
					continue
				}
				if len(words) < 3 || !slices.Contains(checkNames, words[1]) {
					p.reportDirective(comment.Pos(), "this directive needs a check and a reason; write %s CHECK REASON, where CHECK is one of %s",
						directive, strings.Join(checkNames, ", "))
					continue
				}
				if code == nil {
					code = p.linesOfCode(file)
				}
				covered := p.lineOf(comment.Pos(), words[1])
				if !code[p.lineOf(comment.Pos(), "")] {
					covered = p.lineOf(group.End(), words[1])
					covered.number++
				}
				p.allowances[covered] = &allowance{pos: comment.Pos()}
			}
		}
	}
}

func (p *pass) linesOfCode(file *ast.File) map[line]bool {
	code := map[line]bool{}
	ast.Inspect(file, func(n ast.Node) bool {
		if _, isComment := n.(*ast.CommentGroup); isComment || n == nil {
			return false
		}
		code[p.lineOf(n.Pos(), "")], code[p.lineOf(n.End(), "")] = true, true
		return true
	})
	return code
}

// allowed reports whether a directive excuses pos from check, and notes its use.
func (p *pass) allowed(check string, pos token.Pos) bool {
	a := p.allowances[p.lineOf(pos, check)]
	if a != nil {
		a.used = true
	}
	return a != nil
}

// report reports a finding, in the form "what is wrong; the remedy".
func (p *pass) report(check string, pos token.Pos, format string, args ...any) {
	if !p.allowed(check, pos) {
		p.Report(analysis.Diagnostic{Pos: pos, Category: check, Message: fmt.Sprintf(format, args...)})
	}
}

func (p *pass) reportUnusedAllowances() {
	for covered, a := range p.allowances {
		if !a.used {
			p.reportDirective(a.pos, "this directive allows nothing: the %s check has no finding on its line; delete it", covered.check)
		}
	}
}

func (p *pass) reportDirective(pos token.Pos, format string, args ...any) {
	p.Report(analysis.Diagnostic{Pos: pos, Category: "allow", Message: fmt.Sprintf(format, args...)})
}
