package search

import (
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/net/html"

	"github.com/edo/edo/internal/book/lesson"
	"github.com/edo/edo/site/internal/render"
)

// A name is something that a reader may ask for, and a section that teaches it.
type name struct {
	Name  string `json:"name"`
	URL   string `json:"url"`
	Says  string `json:"says,omitempty"` // starts the excerpt
	claim claim
}

// A claim is a section's reason to teach a name. The strongest is first.
type claim int

const (
	written   claim = iota // the reader writes it in this step
	linked                 // the glossary links it to this section, or explains it here
	defined                // it is in bold
	declared               // a listing declares it
	titled                 // it is the heading
	used                   // it is the name of an error or a constant, and the text has it
	mentioned              // it is in the glossary with no link, or in bold in the opening pages
)

var (
	arguments = regexp.MustCompile(`(\[\w+\])?\(.*\)$`)
	constant  = regexp.MustCompile(`^(\w+\.)?([A-Z_]{4,}|Err[A-Z]\w+)$`)
)

// add adds text, and the shorter ways to say it: "future.Ready(v)" is also "future.Ready" and "Ready".
func (x *index) add(c claim, text, url, says string) {
	bare := arguments.ReplaceAllString(text, "")
	if bare != text {
		x.Names = append(x.Names, name{text, url, says, c})
	}
	for more := true; more && bare != ""; _, bare, more = strings.Cut(strings.Replace(bare, "::", ".", 1), ".") {
		x.Names = append(x.Names, name{bare, url, says, c})
		if strings.ContainsAny(bare, " 0123456789") {
			break
		}
	}
}

func (x *index) namePage(page *render.Page) {
	x.add(titled, page.Title, page.URL(), "")
	x.add(titled, page.Name, page.URL(), "")
	if page.Chapter != 0 {
		x.add(titled, fmt.Sprint("Chapter ", page.Chapter), page.URL(), "")
	}
	for _, card := range page.Cards {
		url, says := page.URL()+"#"+card.Step.Anchor(), card.Step.Title()
		if card.Names != nil {
			says += ": you write " + strings.Join(card.Names, ", ")
		}
		x.add(written, card.Step.String(), url, says)
		x.add(written, card.Step.Label(), url, says)
		c := written
		if page.IsProject() {
			c = defined // a project uses the chapters' names again
		}
		for _, symbol := range card.Names {
			x.add(c, symbol, url, says)
		}
	}
}

// nameWithin adds the names under node, which is in the last section.
func (x *index) nameWithin(node *html.Node, page *render.Page) {
	here := x.Sections[len(x.Sections)-1].URL
	switch glossary := page.Part == lesson.Back; {
	case leftOut(node):
		return
	case glossary && is(node, "h3"):
		x.add(linked, words(node), here, "")
	case is(node, "h2", "h3"):
		text := words(node)
		if _, title, ok := lesson.StepHeading(text); ok {
			text = title
		}
		x.add(titled, text, here, "")
	case glossary && is(node, "tr") && is(node.Parent, "tbody"):
		x.nameRow(node, here)
	case glossary && is(node, "strong") && is(node.Parent, "a"):
		x.add(linked, words(node), attribute(node.Parent, "href"), "")
	case is(node, "strong") && (glossary || page.Part == lesson.Front):
		x.add(mentioned, words(node), here, "")
	case is(node, "strong"):
		x.add(defined, words(node), here, "")
	case is(node, "code") && !glossary && constant.MatchString(words(node)):
		x.add(used, words(node), here, "")
	}
	for symbol := range strings.FieldsSeq(attribute(node, "data-declares")) {
		x.add(declared, symbol, here, "")
	}
	for child := range node.ChildNodes() {
		x.nameWithin(child, page)
	}
}

// nameRow adds the terms of a row of the glossary, which are in every cell but the last. They lead where the row's first link does.
func (x *index) nameRow(row *html.Node, here string) {
	c, url := mentioned, here
	var cells, terms []string
	for node := range row.Descendants() {
		if is(node, "td") {
			cells = append(cells, words(node))
		} else if is(node, "a") && c == mentioned {
			c, url = linked, attribute(node, "href")
		}
	}
	for cell := range row.ChildNodes() {
		if !is(cell, "td") || words(cell) == cells[len(cells)-1] {
			continue
		}
		term, _, _ := strings.Cut(words(cell), ": ")
		terms = append(terms, term)
		for node := range cell.Descendants() {
			if is(node, "code", "a") && words(node) != term {
				terms = append(terms, words(node))
			}
		}
	}
	for _, term := range terms {
		x.add(c, term, url, strings.Join(cells, " · "))
	}
}
