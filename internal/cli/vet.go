package cli

import (
	"github.com/spf13/cobra"

	"github.com/edo/edo/internal/finaltools/vet"
	"github.com/edo/edo/internal/terminal"
	"github.com/edo/edo/internal/workbook/progress"
)

func (a *app) vetCommand() *cobra.Command {
	var tests bool
	cmd := &cobra.Command{
		Use:   "vet [PACKAGES]",
		Short: "Find mistakes in code that uses the runtime in final/",
		Long: "Vet checks the packages, by default the one in this folder, for:\n\n" +
			"  unawaited   a future that is made and never awaited\n" +
			"  unchecked   a future's error that is never read\n" +
			"  unreleased  a guard, a permit or a reservation that is discarded\n" +
			"  reused      a future that is used again after something took it\n" +
			"  blocking    a blocking call in an async body or a Poll method\n" +
			"  mutex       a sync.Mutex that is held across an await\n" +
			"  escape      a Co or a Context that escapes\n" +
			"  drop        a wrapper or a message that does not pass Drop on\n\n" +
			"If you do one of these on purpose, put `//edo:allow CHECK REASON` on its line, or alone on the line above.",
		RunE: func(cmd *cobra.Command, patterns []string) error {
			if len(patterns) == 0 {
				patterns = []string{"."}
			}
			tags := progress.ReadFlags(cmd.Context()).Tags()
			findings, err := vet.Run(cmd.Context(), vet.Request{Dir: a.Dir, Patterns: patterns, Tags: tags, Tests: tests})
			if err != nil {
				return err
			}
			for _, f := range findings {
				a.errOut.Line("%s:%d: %s %s", a.relative(f.Position.Filename), f.Position.Line, a.errOut.In(terminal.Yellow, f.Check+":"), f.Message)
			}
			if len(findings) > 0 {
				return errUnfinished
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&tests, "tests", false, "check _test.go files too")
	return cmd
}
