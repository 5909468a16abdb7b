package render

import (
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
)

// phoneLetters is about how many letters of a row fit on one line of a phone.
const phoneLetters = 35

// table marks a table whose cells or words are too long for a phone's columns. The theme then
// stacks each row's cells, under the labels that they are given here. A pair needs no labels.
func (w *writer) table(node ast.Node, entering bool) string {
	if !entering {
		return "</table></div>\n"
	}
	header, longRow := node.FirstChild(), false
	longestWords := make([]int, header.ChildCount())
	for row := header.NextSibling(); row != nil; row = row.NextSibling() {
		longRow = longRow || utf8.RuneCountInString(w.plain(row)) > 2*phoneLetters
		cell, head := row.FirstChild(), header.FirstChild()
		for i := 0; cell != nil && head != nil; i, cell, head = i+1, cell.NextSibling(), head.NextSibling() {
			cell.SetAttributeString("data-label", w.plain(head))
			for word := range strings.FieldsSeq(w.plain(cell)) {
				longestWords[i] = max(longestWords[i], utf8.RuneCountInString(word))
			}
		}
	}
	class := "table"
	if len(longestWords) > 2 && longRow {
		class = "table wordy"
	} else if len(longestWords) == 2 && longestWords[0]+longestWords[1] > phoneLetters {
		class = "table wordy pairs"
	}
	return `<div class="` + class + `" tabindex="0"><table>`
}
