// Package lesson reads what the book is written in: its pages, the directives
// in them, the declarations that those name, and each chapter's hints.
// docs/writing-the-book.md gives the syntax.
package lesson

import (
	"bytes"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/edo/edo/internal/workbook/project"
)

// A Part is a division of the book.
type Part int

// The parts, in reading order.
const (
	Front Part = iota
	Chapters
	Projects
	Tours
	Back
)

// A Page is one Markdown file, and the HTML page that is made from it.
type Page struct {
	Source string // "chapters/03-waker/lesson.md"
	Name   string // "03-waker"
	Part   Part
}

// Dir returns the folder that holds the page, its figures and its recordings.
func (p Page) Dir() string { return path.Dir(p.Source) }

// IsProject reports whether the page is the lesson of the project called p.Name.
func (p Page) IsProject() bool { return path.Dir(p.Dir()) == "projects" }

// URL returns the page's address from any other page of the site.
func (p Page) URL() string { return p.Name + ".html" }

var orderPrefix = regexp.MustCompile(`^\d+-`)

// Pages lists the pages that root holds, in reading order.
func Pages(root fs.FS) ([]Page, error) {
	lessons, err := fs.Glob(root, "chapters/*/lesson.md")
	if err != nil {
		return nil, err
	}
	others, err := fs.Glob(root, "site/pages/*.md")
	if err != nil {
		return nil, err
	}
	var pages []Page
	for _, source := range lessons {
		pages = append(pages, Page{source, path.Base(path.Dir(source)), Chapters})
	}
	for _, source := range others {
		name := orderPrefix.ReplaceAllString(strings.TrimSuffix(path.Base(source), ".md"), "")
		part := Tours
		switch name {
		case "index", "start":
			part = Front
		case "projects", "debugging":
			part = Projects
		case "glossary":
			part = Back
		}
		pages = append(pages, Page{source, name, part})
	}
	for _, name := range project.Names(root) {
		pages = append(pages, Page{"projects/" + name + "/lesson.md", name, Projects})
	}
	slices.SortStableFunc(pages, func(a, b Page) int { return int(a.Part - b.Part) })
	return pages, nil
}

// ReadFile reads a text file, without a byte order mark or carriage returns.
func ReadFile(root fs.FS, name string) ([]byte, error) {
	src, err := fs.ReadFile(root, name)
	return clean(src), err
}

func clean(src []byte) []byte {
	return bytes.ReplaceAll(bytes.TrimPrefix(src, []byte("\ufeff")), []byte("\r\n"), []byte("\n"))
}

// Fault returns an error that begins with its place, as a compiler's does.
func Fault(file string, line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", file, line, fmt.Errorf(format, args...))
}
