// Package render turns one page's Markdown into HTML, with the code, figures
// and recorded runs that its directives name.
package render

import (
	"html/template"
	"io/fs"
	"strconv"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/edo/edo/internal/book/lesson"
	"github.com/edo/edo/internal/kit/step"
)

// A Page is a rendered page, without the frame that all pages share.
type Page struct {
	lesson.Page
	Chapter  int // 0 unless the page is a lesson
	Title    string
	Body     template.HTML
	Headings []Heading
	Links    []Link
	Cards    []Card
	Faults   []error // each starts with the page's file and a line
}

// A Heading is a place that a link may point to.
type Heading struct {
	Level  int
	Anchor string
	Text   string // of a step's heading, the title alone
	Step   string // "3.2" or "chat.2", or empty
}

// Number is how the sidebar numbers a step's heading. A project's name would not fit.
func (h Heading) Number() string { return strings.TrimLeft(h.Step, "abcdefghijklmnopqrstuvwxyz.") }

// A Card is a step, and the names of what the reader writes in it, as in "waker.Task.Run".
type Card struct {
	Step  step.ID
	Names []string
}

// A Link is a reference to a page of the book, to be checked once all are rendered.
type Link struct {
	URL, Anchor string
	Line        int
}

// A writer is the state of rendering one page.
type writer struct {
	*Page
	root     fs.FS
	pages    []lesson.Page
	markdown goldmark.Markdown
	src      []byte
	hintLine int // while src is a hint, the line of its step's card

	decls    map[string][]lesson.Decl // by package or file
	starters []lesson.Decl
	hints    map[step.ID][]string
	cards    map[step.ID]bool
	figures  int
}

// Render renders page, one of pages. It continues after a fault, and leaves a mark in its place.
func Render(root fs.FS, pages []lesson.Page, page lesson.Page) *Page {
	w := &writer{Page: &Page{Page: page}, root: root, pages: pages, decls: map[string][]lesson.Decl{}, cards: map[step.ID]bool{}}
	w.markdown = lesson.Markdown(
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(w, 1))),
		// Only quotes are curled: "--json" and "./..." must stay as they are typed.
		goldmark.WithExtensions(extension.NewTypographer(extension.WithTypographicSubstitutions(
			map[extension.TypographicPunctuation][]byte{
				extension.EnDash: nil, extension.EmDash: nil, extension.Ellipsis: nil,
				extension.LeftAngleQuote: nil, extension.RightAngleQuote: nil,
			}))),
	)
	src, err := lesson.ReadFile(root, page.Source)
	if err != nil {
		w.fault(1, "%w", err)
	}
	if page.Part == lesson.Chapters {
		number, _, _ := strings.Cut(page.Name, "-")
		w.Chapter, _ = strconv.Atoi(number)
	}
	hasSteps := page.Part == lesson.Chapters || page.IsProject()
	if hasSteps {
		w.readSteps()
	}
	w.Body = template.HTML(w.convert(src))
	if w.Title == "" {
		w.Title = page.Name
		w.fault(1, `start the page with its title, as in "# The waker"`)
	}
	if hasSteps {
		w.checkEveryStepHasACard()
	}
	return w.Page
}

func (w *writer) convert(src []byte) string {
	w.src = src
	doc := w.markdown.Parser().Parse(text.NewReader(src))
	w.prepare(doc)
	var out strings.Builder
	if err := w.markdown.Renderer().Render(&out, src, doc); err != nil {
		w.fault(1, "%w", err)
	}
	return out.String()
}

func (w *writer) line(node ast.Node) int {
	if w.hintLine != 0 {
		return w.hintLine
	}
	return lesson.Line(w.src, node)
}

// fault records a fault, and returns the HTML that marks it in a preview.
func (w *writer) fault(line int, format string, args ...any) string {
	if w.hintLine != 0 {
		format = "in this step's hints: " + format
	}
	err := lesson.Fault(w.Source, line, format, args...)
	w.Faults = append(w.Faults, err)
	return `<span class="fault">` + escape(err.Error()) + "</span>\n"
}

func escape(text string) string { return template.HTMLEscapeString(text) }
