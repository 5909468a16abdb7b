// Package search makes the index that the theme's search.js reads.
package search

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/edo/edo/site/internal/render"
)

// A section is one search result: the text from a heading to the next.
type section struct {
	URL   string `json:"url"`
	Page  string `json:"page"`
	Title string `json:"title"`
	Text  string `json:"text"`
}

type index struct {
	Sections []section `json:"sections"`
	Names    []name    `json:"names"`
}

// Script returns the script that gives search.js the book's text, and the places where names are taught.
func Script(book []*render.Page) ([]byte, error) {
	var x index
	for _, page := range book {
		if err := x.addPage(page); err != nil {
			return nil, err
		}
	}
	// A glossary's link may be to a heading that starts no section.
	x.Names = slices.DeleteFunc(x.Names, func(n name) bool {
		return !slices.ContainsFunc(x.Sections, func(s section) bool { return s.URL == n.URL })
	})
	slices.SortStableFunc(x.Names, func(a, b name) int { return int(a.claim - b.claim) })
	data, err := json.Marshal(x)
	return fmt.Appendf(nil, "window.edoIndex = %s;\n", data), err
}

func (x *index) addPage(page *render.Page) error {
	doc, err := html.Parse(strings.NewReader(string(page.Body)))
	if err != nil {
		return err
	}
	x.Sections = append(x.Sections, section{URL: page.URL(), Page: page.Title, Title: page.Title})
	x.namePage(page)
	body := doc.LastChild.LastChild
	for node := range body.ChildNodes() {
		if last := &x.Sections[len(x.Sections)-1]; is(node, "h2", "h3") {
			x.Sections = append(x.Sections, section{URL: page.URL() + "#" + attribute(node, "id"), Page: page.Title, Title: words(node)})
		} else {
			last.Text = strings.TrimSpace(last.Text + " " + words(node))
		}
		x.nameWithin(node, page)
	}
	return nil
}

func is(node *html.Node, tags ...string) bool {
	return node.Type == html.ElementNode && slices.Contains(tags, node.Data)
}

func attribute(node *html.Node, key string) string {
	for _, a := range node.Attr {
		if a.Key == key {
			return a.Val
		}
	}
	return ""
}

// leftOut reports whether node may give an answer away, or is a picture, or is the same on every card.
func leftOut(node *html.Node) bool {
	class := attribute(node, "class")
	return is(node, "svg") || is(node, "details") && class != "twin" || class == "card-title" || class == "typed-in"
}

func words(node *html.Node) string {
	var out strings.Builder
	writeText(&out, node)
	return strings.Join(strings.Fields(out.String()), " ")
}

func writeText(out *strings.Builder, node *html.Node) {
	if node.Type == html.TextNode {
		out.WriteString(node.Data)
	} else if !leftOut(node) {
		for child := range node.ChildNodes() {
			writeText(out, child)
		}
		if is(node, "div", "p", "br", "li", "pre", "summary") {
			out.WriteByte(' ')
		}
	}
}
