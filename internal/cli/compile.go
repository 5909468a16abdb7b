package cli

import (
	"github.com/spf13/cobra"

	"github.com/edo/edo/internal/finaltools/compile"
	"github.com/edo/edo/internal/terminal"
	"github.com/edo/edo/internal/workbook/progress"
)

func (a *app) compileCommand() *cobra.Command {
	var check, strict bool
	cmd := &cobra.Command{
		Use:   "compile [PACKAGES]",
		Short: "Lower async bodies to state machines, for go build -tags edo",
		Long: "Compile lowers each future.Async, Do and TryAsync in the packages to a state machine.\n" +
			"The machines go in a twin of each source file, NAME.edo.go, which `go build -tags edo` uses in its place.\n" +
			"The default package is the one in this folder.",
		RunE: func(cmd *cobra.Command, patterns []string) error {
			if len(patterns) == 0 {
				patterns = []string{"."}
			}
			tags := progress.ReadFlags(cmd.Context()).Tags()
			plan, err := compile.Prepare(cmd.Context(), compile.Request{Dir: a.Dir, Patterns: patterns, Tags: tags})
			if err != nil {
				return err
			}
			refused := strict && len(plan.Warnings) > 0
			a.reportWarnings(plan, strict, !check && !refused)
			switch {
			case check:
				a.reportStale(plan)
			case !refused:
				err = a.applyPlan(plan)
			}
			for _, twin := range plan.Stranded {
				a.errOut.Line("%s is stale, and its source is not in this build: compile with the GOOS, GOARCH or GOFLAGS=-tags that it needs", a.relative(twin))
			}
			if err == nil && (refused || len(plan.Stranded) > 0 || check && len(plan.Changes) > 0) {
				return errUnfinished
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&check, "check", false, "write nothing, and fail if any generated file is missing or stale")
	cmd.Flags().BoolVar(&strict, "strict", false, "write nothing, and fail, if any body would stay on a coroutine")
	return cmd
}

// reportWarnings prints each warning with the line number that it will have when the
// command ends.
func (a *app) reportWarnings(plan *compile.Plan, strict, writing bool) {
	severity, outcome := a.errOut.In(terminal.Yellow, "warning:"), "stays on a coroutine"
	if strict {
		severity, outcome = a.errOut.In(terminal.Red, "error:"), "cannot be lowered"
	}
	for _, w := range plan.Warnings {
		line := w.Position.Line
		if writing {
			line += w.Shift
		}
		a.errOut.Line("%s:%d: %s this body %s: %s; %s", a.relative(w.Position.Filename), line, severity, outcome, w.Reason, w.Remedy)
	}
}

func (a *app) reportStale(plan *compile.Plan) {
	faults := map[compile.Kind]string{
		compile.Create: "is missing", compile.Update: "is stale", compile.Remove: "is stale: it is no longer needed",
		compile.Constrain: "lacks its build constraint",
	}
	for _, c := range plan.Changes {
		a.errOut.Line("%s %s", a.relative(c.Path), faults[c.Kind])
	}
	if len(plan.Changes) > 0 {
		a.errOut.Line("Run `%s compile` on the same packages.", a.Self)
	}
}

func (a *app) applyPlan(plan *compile.Plan) error {
	for _, c := range plan.Changes {
		if err := c.Apply(); err != nil {
			return err
		}
		switch c.Kind {
		case compile.Constrain:
			a.out.Line("added the build constraint `%s` to %s", c.Constraint, a.relative(c.Path))
		case compile.Remove:
			a.out.Line("removed %s", a.relative(c.Path))
		default:
			a.out.Line("wrote %s", a.relative(c.Path))
		}
	}
	a.out.Line("%d of %d async bodies lowered", plan.Lowered, plan.Lowered+len(plan.Warnings))
	return nil
}
