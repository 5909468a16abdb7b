package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/edo/edo/internal/kit/step"
	"github.com/edo/edo/internal/terminal"
	"github.com/edo/edo/internal/workbook/progress"
	"github.com/edo/edo/internal/workbook/project"
	"github.com/edo/edo/internal/workbook/workspace"
)

func (a *app) projectCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "project [NAME]",
		Short:   "List the projects, or add one to your workspace",
		Long:    "Project lists the projects of the book's part \"On your own\". With a name, it adds that one to your workspace. It never overwrites anything.",
		Example: "  edo project\n  edo project chat",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			book, err := a.readBook(cmd.Context())
			if err != nil {
				return err
			}
			w, err := a.find(book)
			if err == nil {
				a.warnOfUpgrade(a.errOut, w)
			}
			if len(args) == 0 {
				if err != nil && !errors.Is(err, workspace.ErrNotFound) {
					return err
				}
				return a.listProjects(book, w)
			}
			p, unknown := book.Project(args[0])
			if err := errors.Join(unknown, err); err != nil {
				return err
			}
			return a.begin(w, p)
		},
	}
}

// listProjects runs no test. The workspace may be nil.
func (a *app) listProjects(book *workspace.Book, w *workspace.Workspace) error {
	width := 0
	for _, name := range book.Projects {
		width = max(width, len(name))
	}
	for _, name := range book.Projects {
		p, err := book.Project(name)
		if err != nil {
			return err
		}
		state := "not begun"
		if w != nil && w.HasBegun(name) {
			state = "begun"
			if n, known := w.Reached()[name]; known && n >= len(p.Stages) {
				state = "passed at the last check"
			} else if known {
				state = fmt.Sprintf("begun, and at %s.%d at the last check", name, n+1)
			}
		}
		a.out.Line("  %s  %s", a.out.In(terminal.Bold, fmt.Sprintf("%-*s", width, name)), plain(a.outline(p.Dir()).Title))
		a.out.Line("  %*s  %s", width, "", a.out.In(terminal.Dim, fmt.Sprintf("%d stages; needs %s; %s", len(p.Stages), chaptersThrough(p.Needs), state)))
	}
	a.out.Line("\n`%s project NAME` adds one to your workspace. The book describes them in \"On your own\" (projects.html).", a.Self)
	return nil
}

func chaptersThrough(last int) string {
	switch last {
	case 0:
		return "no chapter"
	case 1:
		return "chapter 1"
	}
	return fmt.Sprintf("chapters 1 to %d", last)
}

func (a *app) begin(w *workspace.Workspace, p *project.Project) error {
	v := view{app: a, w: w}
	receipt, err := w.Begin(p)
	if err != nil {
		return err
	}
	if dir := a.relative(w.Path(p.Dir())); len(receipt.Changed) == 0 {
		a.out.Line("Project %s is already in %s, and was left as it is.\n", p.Name, dir)
	} else {
		a.out.Line("Added project %s, in %s. The first test says where to begin.\n", p.Name, dir)
	}
	v.receipt(receipt)
	v.row("Read", fmt.Sprintf("%s.html in the book (%s serve)", p.Name, a.Self))
	v.testRow(p.Dir() + "/...")
	v.row("Stuck", a.Self+" hint "+p.Name)
	v.mentionGoWork()
	return a.mentionNeeds(w, p)
}

// mentionNeeds says what must be done before a project can run.
func (a *app) mentionNeeds(w *workspace.Workspace, p *project.Project) error {
	if w.UpgradeDue() {
		a.out.Line("\nRun `%s upgrade` first: the project's tests need this version of the book.", a.Self)
	}
	report, err := progress.Survey(w)
	var unwritten []string
	for _, chapter := range report.Through(p.Needs).Chapters() {
		if slices.ContainsFunc(chapter, func(r progress.Result) bool { return !r.Written() }) {
			unwritten = append(unwritten, fmt.Sprint(chapter[0].Step.ID.Chapter))
		}
	}
	if len(unwritten) > 0 {
		a.out.Line("\nProject %s runs on your %s. Chapters with unwritten steps: %s.", p.Name, chaptersThrough(p.Needs), strings.Join(unwritten, ", "))
		a.out.Line("Write those steps first, or fill in the reference with `%s solve %s`.", a.Self, strings.Join(unwritten, " "))
	}
	return err
}

// A target is what the reader names: a step, a project, or one stage of a project.
type target struct {
	step    step.Step        // zero for a whole project
	project *project.Project // nil for a chapter's step
}

func named(book *workspace.Book, text string) (t target, err error) {
	if slices.Contains(book.Projects, text) {
		t.project, err = book.Project(text)
		return t, err
	}
	id, err := step.ParseID(text)
	if err != nil {
		return t, fmt.Errorf("%w, or name a project: %s", err, strings.Join(book.Projects, ", "))
	}
	if id.Project == "" {
		t.step, err = book.Step(id)
		return t, err
	}
	if t.project, err = book.Project(id.Project); err != nil {
		return t, err
	}
	if !slices.ContainsFunc(t.project.Stages, func(s project.Stage) bool { return s.ID == id }) {
		return t, fmt.Errorf("there is no %s: the project has %d stages", id.Label(), len(t.project.Stages))
	}
	t.step.ID = id
	return t, nil
}

func (t target) isStage() bool { return t.step.ID.Project != "" }

// narrowest returns the least of a project that holds the target's code.
func (t target) narrowest() target {
	if t.isStage() && len(t.project.FoldersOf(t.step.ID)) == 0 {
		return target{project: t.project}
	}
	return t
}

// String is what the reader types to name the target.
func (t target) String() string {
	if t.project != nil && !t.isStage() {
		return t.project.Name
	}
	return t.step.ID.String()
}

// part returns the code that a command on a project or a stage works on.
func (a *app) part(command string, t target) (workspace.Part, error) {
	part := workspace.Part{Project: t.project}
	if !t.isStage() {
		return part, nil
	}
	if part.Folders = t.project.FoldersOf(t.step.ID); len(part.Folders) == 0 {
		done := map[string]string{"solve": "solved", "reset": "reset", "restore": "restored", "diff": "compared"}[command]
		return part, fmt.Errorf("the stages of %s share their code, so the project is %s whole: `%s %s %[1]s`", t.project.Name, done, a.Self, command)
	}
	return part, nil
}

// begunPart is part, for a command that does not begin a project.
func (a *app) begunPart(w *workspace.Workspace, command string, t target) (workspace.Part, error) {
	if !w.HasBegun(t.project.Name) {
		return workspace.Part{}, fmt.Errorf("you have not begun project %s: `%s project %[1]s` adds it", t.project.Name, a.Self)
	}
	return a.part(command, t)
}

func describePart(part workspace.Part) string {
	if len(part.Folders) == 0 {
		return "project " + part.Project.Name
	}
	return strings.Join(part.Folders, " and ")
}

func (a *app) solvePart(w *workspace.Workspace, part workspace.Part) error {
	if _, err := w.Begin(part.Project); err != nil {
		return err
	}
	receipt, err := w.SolvePart(part)
	if err := a.filled(w, "reference", describePart(part), receipt, err); err != nil {
		return err
	}
	return a.mentionNeeds(w, part.Project)
}

func (a *app) resetPart(w *workspace.Workspace, t target) error {
	part, err := a.begunPart(w, "reset", t)
	if err != nil {
		return err
	}
	receipt, err := w.ResetPart(part)
	return a.filled(w, "starter", describePart(part), receipt, err)
}
