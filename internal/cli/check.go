package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/edo/edo/internal/kit/step"
	"github.com/edo/edo/internal/workbook/progress"
	"github.com/edo/edo/internal/workbook/workspace"
)

func (a *app) checkCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Show how far you are, and what is next",
		Long:  "Check tests every step that can run. It exits with 0 only when all of the book's steps pass.",
		Args:  cobra.NoArgs,
		RunE: a.inWorkspace(func(ctx context.Context, w *workspace.Workspace, _ []string) error {
			report, err := a.check(ctx, w, false)
			if err != nil {
				return err
			}
			if asJSON {
				_, err = a.Stdout.Write(report.JSON())
			} else {
				v := view{app: a, w: w}
				v.chapters(report.Chapters()...)
				v.out.Line("")
				v.current(report)
				err = v.blame(ctx, report)
			}
			if err == nil && report.Passed() < len(report) {
				return errUnfinished
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print each step's status (pass, fail or todo) as JSON")
	return cmd
}

func (a *app) check(ctx context.Context, w *workspace.Workspace, quick bool) (progress.Report, error) {
	defer a.errOut.Status("Testing…")()
	checker := a.checker(w)
	checker.Quick = quick
	return checker.Check(ctx)
}

// chosen returns the step that is named in args, or else the current one.
func (a *app) chosen(ctx context.Context, w *workspace.Workspace, args []string) (step.Step, error) {
	if len(args) > 0 {
		return named(w.Book, args[0])
	}
	report, err := a.check(ctx, w, true)
	if err != nil {
		return step.Step{}, err
	}
	current, ok := report.Current()
	if !ok {
		return step.Step{}, errors.New("every step passes, so there is no current one: name a step, as in 3.2")
	}
	return current.Step, nil
}

func named(book *workspace.Book, text string) (step.Step, error) {
	id, err := step.ParseID(text)
	if err != nil {
		return step.Step{}, err
	}
	return book.Step(id)
}
