package lesson

import (
	"regexp"
	"strings"

	"github.com/edo/edo/internal/kit/step"
)

// MaxHints is how many hints a step may have.
const MaxHints = 3

var (
	hintHeading = regexp.MustCompile(`^## +([^\s:]*)`)
	hintNumber  = regexp.MustCompile(`^\d+\. +`)
)

// ParseHints reads a chapter's hints.md; file is its name in errors. Each hint
// is Markdown, without its number and the indentation under it.
func ParseHints(file string, src []byte) (map[step.ID][]string, error) {
	hints := map[step.ID][]string{}
	var id step.ID
	var open []string // the lines of the hint being read
	var indent string
	finish := func() {
		if open != nil {
			hints[id] = append(hints[id], strings.TrimSpace(strings.Join(open, "\n")))
		}
		open = nil
	}
	for i, line := range strings.Split(string(clean(src)), "\n") {
		if heading := hintHeading.FindStringSubmatch(line); heading != nil {
			finish()
			var err error
			if id, err = step.ParseID(heading[1]); err != nil {
				return nil, Fault(file, i+1, "%w", err)
			}
			if hints[id] != nil {
				return nil, Fault(file, i+1, "step %s already has hints above", id)
			}
			continue
		}
		switch number := hintNumber.FindString(line); {
		case id == step.ID{}: // The file's own title and introduction.
		case number != "":
			finish()
			if len(hints[id]) == MaxHints {
				return nil, Fault(file, i+1, "step %s has more than %d hints", id, MaxHints)
			}
			open, indent = []string{line[len(number):]}, strings.Repeat(" ", len(number))
		case open != nil:
			open = append(open, strings.TrimPrefix(line, indent))
		case strings.TrimSpace(line) != "":
			return nil, Fault(file, i+1, `a hint starts with its number, as in "1. "`)
		}
	}
	finish()
	return hints, nil
}
