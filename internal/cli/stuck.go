package cli

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/spf13/cobra"

	"github.com/edo/edo/internal/book/lesson"
	"github.com/edo/edo/internal/terminal"
	"github.com/edo/edo/internal/workbook/workspace"
)

func (a *app) hintCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "hint [STEP]",
		Short: "Give one more hint; each says more than the last",
		Args:  cobra.MaximumNArgs(1),
		RunE: a.inWorkspace(func(ctx context.Context, w *workspace.Workspace, args []string) error {
			s, err := a.chosen(ctx, w, args)
			if err != nil {
				return err
			}
			name := path.Join(s.Dir(), "hints.md")
			src, err := fs.ReadFile(a.Source, name)
			if err != nil {
				return err
			}
			chapter, err := lesson.ParseHints(name, src)
			if err != nil {
				return err
			}
			hints := chapter[s.ID]
			taken, err := w.TakeHint(s.ID, len(hints))
			if err != nil {
				return err
			}

			a.out.Line("%s\n", a.out.In(terminal.Bold, a.heading(s)))
			for i, hint := range hints[:taken] {
				a.out.Line("  %s  %s\n", a.out.In(terminal.Cyan, fmt.Sprintf("%d/%d", i+1, len(hints))), a.out.Hanging(hint, 7))
			}
			if taken < len(hints) {
				a.out.Line("%s", a.out.In(terminal.Dim, fmt.Sprintf("For another: %s hint %s", a.Self, s.ID)))
			} else {
				a.out.Line("%s", a.out.In(terminal.Dim, fmt.Sprintf("No more hints. To see the reference: %s diff %s", a.Self, s.ID)))
			}
			return nil
		}),
	}
}

func (a *app) diffCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "diff [STEP]",
		Short: "Compare your step with the reference",
		Args:  cobra.MaximumNArgs(1),
		RunE: a.inWorkspace(func(ctx context.Context, w *workspace.Workspace, args []string) error {
			s, err := a.chosen(ctx, w, args)
			if err != nil {
				return err
			}
			code, err := w.ReadCode()
			if err != nil {
				return err
			}
			a.out.Line("%s", a.out.In(terminal.Bold, a.heading(s)))
			for _, fn := range s.Funcs {
				a.compare(w, code.Locate(fn), w.Book.Reference(fn))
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
	a.out.Line("\n%s\n%s", a.out.In(terminal.Red, "--- yours: "+yours), a.out.In(terminal.Green, "+++ the reference"))
	for _, line := range diff(lines, strings.Split(reference, "\n")) {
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
