// Package theme holds the frame that every page shares, and its styles and scripts.
package theme

import (
	"bytes"
	"embed"
	"html/template"
	"io/fs"
	"strings"

	"github.com/edo/edo/internal/book/lesson"
	"github.com/edo/edo/site/internal/render"
)

//go:embed static *.html
var files embed.FS

var frame = template.Must(template.ParseFS(files, "*.html"))

// Static returns the files that pages load, by their paths in the site.
func Static() (map[string][]byte, error) {
	static := map[string][]byte{}
	err := fs.WalkDir(files, "static", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			static[strings.TrimPrefix(name, "static/")], err = files.ReadFile(name)
		}
		return err
	})
	return static, err
}

// A View is what one HTML file shows.
type View struct {
	Title          string
	Book           []*render.Page
	Articles       []*render.Page
	Current        *render.Page // nil on the print page, and on the page for a wrong address, which has no Articles
	Previous, Next *render.Page
	Whole          bool // the print page
}

// Reading reports whether the page is one that a reader continues in, not one that they pass through.
func (v View) Reading() bool {
	return v.Current != nil && v.Current.Part != lesson.Front && v.Current.Part != lesson.Back
}

// A Part is a group of pages in the sidebar.
type Part struct {
	Name  string
	Pages []*render.Page
}

var partNames = map[lesson.Part]string{
	lesson.Chapters: "Part one: build it",
	lesson.Projects: "Part two: on your own",
	lesson.Tours:    "Part three: read it",
	lesson.Back:     "Reference",
}

// Parts groups the book's pages.
func (v View) Parts() (parts []Part) {
	for i, page := range v.Book {
		if i == 0 || v.Book[i-1].Part != page.Part {
			parts = append(parts, Part{Name: partNames[page.Part]})
		}
		last := &parts[len(parts)-1]
		last.Pages = append(last.Pages, page)
	}
	return parts
}

// PartName returns the name of the part that page is in.
func (View) PartName(page *render.Page) string { return partNames[page.Part] }

// HTML renders the view.
func (v View) HTML() ([]byte, error) {
	var out bytes.Buffer
	err := frame.ExecuteTemplate(&out, "page.html", v)
	return out.Bytes(), err
}
