package render

import (
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
)

// phoneLetters is about how many letters of a row fit a phone in two lines.
const phoneLetters = 70

// table marks a table whose cells are too long for a phone's columns. The theme then
// stacks each row's cells, under the labels that they are given here.
func (w *writer) table(node ast.Node, entering bool) string {
	if !entering {
		return "</table></div>\n"
	}
	class, header := "table", node.FirstChild()
	for row := header.NextSibling(); row != nil; row = row.NextSibling() {
		if header.ChildCount() > 2 && utf8.RuneCountInString(w.plain(row)) > phoneLetters {
			class = "table wordy"
		}
		for cell, head := row.FirstChild(), header.FirstChild(); cell != nil && head != nil; cell, head = cell.NextSibling(), head.NextSibling() {
			cell.SetAttributeString("data-label", w.plain(head))
		}
	}
	return `<div class="` + class + `" tabindex="0"><table>`
}
