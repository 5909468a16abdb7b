package check

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/edo/edo/internal/book/lesson"
	"github.com/edo/edo/internal/kit/step"
)

// trap matches a folded trap. The group is its title, which the book shows.
var trap = regexp.MustCompile(`(?m)^> \[!TRAP\](.*)(?:\n>.*)*`)

// Lesson prints a chapter, or a page of the site by its name, as plain
// Markdown with no solutions and no hints. Traps stay folded unless asked for.
func (t *Tool) Lesson(name string, traps bool) error {
	root := os.DirFS(t.Root)
	pages, err := lesson.Pages(root)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(pages, func(p lesson.Page) bool {
		return p.Name == name || p.Part == lesson.Chapters && chapterNumber(p.Name) == chapterNumber(name)
	})
	if i < 0 {
		return fmt.Errorf("there is no lesson %s", name)
	}
	page := pages[i]
	outline, text, err := readPage(root, page)
	if err != nil {
		return err
	}
	lines := strings.Split(text, "\n")
	for _, d := range outline.Directives {
		expanded, err := expand(root, page.Dir(), d)
		if err != nil {
			return lesson.Fault(page.Source, d.Line, "%s: %w", d, err)
		}
		// The directive may be inside a quote or a list.
		margin, _, _ := strings.Cut(lines[d.Line-1], "{{")
		lines[d.Line-1] = margin + strings.ReplaceAll(expanded, "\n", "\n"+margin)
	}
	text = strings.Join(lines, "\n")
	if !traps {
		text = trap.ReplaceAllString(text, "[Folded, for after you have tried:$1]")
	}
	_, err = io.WriteString(t.Out, text)
	return err
}

func expand(root fs.FS, dir string, d lesson.Directive) (string, error) {
	switch d.Name {
	case "code":
		place, symbols := d.Code(dir)
		var listings []string
		for _, symbol := range symbols {
			decl, err := lesson.Lookup(root, place, symbol)
			if err != nil {
				return "", err
			}
			if decl.Solves != "" {
				listings = append(listings, "[Folded: "+symbol+", from the reference solution]")
				continue
			}
			listings = append(listings, listing(decl))
		}
		return strings.Join(listings, "\n\n"), nil
	case "step":
		return card(root, dir, d.Step)
	case "run":
		text, err := lesson.ReadFile(root, path.Join(dir, d.Recording()))
		return fenced("console", string(text)), err
	case "game":
		return "[A game, in which the reader picks which thread moves next: " + d.Args[0] + "]", nil
	case "replay":
		return describeReplay(root, dir, d)
	case "figure":
		svg, err := lesson.ReadFile(root, dir+"/figures/"+d.Args[0]+".svg")
		if err != nil {
			return "", err
		}
		return describeFigure(svg)
	}
	return strings.TrimSuffix("[Figure: the map of the runtime. Lit: "+strings.Join(d.Args, ", "), " Lit: ") + "]", nil
}

func fenced(language, text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + language + "\n" + strings.TrimRight(text, "\n") + "\n" + fence
}

// listing shows a declaration. Of a step's function it shows only the
// contract and the starter.
func listing(decl lesson.Decl) string {
	heading, text := "`"+decl.File+"`", decl.Text
	if decl.Build != "" {
		heading += " (built when `" + decl.Build + "`)"
	}
	if decl.Starter != "" {
		text = ""
		for line := range strings.Lines(decl.Doc) {
			text += strings.TrimSpace("// "+line) + "\n"
		}
		text += decl.Starter
	}
	return heading + ":\n\n" + fenced("go", text)
}

func card(root fs.FS, dir string, id step.ID) (string, error) {
	decls, err := lesson.Starters(root, dir)
	if err != nil {
		return "", err
	}
	var parts []string
	for _, decl := range decls {
		if decl.Step == id {
			parts = append(parts, listing(decl))
		}
	}
	if parts == nil && id.Project == "" {
		return "", fmt.Errorf("there is no step %s in %s", id, dir)
	}
	parts = append(parts, fmt.Sprintf("Test it: `go test ./%s -run %s`", dir, strings.TrimSuffix(id.TestPrefix(), "_")))
	return strings.Join(parts, "\n\n"), nil
}

// describeFigure gives a picture's title and description, and the words in it.
func describeFigure(svg []byte) (string, error) {
	decoder := xml.NewDecoder(bytes.NewReader(svg))
	decoder.Entity = xml.HTMLEntity
	words := map[string][]string{}
	var inside, text string
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return "", err
		}
		switch token := token.(type) {
		case xml.StartElement:
			if inside == "" && slices.Contains([]string{"title", "desc", "text"}, token.Name.Local) {
				inside, text = token.Name.Local, ""
			}
			text += " "
		case xml.CharData:
			text += string(token)
		case xml.EndElement:
			if token.Name.Local == inside {
				words[inside], inside = append(words[inside], oneLine(text)), ""
			}
		}
	}
	return fmt.Sprintf("[Figure: %s\nIts labels: %s]", strings.Join(append(words["title"], words["desc"]...), " "), strings.Join(words["text"], " | ")), nil
}
