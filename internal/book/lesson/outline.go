package lesson

import (
	"bytes"
	"errors"
	"regexp"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/edo/edo/internal/kit/step"
)

// An Outline is what tools need to know of a page. Titles are Markdown.
type Outline struct {
	Title      string             // of the "# " heading
	Steps      map[step.ID]string // the title in each "### Step 3.2: Title"
	Directives []Directive
}

// Parse reads the page in src; file is its name in errors. With an error it
// still returns all that it could read.
func Parse(file string, src []byte) (Outline, error) {
	src = clean(src)
	outline := Outline{Steps: map[step.ID]string{}}
	var faults []error
	_ = ast.Walk(Markdown().Parser().Parse(text.NewReader(src)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *DirectiveNode:
			if node.Err != nil {
				faults = append(faults, Fault(file, node.Directive.Line, "%w", node.Err))
			} else {
				outline.Directives = append(outline.Directives, node.Directive)
			}
		case *ast.Heading:
			heading := string(node.Lines().Value(src))
			if id, title, ok := StepHeading(heading); ok {
				if _, again := outline.Steps[id]; again {
					faults = append(faults, Fault(file, Line(src, node), "step %s has two headings", id))
				}
				outline.Steps[id] = title
			} else if node.Level == 1 && outline.Title == "" {
				outline.Title = heading
			}
		}
		return ast.WalkContinue, nil
	})
	return outline, errors.Join(faults...)
}

var stepHeading = regexp.MustCompile(`^(?:Step|Stage) (\S+): +(.+)$`)

// StepHeading splits a heading of the form "Step 3.2: Title" or "Stage chat.2: Title".
func StepHeading(heading string) (id step.ID, title string, ok bool) {
	found := stepHeading.FindStringSubmatch(heading)
	if found == nil {
		return id, "", false
	}
	id, err := step.ParseID(found[1])
	return id, found[2], err == nil
}

// Line returns the line of src on which node starts.
func Line(src []byte, node ast.Node) int {
	for node.Pos() < 0 && node.Parent() != nil {
		node = node.Parent()
	}
	return 1 + bytes.Count(src[:min(max(node.Pos(), 0), len(src))], []byte("\n"))
}
