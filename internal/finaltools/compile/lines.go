package compile

import (
	"bytes"
	"fmt"
	"go/format"
	"go/scanner"
	"go/token"
	"strconv"
	"strings"
)

// A twin's //line directives can be placed only after gofmt has run. Until
// then the text carries marks: a line number between two NULs, which Go source
// cannot contain. A mark holds to the end of its line.
const (
	unmarked = 0
	ownLine  = -1 // the twin's own numbering starts again here
)

func mark(line int) string { return "\x00" + strconv.Itoa(line) + "\x00" }

// marked returns p's text, with a mark on each line that comes from the source.
func (f *file) marked(p piece) string {
	if !p.pos.IsValid() {
		return p.text
	}
	lines := strings.Split(p.text, "\n")
	for i := range lines {
		lines[i] = mark(f.lineOf(p.pos)+i) + lines[i]
	}
	return strings.Join(lines, "\n")
}

// finish formats a twin, and turns its marks into directives.
func finish(marked, sourceName, twinName string) ([]byte, error) {
	plain, lineAt := unmark(marked)
	formatted, err := format.Source(plain)
	if err != nil {
		return nil, err
	}
	wanted := wantedLines(plain, lineAt, formatted)

	var out bytes.Buffer
	next := unmarked // the source line that the next line counts as
	for i, line := range bytes.SplitAfter(formatted, []byte("\n")) {
		switch want := wanted[i+1]; {
		case want.line == ownLine:
			fmt.Fprintf(&out, "//line %s:1\n\n", twinName)
			next = unmarked
		case want.line == unmarked || want.line == next:
		case want.isDoc: // an empty line keeps the directive out of the comment
			fmt.Fprintf(&out, "//line %s:%d\n\n", sourceName, want.line-1)
			next = want.line
		default:
			fmt.Fprintf(&out, "//line %s:%d\n", sourceName, want.line)
			next = want.line
		}
		out.Write(line)
		if next != unmarked {
			next++
		}
	}
	if formatted, err = format.Source(out.Bytes()); err != nil { // a directive can break up a column
		return nil, err
	}

	lines := bytes.SplitAfter(formatted, []byte("\n"))
	for i, line := range lines {
		if string(line) == "//line "+twinName+":1\n" {
			lines[i] = fmt.Appendf(nil, "//line %s:%d\n", twinName, i+2)
		}
	}
	return bytes.Join(lines, nil), nil
}

// A wish is the source line that a line of output should count as.
type wish struct {
	line  int
	isDoc bool // the line begins a doc comment
}

// wantedLines carries the marks over from plain to its formatted version. Gofmt
// keeps the words in order, except that it may remove a duplicate import. So this
// counts from the end, and a line takes the mark of its first word.
func wantedLines(plain []byte, lineAt []int, formatted []byte) map[int]wish {
	before, after := wordsOf(plain), wordsOf(formatted)
	wanted := map[int]wish{}
	for i := 1; i <= min(len(before), len(after)); i++ {
		switch word, line := after[len(after)-i], lineAt[before[len(before)-i].offset]; {
		case line == ownLine:
			wanted[word.line-word.docLines] = wish{line: ownLine}
		case line == unmarked || !word.clearLine:
		case word.docLines > 0 && line > word.docLines+1:
			wanted[word.line-word.docLines] = wish{line - word.docLines, true}
		default:
			wanted[word.line] = wish{line: line}
		}
	}
	return wanted
}

// unmark returns text without its marks, and the mark that holds at each byte.
func unmark(marked string) (plain []byte, lineAt []int) {
	line := unmarked
	for i, part := range strings.Split(marked, "\x00") {
		if i%2 == 1 {
			line, _ = strconv.Atoi(part)
			continue
		}
		for _, c := range []byte(part) {
			if c == '\n' {
				line = unmarked
			}
			plain, lineAt = append(plain, c), append(lineAt, line)
		}
	}
	return plain, lineAt
}

// A word is an identifier, a keyword or a literal.
type word struct {
	offset, line int
	clearLine    bool // its line does not begin inside a string or a comment
	docLines     int  // how many lines of comment stand at the margin just above it
}

func wordsOf(src []byte) (words []word) {
	file := token.NewFileSet().AddFile("", -1, len(src))
	var s scanner.Scanner
	s.Init(file, src, nil, scanner.ScanComments)
	commentsDownTo := map[int]int{}
	for spillsInto := 0; ; {
		pos, tok, literal := s.Scan()
		position := file.PositionFor(pos, false)
		line := position.Line
		switch {
		case tok == token.EOF:
			return words
		case tok == token.COMMENT && position.Column == 1 && strings.HasPrefix(literal, "//"):
			commentsDownTo[line] = commentsDownTo[line-1] + 1
		case tok.IsLiteral() || tok.IsKeyword():
			words = append(words, word{file.Offset(pos), line, line != spillsInto, commentsDownTo[line-1]})
		}
		if n := strings.Count(literal, "\n"); n > 0 && tok != token.SEMICOLON {
			spillsInto = line + n
		}
	}
}
