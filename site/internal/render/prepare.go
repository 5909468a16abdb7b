package render

import (
	"fmt"
	"html"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"

	"github.com/edo/edo/internal/book/lesson"
)

// prepare gives headings their anchors and links their addresses.
func (w *writer) prepare(doc ast.Node) {
	_ = ast.Walk(doc, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.CodeSpan:
			return ast.WalkSkipChildren, nil
		case *ast.Heading:
			w.addHeading(node)
		case *ast.Link:
			node.Destination = []byte(w.resolve(string(node.Destination), w.line(node)))
		case *ast.Image:
			w.fault(w.line(node), "pictures are SVG, placed with {{figure NAME}}")
		case *ast.Paragraph, *ast.TextBlock, *east.TableCell:
			w.checkProse(node)
		}
		return ast.WalkContinue, nil
	})
}

var (
	strayDirective = regexp.MustCompile(`\{\{(code|step|run|replay|game|figure|map)\b`)
	strayReference = regexp.MustCompile(`(?:^|\s)\[[^]]*\](\[[^]]+\])`)
	chapterPrefix  = regexp.MustCompile(`^(Chapter )?\d+[.:] +`)
	apostrophes    = strings.NewReplacer("'", "", "’", "")
	notInAnchor    = regexp.MustCompile(`[^\pL\pN_]+`)
)

// checkProse finds markup that Markdown has treated as plain text, with no error.
func (w *writer) checkProse(node ast.Node) {
	prose := w.prose(node)
	if strayDirective.MatchString(prose) {
		w.fault(w.line(node), "a directive in this paragraph must stand alone on its line")
	}
	if found := strayReference.FindStringSubmatch(prose); found != nil {
		w.fault(w.line(node), "broken link: nothing defines %s", found[1])
	}
}

func (w *writer) addHeading(node *ast.Heading) {
	h := Heading{Level: node.Level, Text: w.plain(node)}
	if node.Level == 1 {
		if w.Title != "" {
			w.fault(w.line(node), `a page has one "# " heading; sections start with "## "`)
		}
		w.Title = chapterPrefix.ReplaceAllString(h.Text, "")
		return
	}
	stem := strings.Trim(notInAnchor.ReplaceAllString(apostrophes.Replace(strings.ToLower(h.Text)), "-"), "-")
	if id, title, ok := lesson.StepHeading(h.Text); ok {
		stem, h.Step, h.Text = id.Anchor(), id.String(), title
		if w.HasAnchor(stem) {
			w.fault(w.line(node), "step %s has two headings", id)
		}
	}
	h.Anchor = stem
	for n := 1; w.HasAnchor(h.Anchor); n++ {
		h.Anchor = fmt.Sprintf("%s-%d", stem, n)
	}
	w.Headings = append(w.Headings, h)
	node.SetAttributeString("id", h.Anchor)
}

// HasAnchor reports whether one of the page's headings has the anchor.
func (p *Page) HasAnchor(anchor string) bool {
	return slices.ContainsFunc(p.Headings, func(h Heading) bool { return h.Anchor == anchor })
}

// resolve turns a link as an author writes it into an address in the site.
func (w *writer) resolve(written string, line int) string {
	target, err := url.Parse(written)
	if err != nil {
		w.fault(line, "broken link: %w", err)
		return "#"
	}
	if target.Scheme == "https" || target.Scheme == "http" {
		return written
	}
	link := Link{URL: w.URL(), Anchor: target.Fragment, Line: line}
	if !strings.HasPrefix(written, "#") {
		i := slices.IndexFunc(w.pages, func(p lesson.Page) bool {
			return p.Source == path.Join(w.Dir(), target.Path) || p.URL() == target.Path
		})
		if i < 0 {
			w.fault(line, "broken link: %q is not a page of the book", written)
			return "#"
		}
		link.URL = w.pages[i].URL()
	}
	if link.Anchor == "" {
		return link.URL
	}
	w.Links = append(w.Links, link)
	return link.URL + "#" + link.Anchor
}

// plain returns the words under node, without their markup.
func (w *writer) plain(node ast.Node) string { return w.words(node, true) }

// prose is plain without the code.
func (w *writer) prose(node ast.Node) string { return w.words(node, false) }

func (w *writer) words(node ast.Node, withCode bool) string {
	var out strings.Builder
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		switch child := child.(type) {
		case *ast.Text:
			out.Write(child.Value(w.src))
		case *ast.String:
			out.WriteString(html.UnescapeString(string(child.Value)))
		default:
			if withCode || child.Kind() != ast.KindCodeSpan {
				out.WriteString(w.words(child, withCode))
			}
		}
	}
	return out.String()
}
