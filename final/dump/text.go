package dump

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/edo/edo/final/internal/source"
)

// maxIndent keeps the text of a very deep tree in proportion to the tree.
const maxIndent = 64

// String returns the counts, and then each group of waiting tasks with its chain.
func (s Snapshot) String() string {
	waiting := 0
	for _, group := range s.Waiting {
		waiting += group.Count
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s waiting, %d running or queued, %s\n", counted(waiting, "task"), s.Active, counted(s.Jobs, "blocking job"))
	if s.Blocked > 0 {
		fmt.Fprintf(&text, "%s blocked by a task that does not return from its poll\n", counted(s.Blocked, "worker"))
	}
	for _, group := range s.Waiting {
		fmt.Fprintf(&text, "\n%s:\n  ", counted(group.Count, "task"))
		group.write(&text, 2)
	}
	return text.String()
}

// String returns the chain with one link on each line, outermost first. Each branch
// of a race or a join begins with a dash.
func (a Await) String() string {
	var text strings.Builder
	a.write(&text, 0)
	return text.String()
}

// write continues a line that has been indented already.
func (a Await) write(text *strings.Builder, indent int) {
	text.WriteString(printable(a.Name))
	if a.File != "" {
		text.WriteString("  " + printable(source.Place(a.File, a.Line)))
	}
	text.WriteByte('\n')
	for _, next := range a.On {
		text.WriteString(strings.Repeat(" ", min(indent, maxIndent)))
		switch {
		case next.Count > 1:
			fmt.Fprintf(text, "- %d times: ", next.Count)
		case len(a.On) > 1:
			text.WriteString("- ")
		default:
			next.write(text, indent)
			continue
		}
		next.write(text, indent+2)
	}
}

// printable keeps a name on its line, and harmless to a terminal.
func printable(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) || r == unicode.ReplacementChar }) {
		return strconv.Quote(name)
	}
	return name
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
