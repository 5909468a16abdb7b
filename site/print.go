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
	twin        = regexp.MustCompile(`(<details class="twin")>`)
)

// printView puts the whole book in one page. Anchors take their page's name,
// and the contracts for other systems are unfolded, since paper cannot be clicked.
func printView(book []*render.Page) theme.View {
	view := theme.View{Title: "The whole book", Book: book, Whole: true}
	for _, page := range book {
		body := headingID.ReplaceAllLiteralString(string(page.Body), ` id="`+page.Name+"--")
		body = linkInPage.ReplaceAllLiteralString(body, ` href="#`+page.Name+"--")
		body = linkToPage.ReplaceAllString(body, ` href="#_$1"`)
		body = linkToPlace.ReplaceAllString(body, ` href="#$1--`)
		article := *page
		article.Body = template.HTML(twin.ReplaceAllString(body, "$1 open>"))
		view.Articles = append(view.Articles, &article)
	}
	return view
}
