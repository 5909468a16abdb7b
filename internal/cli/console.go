package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/edo/edo/internal/finaltools/console"
)

func (a *app) consoleCommand() *cobra.Command {
	var (
		once, dump bool
		sort       string
		sorts      = strings.Join(console.Sorts, ", ")
	)
	cmd := &cobra.Command{
		Use:   "console SOCKET",
		Short: "Watch the tasks and workers of a running program",
		Long: "Console shows the tasks and workers of a program that runs on final/.\n" +
			"The program must call Recorder.ServeConsole, from package trace. This one does:\n\n" +
			"  go run ./examples/kv -console kv.sock",
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case len(args) != 1:
				return fmt.Errorf("name the program's socket, as in `%s console kv.sock`", a.Self)
			case !slices.Contains(console.Sorts, sort):
				return fmt.Errorf("--sort is %q, but must be one of %s", sort, sorts)
			case dump:
				return console.PrintDump(cmd.Context(), a.Stdout, args[0])
			case once || !a.out.Interactive:
				// The path stays relative: a socket's path is limited to about 100 bytes.
				return console.Print(cmd.Context(), a.Stdout, args[0], sort)
			}
			return console.Watch(cmd.Context(), a.out, args[0], sort)
		},
	}
	cmd.Flags().BoolVar(&once, "once", false, "print one plain snapshot, as when the output is not a terminal")
	cmd.Flags().BoolVar(&dump, "dump", false, "print each waiting task's chain of awaits, with files and lines, and exit")
	cmd.Flags().StringVar(&sort, "sort", "busy", "sort the tasks by `COLUMN`: "+sorts)
	return cmd
}
