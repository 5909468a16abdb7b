package render

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"

	"github.com/edo/edo/internal/book/lesson"
)

// RegisterFuncs names the nodes that the book renders in its own way.
func (w *writer) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	// A leaf is written whole; a wrapper is written before and after its children.
	leaf := func(kind ast.NodeKind, html func(ast.Node) string) {
		r.Register(kind, func(out util.BufWriter, _ []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
			if !entering {
				return ast.WalkContinue, nil
			}
			_, err := out.WriteString(html(node))
			return ast.WalkSkipChildren, err
		})
	}
	wrapper := func(kind ast.NodeKind, html func(ast.Node, bool) string) {
		r.Register(kind, func(out util.BufWriter, _ []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
			_, err := out.WriteString(html(node, entering))
			return ast.WalkContinue, err
		})
	}
	leaf(lesson.KindDirective, w.directive)
	leaf(ast.KindFencedCodeBlock, w.fence)
	leaf(ast.KindCodeBlock, w.fence)
	leaf(ast.KindRawHTML, w.rawHTML)
	leaf(ast.KindHTMLBlock, w.rawHTML)
	wrapper(ast.KindHeading, w.heading)
	wrapper(ast.KindBlockquote, w.blockquote)
	wrapper(lesson.KindMarker, w.marker)
	wrapper(east.KindTable, w.table)
}

func (w *writer) heading(node ast.Node, entering bool) string {
	level := node.(*ast.Heading).Level
	id, _ := node.AttributeString("id")
	anchor, _ := id.(string)
	switch {
	case level == 1:
		// The frame shows the title.
		node.RemoveChildren(node)
		return ""
	case entering:
		return fmt.Sprintf(`<h%d id="%s">`, level, escape(anchor))
	}
	return fmt.Sprintf(`<a class="anchor" href="#%s" aria-label="Link to this section"></a></h%d>`+"\n", escape(anchor), level)
}

var (
	allowedHTML = regexp.MustCompile(`^(</?(kbd|sub|sup)>|<br ?/?>)$`)
	htmlComment = regexp.MustCompile(`(?s)<!--.*?-->`)
)

func (w *writer) rawHTML(node ast.Node) string {
	var raw string
	if inline, ok := node.(*ast.RawHTML); ok {
		raw = string(inline.Segments.Value(w.src))
	} else {
		block := node.(*ast.HTMLBlock)
		raw = string(block.Lines().Value(w.src))
		if block.HasClosure() {
			raw += string(block.ClosureLine.Value(w.src))
		}
		raw = strings.TrimSpace(raw)
	}
	if htmlComment.ReplaceAllString(raw, "") == "" {
		return ""
	} else if allowedHTML.MatchString(raw) {
		return raw
	}
	return w.fault(w.line(node), "%.40q would be read as HTML: put it in backquotes", raw)
}

func (w *writer) directive(node ast.Node) string {
	n := node.(*lesson.DirectiveNode)
	d, err := n.Directive, n.Err
	var html string
	if err == nil {
		switch d.Name {
		case "code":
			html, err = w.code(d)
		case "step":
			html, err = w.card(d.Step, w.line(node))
		case "run":
			html, err = w.run(d)
		case "replay":
			html, err = w.replay(d)
		case "figure":
			html, err = w.drawing(d.Args[0])
		case "game":
			html, err = w.game(d.Args[0], node)
		case "map":
			html, err = w.runtimeMap(d.Args)
		}
	}
	if err != nil {
		return w.fault(w.line(node), "%w", err)
	}
	return html
}
