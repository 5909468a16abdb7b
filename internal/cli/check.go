package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/edo/edo/internal/workbook/progress"
	"github.com/edo/edo/internal/workbook/workspace"
)

func (a *app) checkCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Show how far you are, and what is next",
		Long:  "Check tests every step that can run. It exits with 0 only when all of the book's steps pass,\nand so does every project that you have begun.",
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
			if err == nil && !report.Done() {
				return errUnfinished
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the status (pass, fail or todo) of each step and project as JSON")
	return cmd
}

func (a *app) check(ctx context.Context, w *workspace.Workspace, quick bool) (progress.Report, error) {
	defer a.errOut.Status("Testing…")()
	checker := a.checker(w)
	checker.Quick = quick
	return checker.Check(ctx)
}

// chosen returns what is named in args, or else the current step or stage.
func (a *app) chosen(ctx context.Context, w *workspace.Workspace, args []string) (target, error) {
	if len(args) > 0 {
		return named(w.Book, args[0])
	}
	report, err := a.check(ctx, w, true)
	if err != nil {
		return target{}, err
	}
	current, ok := report.Current()
	if !ok {
		return target{}, errors.New("every step passes, so there is no current one: name a step, as in 3.2, or a project")
	}
	return named(w.Book, current.Step.ID.String())
}
