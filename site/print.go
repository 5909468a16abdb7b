package site

import (
	"html/template"
	"regexp"

	"github.com/edo/edo/site/internal/render"
	"github.com/edo/edo/site/internal/theme"
)

// Quotes in a page's text are escaped, so these match only attributes.
var (
	headingID   = regexp.MustCompile(` id="`)
	linkInPage  = regexp.MustCompile(` href="#`)
	linkToPage  = regexp.MustCompile(` href="([^":/#]+)\.html"`)
	linkToPlace = regexp.MustCompile(` href="([^":/#]+)\.html#`)
	foldedProse = regexp.MustCompile(`(<details class="(?:answer|trap)")>`)
)

// printView puts the whole book in one page. Anchors take their page's name,
// and answers and traps are unfolded, since paper cannot be clicked. Solutions are not.
func printView(book []*render.Page) theme.View {
	view := theme.View{Title: "The whole book", Book: book}
	for _, page := range book {
		body := headingID.ReplaceAllLiteralString(string(page.Body), ` id="`+page.Name+"--")
		body = linkInPage.ReplaceAllLiteralString(body, ` href="#`+page.Name+"--")
		body = linkToPage.ReplaceAllString(body, ` href="#_$1"`)
		body = linkToPlace.ReplaceAllString(body, ` href="#$1--`)
		article := *page
		article.Body = template.HTML(foldedProse.ReplaceAllString(body, "$1 open>"))
		view.Articles = append(view.Articles, &article)
	}
	return view
}
