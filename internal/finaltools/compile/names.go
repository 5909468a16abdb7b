package compile

import (
	"go/ast"
	"go/token"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// names is a set of identifiers that are in use.
type names map[string]bool

// claim takes and returns the first of want, want2, want3... that is free, both
// here and in every one of others.
func (n names) claim(want string, others ...names) string {
	name := want
	for i := 2; n[name] || token.IsKeyword(name) || anyHas(others, name); i++ {
		name = want + strconv.Itoa(i)
	}
	n[name] = true
	return name
}

func anyHas(sets []names, name string) bool {
	for _, set := range sets {
		if set[name] {
			return true
		}
	}
	return false
}

// identifiersIn returns every name under root except those that follow a dot.
func identifiersIn(root ast.Node) names {
	found := names{}
	ast.PreorderStack(root, nil, func(n ast.Node, stack []ast.Node) bool {
		if id, ok := n.(*ast.Ident); ok {
			if selector, ok := stack[len(stack)-1].(*ast.SelectorExpr); !ok || selector.Sel != id {
				found[id.Name] = true
			}
		}
		return true
	})
	return found
}

// identifiersOf returns the words of a piece of Go.
func identifiersOf(text string) names {
	found := names{}
	for _, word := range strings.FieldsFunc(text, isNotInIdentifier) {
		found[word] = true
	}
	return found
}

func isNotInIdentifier(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// nameOf suggests a name for the value of e: read for conn.Read(buf).
func nameOf(e ast.Expr, otherwise string) string {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if name := lowerFirst(e.Name); !token.IsKeyword(name) {
			return name
		}
		return lowerFirst(e.Name) + upperFirst(otherwise)
	case *ast.SelectorExpr:
		return nameOf(e.Sel, otherwise)
	case *ast.CallExpr:
		return nameOf(e.Fun, otherwise)
	case *ast.IndexExpr:
		return nameOf(e.X, otherwise)
	case *ast.IndexListExpr:
		return nameOf(e.X, otherwise)
	case *ast.StarExpr:
		return nameOf(e.X, otherwise)
	case *ast.UnaryExpr:
		return nameOf(e.X, otherwise)
	case *ast.CompositeLit:
		return nameOf(e.Type, otherwise)
	}
	return otherwise
}

func lowerFirst(s string) string { return mapFirst(s, unicode.ToLower) }
func upperFirst(s string) string { return mapFirst(s, unicode.ToUpper) }

func mapFirst(s string, to func(rune) rune) string {
	first, size := utf8.DecodeRuneInString(s)
	return string(to(first)) + s[size:]
}
