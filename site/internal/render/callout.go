package render

import (
	"fmt"
	"strings"

	"github.com/yuin/goldmark/ast"

	"github.com/edo/edo/internal/book/lesson"
)

// A callout is a block quote whose first line is a marker. A later
// [!ANSWER] marker folds the rest of the quote away. A trap is folded whole.

// calloutNames gives the word that heads each kind of callout.
var calloutNames = map[string]string{
	"aside": "", "note": "Note", "warning": "Take care", "invariant": "The invariant",
	"predict": "Predict", "checkpoint": "Checkpoint", "question": "Question",
	trapLabel: "After you have tried",
}

const answerLabel, trapLabel = "answer", "trap"

func label(node ast.Node) string {
	if marker, ok := node.(*lesson.MarkerNode); ok {
		return marker.Label
	}
	return ""
}

// answered reports whether node, or a sibling before it, starts an answer.
func answered(node ast.Node) bool {
	for ; node != nil; node = node.PreviousSibling() {
		if label(node) == answerLabel {
			return true
		}
	}
	return false
}

func (w *writer) blockquote(node ast.Node, entering bool) string {
	kind := label(node.FirstChild())
	switch {
	case kind == "" && entering:
		return "<blockquote>\n"
	case kind == "":
		return "</blockquote>\n"
	case kind == trapLabel && entering:
		return `<details class="trap">`
	case kind == trapLabel:
		return "</details>\n"
	case entering && kind == "aside":
		return `<div class="aside" role="note">`
	case entering:
		return fmt.Sprintf(`<div class="callout %s" role="note">`, kind)
	case answered(node.LastChild()):
		return "</details></div>\n"
	}
	return "</div>\n"
}

func (w *writer) marker(node ast.Node, entering bool) string {
	kind, quote := label(node), node.Parent()
	name, known := calloutNames[kind]
	inCallout := quote.Kind() == ast.KindBlockquote && label(quote.FirstChild()) != ""
	opens := inCallout && known && node == quote.FirstChild()
	folds := inCallout && label(quote.FirstChild()) != trapLabel && kind == answerLabel && !answered(node.PreviousSibling())
	switch {
	case folds && entering && node.HasChildren():
		return `<details class="answer"><summary>Answer</summary><p>`
	case folds && entering:
		return `<details class="answer"><summary>Answer</summary>`
	case folds && node.HasChildren():
		return "</p>"
	case opens && kind == trapLabel && entering:
		return `<summary><span class="kind">` + name + "</span> "
	case opens && kind == trapLabel:
		return "</summary>\n"
	case opens && entering:
		return `<p class="callout-title"><span class="kind">` + name + "</span> "
	case opens:
		return "</p>\n"
	case !folds && entering:
		return w.fault(w.line(node), "[!%s] cannot stand here: a block quote may start with ASIDE, NOTE, WARNING, "+
			"INVARIANT, PREDICT, CHECKPOINT or QUESTION, and hold one ANSWER; or with TRAP", strings.ToUpper(kind))
	}
	return ""
}
