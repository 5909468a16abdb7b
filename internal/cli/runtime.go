package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/edo/edo/internal/terminal"
	"github.com/edo/edo/internal/workbook/export"
	"github.com/edo/edo/internal/workbook/progress"
	"github.com/edo/edo/internal/workbook/speed"
	"github.com/edo/edo/internal/workbook/workspace"
)

// The commands here are for a reader whose runtime is complete.

func (a *app) needRuntime(w *workspace.Workspace) error {
	report, err := progress.Survey(w)
	if i := slices.IndexFunc(report, func(r progress.Result) bool { return r.Step.ID.Project == "" && !r.Written() }); i >= 0 {
		return fmt.Errorf("this needs all the chapters, and step %s is not written yet (`%s solve %[1]s` takes ours)", report[i].Step.ID, a.Self)
	}
	return err
}

func (a *app) benchCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "bench",
		Short: "Race your runtime against the reference and goroutines",
		Args:  cobra.NoArgs,
		RunE: a.inWorkspace(func(ctx context.Context, w *workspace.Workspace, _ []string) error {
			if err := a.needRuntime(w); err != nil {
				return err
			}
			if w.UpgradeDue() {
				return fmt.Errorf("both sides must run the same workloads, so run `%s upgrade` first", a.Self)
			}
			erase := a.errOut.Status("Racing, for about 20 seconds…")
			rows, err := speed.Race(ctx, a.checker(w))
			erase()
			if err != nil {
				return err
			}
			if asJSON {
				err = json.NewEncoder(a.Stdout).Encode(map[string][]speed.Row{"rows": rows})
			} else {
				a.showRace(w, rows)
			}
			if err == nil && slices.ContainsFunc(rows, func(r speed.Row) bool { return r.Failure != "" }) {
				return errUnfinished
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the rows as JSON")
	return cmd
}

func (a *app) showRace(w *workspace.Workspace, rows []speed.Row) {
	const columns = "%-9s %8s %10s %11s %6s  %s"
	a.out.Line("Nanoseconds for one operation: the median of %d runs. The ratio is yours ÷ the reference.\n", speed.Rounds)
	a.out.Line("%s", a.out.In(terminal.Bold, fmt.Sprintf(columns, "", "yours", "reference", "goroutines", "ratio", "One operation")))
	for _, r := range rows {
		yours, ratio := fmt.Sprintf("%.0f", r.Yours), fmt.Sprintf("%.2f", r.Ratio)
		if r.Failure != "" {
			yours, ratio = "failed", ""
		}
		a.out.Line(columns, r.Workload, yours, fmt.Sprintf("%.0f", r.Reference), fmt.Sprintf("%.0f", r.Goroutines), ratio, r.Operation)
	}
	rows = slices.DeleteFunc(slices.Clone(rows), func(r speed.Row) bool { return r.Advice == "" })
	for _, r := range rows {
		verdict := fmt.Sprintf("%s takes %.1f times as long as the reference.", r.Workload, r.Ratio)
		if r.Failure != "" {
			verdict = r.Workload + " failed: " + r.Failure
		}
		a.out.Line("\n%s\n  %s", a.out.In(terminal.Yellow, verdict), a.out.Hanging(r.Advice, 2))
	}
	if len(rows) == 0 {
		a.out.Line("\nYour runtime is never far behind the reference.")
		return
	}
	a.out.Line("\nTo see where the time goes:\n  %s -for 3s -profile cpu.prof %s\n  go tool pprof -top %s",
		a.goCommand(w, "run", speed.Program), rows[0].Workload, quote(a.relative(w.Path("cpu.prof"))))
}

func (a *app) exportCommand() *cobra.Command {
	var modulePath string
	cmd := &cobra.Command{
		Use:     "export DIR --module PATH",
		Short:   "Write your runtime and projects as a module of your own",
		Example: "  edo export ../myruntime --module example.com/me/myruntime",
		Args:    cobra.ExactArgs(1),
		RunE: a.inWorkspace(func(ctx context.Context, w *workspace.Workspace, args []string) error {
			if err := a.needRuntime(w); err != nil {
				return err
			}
			module, err := export.Gather(w, modulePath)
			if err != nil {
				return fmt.Errorf("nothing was written: %w", err)
			}
			dir := a.absolute(args[0])
			if err := module.Write(dir); err != nil {
				return err
			}
			for _, note := range module.LeftOut {
				a.out.Line("%s", note)
			}
			if err := a.checker(w).Build(ctx, dir, "./..."); err != nil {
				return fmt.Errorf("%s was written, but %w", a.relative(dir), err)
			}
			a.out.Line("Wrote your runtime as %s, and it builds. Try it:\n\n  %s\n  go run ./example", modulePath, a.cd(dir))
			return nil
		}),
		DisableFlagsInUseLine: true,
	}
	cmd.Flags().StringVar(&modulePath, "module", "", "the new module's `PATH`, such as example.com/me/myruntime")
	_ = cmd.MarkFlagRequired("module") // the flag exists
	return cmd
}
