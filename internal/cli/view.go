package cli

import (
	"context"
	"fmt"
	"io/fs"
	"os"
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

// outline reads the lesson of the chapter or project in dir.
func (a *app) outline(dir string) lesson.Outline {
	name := path.Join(dir, "lesson.md")
	src, _ := fs.ReadFile(a.Source, name) // the site's build reports a lesson's faults
	outline, _ := lesson.Parse(name, src)
	return outline
}

func plain(title string) string { return strings.ReplaceAll(title, "`", "") }

// heading returns "Step 3.2: Title" or "Stage chat.2: Title".
func (a *app) heading(s step.Step) string {
	if title := a.outline(workspace.DirOf(s)).Steps[s.ID]; title != "" {
		return s.ID.Title() + ": " + plain(title)
	}
	return s.ID.Title()
}

// owner returns "Chapter 3" or "Project chat".
func owner(id step.ID) string {
	if id.Project != "" {
		return "Project " + id.Project
	}
	return fmt.Sprint("Chapter ", id.Chapter)
}

// chapters prints a row of marks for each chapter or project.
func (v view) chapters(chapters ...progress.Report) {
	nameWidth, marksWidth := 0, 0
	for _, chapter := range chapters {
		nameWidth, marksWidth = max(nameWidth, len(path.Base(chapter[0].Dir()))), max(marksWidth, len(chapter))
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
		v.out.Line("  %-*s  %s%*s  %2d/%d", nameWidth, path.Base(chapter[0].Dir()),
			marks, marksWidth-len(chapter), "", chapter.Passed(), len(chapter))
	}
}

// current prints what the reader should do next.
func (v view) current(report progress.Report) {
	current, ok := report.Current()
	if !ok {
		v.out.Line("%s The runtime is yours, from Poll to the scheduler.",
			v.out.In(terminal.Green, fmt.Sprintf("All %d steps pass.", len(report.Steps()))))
		if len(report.Projects()) > 0 {
			v.out.Line("Every project that you have begun passes too.")
		}
		if len(report.Projects()) < len(v.w.Book.Projects) {
			v.out.Line("\n%s build something with it.\n", v.out.In(terminal.Cyan, "Next:"))
			v.row("Read", `"On your own", `+v.page("projects.html"))
			v.row("Pick", v.Self+" project")
		}
		return
	}
	isStage := current.Step.ID.Project != ""
	if stages := report.Focus(); stages != nil && !isStage {
		v.out.Line("%s runs on your %s.\n", owner(stages[0].Step.ID), chaptersThrough(stages[0].Needs))
	}
	heading := v.out.In(terminal.Bold, v.heading(current.Step))
	// An error in one of the book's files comes from a step that has changed its signature.
	stray := current.Stray.File != "" && !v.w.Supplied(current.Stray.File)
	switch {
	case stray:
		v.out.Line("%s", v.out.In(terminal.Red, owner(current.Step.ID)+" does not compile."))
		v.quoted(current.CompileError)
		v.row("Edit", fmt.Sprintf("%s:%d", v.relative(v.w.Path(current.Stray.File)), current.Stray.Line))
		current.Places = nil
	case current.CompileError != "":
		v.out.Line("%s %s", v.out.In(terminal.Red, owner(current.Step.ID)+" does not compile."), heading)
		v.quoted(current.CompileError)
	case current.Elsewhere:
		v.out.Line("%s", v.out.In(terminal.Red, owner(current.Step.ID)+" passes the book's tests, but something else in it fails."))
		v.quoted(current.Output)
		v.testRow(current.Packages())
		return
	case current.Status == progress.Fail:
		v.out.Line("%s %s", v.out.In(terminal.Red, "Failing:"), heading)
		// The rows below say the same, with commands that suit this reader.
		v.quoted(strings.ReplaceAll(current.Output, blank.Lesson(path.Base(current.Dir()), current.Step.ID), ""))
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
	hint := v.Self + " hint"
	if isStage {
		hint += " " + current.Step.ID.String()
	}
	if isStage && len(current.Places) == 0 {
		folders := current.Folders
		if len(folders) == 0 {
			folders = []string{current.Dir()}
		}
		for _, folder := range folders {
			v.row("Edit", "the code in "+v.relative(v.w.Path(folder)))
		}
	}
	v.row("Read", v.page(path.Base(current.Dir())+".html#"+current.Step.ID.Anchor()))
	if v.bookURL == "" {
		v.testRow(current.Packages())
	}
	v.row("Stuck", hint)
	if current.CompileError != "" {
		v.mentionAltered()
	}
	v.mentionGoWork()
}

// testRow says where the command is typed: in the clone it would test the answers, and pass.
func (v view) testRow(packages string) {
	v.row("Test", v.goCommand(v.w, "test", packages))
	if v.w.Dir == v.Dir {
		v.row("", "typed in "+v.w.Dir)
	}
}

func (v view) mentionGoWork() {
	if work := v.w.OuterGoWork(); work != "" {
		mend := "run `" + withoutGoWork("go work init .") + "` once, in " + v.w.Dir
		if work == os.Getenv("GOWORK") {
			mend = "unset GOWORK"
		}
		effect, advice := "need GOWORK=off in front", "To do without that, "
		if onWindows {
			effect, advice = "fail", "To mend that, "
		}
		v.row("Note", fmt.Sprintf("Go reads %s here, so the book's go commands %s.", work, effect))
		v.row("", advice+mend)
	}
}

func (v view) mentionAltered() {
	switch altered := v.w.Altered(); len(altered) {
	case 0:
	case 1:
		v.row("Note", fmt.Sprintf("The book's %s was changed or deleted. `%s upgrade` puts it back.", altered[0], v.Self))
	default:
		v.row("Note", fmt.Sprintf("%d of the book's files were changed or deleted, such as %s. `%s upgrade` puts them back.", len(altered), altered[0], v.Self))
	}
}

// page says where to find a page of the book.
func (v view) page(name string) string {
	if v.bookURL != "" {
		return v.bookURL + name
	}
	return fmt.Sprintf("%s in the book (%s serve)", name, v.Self)
}

func (v view) row(label, text string) {
	v.out.Line("  %s %s", v.out.In(terminal.Dim, fmt.Sprintf("%-6s", label)), text)
}

// rootedPath matches a file that a message names from the workspace's root.
var rootedPath = regexp.MustCompile(`(?m)(^|[\s(])(?:\./)?((?:chapters|internal|projects)/\S+\.go)`)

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
	for _, chapter := range report.Steps().Chapters() {
		if first := chapter[0].Step; slices.Contains(dirs, first.Dir()) {
			v.out.Line("\n%s", v.out.In(terminal.Yellow,
				fmt.Sprintf("Look at your chapter %d, in %s.", first.ID.Chapter, v.relative(v.w.Path(first.Dir())))))
			v.out.Line("It passes its own tests, but %s passes only when the reference replaces that chapter.", current.Step.ID.Label())
			v.out.Line("Compare a step with `%s diff %s`.", v.Self, first.ID)
		}
	}
	return err
}

// undoable is receipt, for a command whose copies a restore puts back.
func (v view) undoable(receipt workspace.Receipt) {
	if len(receipt.Kept) > 0 {
		v.row("Back", v.Self+" restore puts back what was kept")
	}
	v.receipt(receipt)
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
