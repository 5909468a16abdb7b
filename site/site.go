// Package site generates the book.
//
// # Live progress
//
// Every page loads live.js, which does nothing as Build writes it, so a static
// copy makes no request of its own. A server that knows the reader's progress
// answers for live.js with this one line instead:
//
//	window.edoProgress = "progress.json";
//
// The pages then fetch that address every two seconds while they are visible,
// and mark the steps in the sidebar and on the cards. They expect
//
//	{"steps":[{"id":"3.2","status":"pass"}]}
//
// where a status is pass, fail or todo. A step that does not compile also has a
// "compile_error", and those that it blocks have its ID as "blocked_by". Projects that are begun come beside the steps:
//
//	"projects":[{"name":"chat","stages":[{"id":"chat.1","status":"fail"}]}]
package site

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"github.com/edo/edo/internal/book/lesson"
	"github.com/edo/edo/site/internal/render"
	"github.com/edo/edo/site/internal/search"
	"github.com/edo/edo/site/internal/theme"
)

// Build makes the site from source, a tree laid out as the repository is. It
// returns each file's content by its slash-separated path; index.html is the
// first page.
//
// If the book has faults, the error joins them all, each starting with a page's
// file and line. The files are then still returned, for an author to look at.
func Build(source fs.FS) (map[string][]byte, error) {
	pages, err := lesson.Pages(source)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(pages, func(p lesson.Page) bool { return p.Name == "index" }) {
		return nil, fmt.Errorf("the book has no opening page: site/pages/index.md: %w", fs.ErrNotExist)
	}
	book := make([]*render.Page, len(pages))
	var rendering sync.WaitGroup
	for i, page := range pages {
		rendering.Go(func() { book[i] = render.Render(source, pages, page) })
	}
	rendering.Wait()

	files, err := theme.Static()
	if err != nil {
		return nil, err
	}
	if files["search-index.js"], err = search.Script(book); err != nil {
		return nil, err
	}
	if files["print.html"], err = printView(book).HTML(); err != nil {
		return nil, err
	}
	if files["404.html"], err = (theme.View{Title: "No such page", Book: book}).HTML(); err != nil {
		return nil, err
	}
	var faults []error
	for i, page := range book {
		faults = slices.Concat(faults, page.Faults, brokenAnchors(book, page))
		if _, taken := files[page.URL()]; taken {
			faults = append(faults, lesson.Fault(page.Source, 1, "another page is already called %s", page.URL()))
		} else if files[page.URL()], err = pageView(book, i).HTML(); err != nil {
			return nil, err
		}
	}
	return files, errors.Join(faults...)
}

func pageView(book []*render.Page, i int) theme.View {
	view := theme.View{Title: book[i].Title, Book: book, Articles: book[i : i+1], Current: book[i]}
	if i > 0 {
		view.Previous = book[i-1]
	}
	if i+1 < len(book) {
		view.Next = book[i+1]
	}
	return view
}

func brokenAnchors(book []*render.Page, page *render.Page) (faults []error) {
	for _, link := range page.Links {
		target := book[slices.IndexFunc(book, func(p *render.Page) bool { return p.URL() == link.URL })]
		if !target.HasAnchor(link.Anchor) {
			faults = append(faults, lesson.Fault(page.Source, link.Line, "broken link: %s has no heading #%s", target.Source, link.Anchor))
		}
	}
	return faults
}
