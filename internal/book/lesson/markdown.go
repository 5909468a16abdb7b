package lesson

import (
	"bytes"
	"regexp"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// The kinds of node that the book adds to Markdown.
var (
	KindDirective = ast.NewNodeKind("Directive")
	KindMarker    = ast.NewNodeKind("Marker")
)

// A DirectiveNode is a line that starts with "{{". Err says what is wrong with it.
type DirectiveNode struct {
	ast.BaseBlock
	Directive Directive
	Err       error
}

func (n *DirectiveNode) Kind() ast.NodeKind         { return KindDirective }
func (n *DirectiveNode) Dump(src []byte, level int) { ast.DumpHelper(n, src, level, nil, nil) }

// A MarkerNode is a line such as "[!INVARIANT] Title". Its children are the title.
type MarkerNode struct {
	ast.BaseBlock
	Label string
}

func (n *MarkerNode) Kind() ast.NodeKind         { return KindMarker }
func (n *MarkerNode) Dump(src []byte, level int) { ast.DumpHelper(n, src, level, nil, nil) }

// Markdown returns a parser and renderer of the book's Markdown. Rendering
// the nodes above is left to the caller's options.
func Markdown(options ...goldmark.Option) goldmark.Markdown {
	return goldmark.New(append(options,
		goldmark.WithExtensions(extension.Table, extension.Strikethrough),
		goldmark.WithParserOptions(parser.WithBlockParsers(util.Prioritized(lineParser{}, 950))),
	)...)
}

// lineParser reads the two kinds of block that take exactly one line.
type lineParser struct{}

var marker = regexp.MustCompile(`^\s*\[!([A-Za-z]+)\]`)

func (lineParser) Open(_ ast.Node, reader text.Reader, _ parser.Context) (ast.Node, parser.State) {
	line, segment := reader.PeekLine()
	var node ast.Node
	if bytes.HasPrefix(bytes.TrimSpace(line), []byte("{{")) {
		d, err := ParseDirective(string(line))
		row, _ := reader.Position()
		d.Line = row + 1
		node = &DirectiveNode{Directive: d, Err: err}
	} else if found := marker.FindSubmatch(line); found != nil {
		node = &MarkerNode{Label: string(bytes.ToLower(found[1]))}
		title := text.NewSegment(segment.Start+len(found[0])-segment.Padding, segment.Stop)
		title = title.TrimLeftSpace(reader.Source())
		if title = title.TrimRightSpace(reader.Source()); !title.IsEmpty() {
			node.Lines().Append(title)
		}
	} else {
		return nil, parser.NoChildren
	}
	reader.AdvanceToEOL()
	return node, parser.NoChildren
}

func (lineParser) Trigger() []byte                                             { return []byte("{[") }
func (lineParser) Continue(ast.Node, text.Reader, parser.Context) parser.State { return parser.Close }
func (lineParser) Close(ast.Node, text.Reader, parser.Context)                 {}
func (lineParser) CanInterruptParagraph() bool                                 { return true }
func (lineParser) CanAcceptIndentedLine() bool                                 { return false }
