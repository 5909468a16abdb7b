package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/edo/edo/internal/terminal"
	"github.com/edo/edo/internal/workbook/rewrite"
	"github.com/edo/edo/internal/workbook/workspace"
)

func (a *app) diffCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "diff [STEP | PROJECT]",
		Short: "Compare your step or project with the reference",
		Args:  cobra.MaximumNArgs(1),
		RunE: a.inWorkspace(func(ctx context.Context, w *workspace.Workspace, args []string) error {
			t, err := a.chosen(ctx, w, args)
			switch {
			case err != nil:
				return err
			case t.project != nil && len(args) == 0:
				return a.comparePart(w, t.narrowest())
			case t.project != nil:
				return a.comparePart(w, t)
			}
			s := t.step
			code, err := w.ReadCode()
			if err != nil {
				return err
			}
			a.out.Line("%s", a.out.In(terminal.Bold, a.heading(s)))
			for _, fn := range s.Funcs {
				place := code.Locate(fn)
				if err := code.CheckEncoding(place.File); err != nil {
					return err
				}
				a.compare(w, place, w.Book.Reference(fn))
			}
			return nil
		}),
	}
}

func (a *app) compare(w *workspace.Workspace, place workspace.Place, reference string) {
	if place.Text == reference {
		a.out.Line("\nYour %s is the same as the reference.", place.Name)
		return
	}
	yours := fmt.Sprintf("%s:%d", a.relative(w.Path(place.File)), place.Line)
	var lines []string
	switch {
	case place.Missing:
		yours = "gone"
	case place.Broken:
		yours += ", which does not parse"
	default:
		lines = strings.Split(place.Text, "\n")
	}
	a.printDiff(yours, diff(lines, strings.Split(reference, "\n")))
}

// comparePart compares a project or a stage, file by file.
func (a *app) comparePart(w *workspace.Workspace, t target) error {
	part, err := a.begunPart(w, "diff", t)
	if err != nil {
		return err
	}
	code, _, err := w.ReadPart(part)
	if err != nil {
		return err
	}
	a.out.Line("%s", a.out.In(terminal.Bold, "Your code and the reference, in "+describePart(part)))
	reference := part.Of(t.project.Reference)
	for _, name := range workspace.Names(code, reference) {
		file, yours, theirs := a.relative(w.Path(name)), linesOf(code[name]), linesOf(reference[name])
		switch {
		case reference[name] == nil:
			a.out.Line("\nThe reference has no file like your %s.", file)
		case code[name] == nil:
			a.printDiff("you have no "+file, diff(nil, theirs))
		case slices.Equal(yours, theirs):
			a.out.Line("\nYour %s is the same as the reference.", file)
		default:
			a.printDiff(file, abridge(diff(yours, theirs)))
		}
	}
	return nil
}

func linesOf(src []byte) []string {
	return strings.Split(strings.TrimSuffix(string(rewrite.Plain(src)), "\n"), "\n")
}

// abridge leaves out the lines of a diff that are far from any change.
func abridge(lines []string) (kept []string) {
	const around, gap = 3, "…"
	for i, line := range lines {
		near := lines[max(i-around, 0):min(i+around+1, len(lines))]
		if slices.ContainsFunc(near, func(line string) bool { return line[0] != ' ' }) {
			kept = append(kept, line)
		} else if len(kept) == 0 || kept[len(kept)-1] != gap {
			kept = append(kept, gap)
		}
	}
	return kept
}

func (a *app) printDiff(yours string, lines []string) {
	a.out.Line("\n%s\n%s", a.out.In(terminal.Red, "--- yours: "+yours), a.out.In(terminal.Green, "+++ the reference"))
	for _, line := range lines {
		switch line[0] {
		case '-':
			a.out.Line("%s", a.out.In(terminal.Red, line))
		case '+':
			a.out.Line("%s", a.out.In(terminal.Green, line))
		default:
			a.out.Line("%s", line)
		}
	}
}

// diff returns the lines of a and b, each with a prefix: a minus if only a has the
// line, a plus if only b has it, or else a space.
func diff(a, b []string) []string {
	head, tail := 0, 0
	for head < min(len(a), len(b)) && a[head] == b[head] {
		head++
	}
	for head+tail < min(len(a), len(b)) && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return slices.Concat(prefixed("  ", a[:head]), align(a[head:len(a)-tail], b[head:len(b)-tail]), prefixed("  ", a[len(a)-tail:]))
}

func prefixed(prefix string, lines []string) (result []string) {
	for _, line := range lines {
		result = append(result, prefix+line)
	}
	return result
}

// align is diff, by a table with a cell for each pair of lines. If that would be
// too large, it takes no line to be shared.
func align(a, b []string) []string {
	const mostCells = 4 << 20
	if len(a)+1 > mostCells/(len(b)+1) {
		return append(prefixed("- ", a), prefixed("+ ", b)...)
	}
	// common[i][j] is the length of the longest subsequence of both a[i:] and b[j:].
	common := make([][]int, len(a)+1)
	for i := len(a); i >= 0; i-- {
		common[i] = make([]int, len(b)+1)
		for j := len(b) - 1; j >= 0 && i < len(a); j-- {
			if common[i][j] = max(common[i+1][j], common[i][j+1]); a[i] == b[j] {
				common[i][j] = common[i+1][j+1] + 1
			}
		}
	}
	var lines []string
	for i, j := 0, 0; i < len(a) || j < len(b); {
		switch {
		case i < len(a) && j < len(b) && a[i] == b[j]:
			lines, i, j = append(lines, "  "+a[i]), i+1, j+1
		case j == len(b) || i < len(a) && common[i+1][j] >= common[i][j+1]:
			lines, i = append(lines, "- "+a[i]), i+1
		default:
			lines, j = append(lines, "+ "+b[j]), j+1
		}
	}
	return lines
}
