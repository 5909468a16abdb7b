package cli

import (
	"context"
	"fmt"
	"io/fs"
	"path"

	"github.com/spf13/cobra"

	"github.com/edo/edo/internal/book/lesson"
	"github.com/edo/edo/internal/kit/step"
	"github.com/edo/edo/internal/terminal"
	"github.com/edo/edo/internal/workbook/project"
	"github.com/edo/edo/internal/workbook/workspace"
)

func (a *app) hintCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "hint [STEP | PROJECT]",
		Short: "Give one more hint; each says more than the last",
		Args:  cobra.MaximumNArgs(1),
		RunE: a.inWorkspace(func(ctx context.Context, w *workspace.Workspace, args []string) error {
			t, err := a.chosen(ctx, w, args)
			if err == nil && t.project != nil && !t.isStage() {
				t.step.ID, err = a.currentStage(ctx, w, t.project)
			}
			if err != nil {
				return err
			}
			s := t.step
			name := path.Join(workspace.DirOf(s), "hints.md")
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
				a.out.Line("%s", a.out.In(terminal.Dim, fmt.Sprintf("No more hints. To see the reference: %s diff %s", a.Self, t.narrowest())))
			}
			return nil
		}),
	}
}

// currentStage returns the stage of a project that needs the reader next.
func (a *app) currentStage(ctx context.Context, w *workspace.Workspace, p *project.Project) (step.ID, error) {
	if !w.HasBegun(p.Name) {
		return step.ID{Project: p.Name, Number: 1}, nil
	}
	there := *a // as if the reader were in the project's folder, so that it is tested first
	there.Dir = w.Path(p.Dir())
	report, err := there.check(ctx, w, true)
	if err != nil {
		return step.ID{}, err
	}
	for _, stages := range report.Projects() {
		if current, ok := stages.First(); ok && current.Step.ID.Project == p.Name {
			return current.Step.ID, nil
		}
	}
	return step.ID{}, fmt.Errorf("every stage of %s passes, so there is no current one: name a stage, as in %[1]s.1", p.Name)
}
