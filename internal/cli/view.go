package cli

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/edo/edo/internal/book/lesson"
	"github.com/edo/edo/internal/kit/blank"
	"github.com/edo/edo/internal/kit/step"
	"github.com/edo/edo/internal/terminal"
	"github.com/edo/edo/internal/workbook/progress"
	"github.com/edo/edo/internal/workbook/workspace"
)

// A view shows a workspace's progress.
type view struct {
	*app
	w       *workspace.Workspace
	bookURL string // empty unless the book is being served
}

// heading returns "Step 3.2: Title".
func (a *app) heading(s step.Step) string {
	name := path.Join(s.Dir(), "lesson.md")
	src, _ := fs.ReadFile(a.Source, name) // the site's build reports a lesson's faults
	outline, _ := lesson.Parse(name, src)
	if title := outline.Steps[s.ID]; title != "" {
		return fmt.Sprintf("Step %s: %s", s.ID, strings.ReplaceAll(title, "`", ""))
	}
	return "Step " + s.ID.String()
}

// chapters prints a row of marks for each chapter.
func (v view) chapters(chapters ...progress.Report) {
	nameWidth, marksWidth := 0, 0
	for _, chapter := range chapters {
		nameWidth, marksWidth = max(nameWidth, len(path.Base(chapter[0].Step.Dir()))), max(marksWidth, len(chapter))
	}
	for _, chapter := range chapters {
		var marks terminal.Styled
		for _, result := range chapter {
			switch result.Status {
			case progress.Pass:
				marks += v.out.In(terminal.Green, "✓")
			case progress.Fail:
				marks += v.out.In(terminal.Red, "✗")
			case progress.Todo:
				marks += v.out.In(terminal.Dim, "·")
			}
		}
		v.out.Line("  %-*s  %s%*s  %2d/%d", nameWidth, path.Base(chapter[0].Step.Dir()),
			marks, marksWidth-len(chapter), "", chapter.Passed(), len(chapter))
	}
}

// current prints what the reader should do next.
func (v view) current(report progress.Report) {
	current, ok := report.Current()
	if !ok {
		v.out.Line("%s The runtime is yours, from Poll to the scheduler.",
			v.out.In(terminal.Green, fmt.Sprintf("All %d steps pass.", len(report))))
		return
	}
	heading := v.out.In(terminal.Bold, v.heading(current.Step))
	switch {
	case current.CompileError != "":
		v.out.Line("%s %s", v.out.In(terminal.Red, fmt.Sprintf("Chapter %d does not compile.", current.Step.ID.Chapter)), heading)
		v.quoted(current.CompileError)
	case current.Status == progress.Fail:
		v.out.Line("%s %s", v.out.In(terminal.Red, "Failing:"), heading)
		// The rows below say the same, with commands that suit this reader.
		v.quoted(strings.ReplaceAll(current.Output, blank.Lesson(path.Base(current.Step.Dir()), current.Step.ID), ""))
	default:
		v.out.Line("%s %s\n", v.out.In(terminal.Cyan, "Next:"), heading)
	}

	for _, place := range current.Places {
		file := v.relative(v.w.Path(place.File))
		switch {
		case place.Missing:
			v.row("Gone", fmt.Sprintf("%s is not in %s: `%s reset %s` puts it back", place.Name, file, v.Self, place.ID))
		case place.Blank:
			v.row("Write", fmt.Sprintf("%s in %s:%d", place.Name, file, place.Line))
		case current.Written():
			v.row("Edit", fmt.Sprintf("%s in %s:%d", place.Name, file, place.Line))
		}
	}
	page := path.Base(current.Step.Dir()) + ".html#" + current.Step.ID.Anchor()
	if v.bookURL != "" {
		v.row("Read", v.bookURL+page)
	} else {
		v.row("Read", fmt.Sprintf("%s in the book (%s serve)", page, v.Self))
		v.row("Test", v.goCommand(v.w, "test", current.Step.Dir()))
	}
	v.row("Stuck", v.Self+" hint")
}

func (v view) row(label, text string) {
	v.out.Line("  %s %s", v.out.In(terminal.Dim, fmt.Sprintf("%-6s", label)), text)
}

// rootedPath matches a file that a message names from the workspace's root.
var rootedPath = regexp.MustCompile(`(?m)(^|[\s(])(?:\./)?((?:chapters|internal)/\S+\.go)`)

// quoted prints what the compiler or a test said, with paths that the reader can open.
func (v view) quoted(text string) {
	prefix := ""
	if v.w.Dir != v.Dir {
		prefix = strings.ReplaceAll(v.relative(v.w.Dir), "$", "$$") + "/"
	}
	v.out.Line("")
	for line := range strings.Lines(rootedPath.ReplaceAllString(strings.TrimRight(text, " \n"), "${1}"+prefix+"${2}")) {
		v.out.Line("%s", strings.TrimRight("  "+line, " \t\r\n"))
	}
	v.out.Line("")
}

// blame prints which earlier chapters make the current step fail.
func (v view) blame(ctx context.Context, report progress.Report) error {
	erase := v.errOut.Status("Checking the earlier chapters…")
	dirs, err := v.checker(v.w).Blame(ctx, report)
	erase()
	current, _ := report.Current()
	for _, chapter := range report.Chapters() {
		if first := chapter[0].Step; slices.Contains(dirs, first.Dir()) {
			v.out.Line("\n%s", v.out.In(terminal.Yellow,
				fmt.Sprintf("Look at your chapter %d, in %s.", first.ID.Chapter, v.relative(v.w.Path(first.Dir())))))
			v.out.Line("It passes its own tests, but step %s passes only when the reference replaces that chapter.", current.Step.ID)
			v.out.Line("Compare a step with `%s diff %s`.", v.Self, first.ID)
		}
	}
	return err
}

// receipt prints what happened to the files that a command replaced.
func (v view) receipt(receipt workspace.Receipt) {
	for _, kept := range receipt.Kept {
		v.row("Kept", v.relative(v.w.Path(kept)))
	}
	for _, note := range receipt.Notes {
		v.row("Note", note)
	}
}
