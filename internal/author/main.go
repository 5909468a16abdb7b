// Author checks the book's tests, and records its output. Run it in a checkout;
// docs/adding-a-step.md says what each verb demands.
package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/edo/edo/internal/author/check"
	"github.com/edo/edo/internal/job"
)

func main() {
	if err := command(&check.Tool{Out: os.Stdout}).ExecuteContext(job.UntilStopped()); err != nil {
		if !errors.Is(err, check.ErrFaults) {
			fmt.Fprintln(os.Stderr, "author:", err)
		}
		os.Exit(1)
	}
}

func command(tool *check.Tool) *cobra.Command {
	var compare, traps, wine bool
	root := &cobra.Command{
		Use: "author", Short: "Check the book's tests, and record its output",
		SilenceUsage: true, SilenceErrors: true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
		PersistentPreRunE: func(*cobra.Command, []string) error {
			if err := locate(tool); err != nil || !wine {
				return err
			}
			return tool.UseWine(filepath.Join(tool.Root, ".ci", "wine"))
		},
	}
	verb := func(use, short string, run func(context.Context, []string) error) *cobra.Command {
		cmd := &cobra.Command{Use: use, Short: short, RunE: func(cmd *cobra.Command, args []string) error { return run(cmd.Context(), args) }}
		root.AddCommand(cmd)
		return cmd
	}
	blanks := verb("blanks [CHAPTER|STEP...]", "Check that each step is complete, and needs no later one", tool.Blanks)
	blanks.Flags().BoolVarP(&tool.Verbose, "verbose", "v", false, "show what a project's starter is told")
	answers := verb("answers [CHAPTER|STEP...]", "Check that wrong answers are told why, and right ones pass", tool.Answers)
	answers.Flags().BoolVarP(&tool.Verbose, "verbose", "v", false, "show what each wrong answer is told")
	for _, cmd := range []*cobra.Command{blanks, answers} {
		cmd.Flags().BoolVar(&wine, "wine", false, "check the steps as Windows builds them, under Wine")
	}
	verb("mutate [CHAPTER|STEP...]", "Check that the tests notice small changes to the solutions", tool.Mutate)
	verb("record [CHAPTER|STEP|site|copies...]", "Record the output of the {{run}} directives",
		func(ctx context.Context, args []string) error { return tool.Record(ctx, args, compare) }).
		Flags().BoolVar(&compare, "check", false, "compare with the recordings, and write nothing")
	lesson := verb("lesson CHAPTER|PAGE", "Print a lesson without its solutions and hints",
		func(_ context.Context, args []string) error { return tool.Lesson(args[0], traps) })
	lesson.Args = cobra.ExactArgs(1)
	lesson.Flags().BoolVar(&traps, "traps", false, "unfold the traps")
	return root
}

// locate finds the checkout, and gives it a scratch folder of its own.
func locate(tool *check.Tool) error {
	out, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return fmt.Errorf("go env: %w", err)
	}
	tool.Root = filepath.Dir(strings.TrimSpace(string(out)))
	if _, err := os.Stat(filepath.Join(tool.Root, "internal", "author")); err != nil {
		return errors.New("run this in a checkout of the book")
	}
	cache, err := os.UserCacheDir()
	sum := sha256.Sum256([]byte(tool.Root))
	tool.Scratch = filepath.Join(cache, "edo-author", fmt.Sprintf("%x", sum[:4]))
	return err
}
