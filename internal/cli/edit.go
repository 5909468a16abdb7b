package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/edo/edo/internal/kit/step"
	"github.com/edo/edo/internal/workbook/progress"
	"github.com/edo/edo/internal/workbook/workspace"
)

func (a *app) startCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "start [DIR]",
		Short: "Make a workspace, with every step blank",
		Long:  "Start makes a workspace in a new or empty folder, ./workspace unless you name one. It never overwrites anything.",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			book, err := a.readBook(cmd.Context())
			if err != nil {
				return err
			}
			dir := workspace.Home(a.Dir)
			if len(args) > 0 {
				dir = a.absolute(args[0])
			}
			w, err := book.Create(dir)
			if errors.Is(err, workspace.ErrExists) {
				return fmt.Errorf("%w, and was left as it is", err)
			} else if err != nil {
				return err
			}
			a.out.Line("Made your workspace, with %d steps to write. The first test says where to begin:\n", len(book.Steps))
			if w.Dir != a.Dir {
				a.out.Line("  %s", a.cd(w.Dir))
			}
			inside := *a
			inside.Dir = w.Dir
			a.out.Line("  %s", inside.goCommand(w, "test", book.Steps[0].Dir()))
			if w.OuterGoWork() != "" {
				a.out.Line("")
				view{app: a, w: w}.mentionGoWork()
			}
			for _, tip := range a.installTip() {
				a.out.Line("\n%s", tip)
			}
			return nil
		},
	}
}

func (a *app) solveCommand() *cobra.Command {
	var all bool
	var through string
	cmd := &cobra.Command{
		Use:     "solve {STEP... | CHAPTER | PROJECT | --through CHAPTER | --all}",
		Short:   "Fill in the reference solution, keeping a copy of your code",
		Example: "  edo solve 3.2\n  edo solve 5\n  edo solve --through 4\n  edo solve chat",
		RunE: a.inWorkspace(func(_ context.Context, w *workspace.Workspace, args []string) error {
			var steps []step.Step
			var parts []workspace.Part
			var err error
			switch {
			case all && through == "" && len(args) == 0:
				steps = w.Book.Steps
			case through != "" && !all && len(args) == 0:
				steps, err = stepsThrough(w.Book, through)
			case len(args) > 0 && !all && through == "":
				steps, parts, err = a.allNamed(w.Book, "solve", args)
			default:
				err = fmt.Errorf("say what to solve, in just one of these ways: `%[1]s solve 3.2`, `%[1]s solve 5`, `%[1]s solve --through 4` or `%[1]s solve --all`", a.Self)
			}
			if err == nil && len(steps) > 0 {
				err = a.solveSteps(w, steps)
			}
			for _, part := range parts {
				if err == nil {
					err = a.solvePart(w, part)
				}
			}
			return err
		}),
		DisableFlagsInUseLine: true,
	}
	cmd.Flags().BoolVar(&all, "all", false, "solve every step of the chapters")
	cmd.Flags().StringVar(&through, "through", "", "solve up to the end of this `CHAPTER`, or up to a step such as 3.2")
	a.askFirst(cmd)
	return cmd
}

func (a *app) solveSteps(w *workspace.Workspace, steps []step.Step) error {
	receipt, err := w.Solve(among(steps))
	if err := a.filled(w, "reference", describe(steps), receipt, err); err != nil {
		return err
	}
	return a.mentionEarlierBlank(w, steps[len(steps)-1].ID)
}

// filled reports on putting the book's code somewhere, and returns err. Even a
// command that failed may have kept copies.
func (a *app) filled(w *workspace.Workspace, what, where string, receipt workspace.Receipt, err error) error {
	if err == nil && len(receipt.Changed) == 0 {
		a.out.Line("The %s is already in %s.", what, where)
	} else if err == nil {
		a.out.Line("Put the %s in %s.", what, where)
	}
	view{app: a, w: w}.undoable(receipt)
	return err
}

func (a *app) mentionEarlierBlank(w *workspace.Workspace, id step.ID) error {
	report, err := progress.Survey(w)
	for _, result := range report {
		if !result.Written() && result.Step.ID.Compare(id) < 0 {
			a.out.Line("Step %s cannot be tested until the steps before it are written, from %s on.", id, result.Step.ID)
			break
		}
	}
	return err
}

func chapterSteps(book *workspace.Book, chapter int) ([]step.Step, error) {
	steps := slices.DeleteFunc(slices.Clone(book.Steps), func(s step.Step) bool { return s.ID.Chapter != chapter })
	if len(steps) == 0 {
		return nil, fmt.Errorf("there is no chapter %d: the book has chapters 1 to %d", chapter, book.Steps[len(book.Steps)-1].ID.Chapter)
	}
	return steps, nil
}

// allNamed returns the steps of the steps and chapters in args, and the parts of projects.
func (a *app) allNamed(book *workspace.Book, command string, args []string) (steps []step.Step, parts []workspace.Part, err error) {
	for _, arg := range args {
		if chapter, err := strconv.Atoi(arg); err == nil {
			own, err := chapterSteps(book, chapter)
			if err != nil {
				return nil, nil, err
			}
			steps = append(steps, own...)
			continue
		}
		t, err := named(book, arg)
		if err != nil {
			return nil, nil, err
		}
		if t.project == nil {
			steps = append(steps, t.step)
			continue
		}
		part, err := a.part(command, t)
		if err != nil {
			return nil, nil, err
		}
		parts = append(parts, part)
	}
	pick := among(steps)
	return slices.DeleteFunc(slices.Clone(book.Steps), func(s step.Step) bool { return !pick(s.ID) }), parts, nil
}

func stepsThrough(book *workspace.Book, text string) ([]step.Step, error) {
	chapter, notChapter := strconv.Atoi(text)
	for i, s := range slices.Backward(book.Steps) {
		if s.ID.String() == text || notChapter == nil && s.ID.Chapter == chapter {
			return book.Steps[:i+1], nil
		}
	}
	return nil, fmt.Errorf("--through takes a chapter from 1 to %d, or one of the steps; %q is neither",
		book.Steps[len(book.Steps)-1].ID.Chapter, text)
}

func among(steps []step.Step) func(step.ID) bool {
	return func(id step.ID) bool {
		return slices.ContainsFunc(steps, func(s step.Step) bool { return s.ID == id })
	}
}

func describe(steps []step.Step) string {
	if len(steps) == 1 {
		return "step " + steps[0].ID.String()
	}
	return fmt.Sprintf("%d steps, from %s to %s", len(steps), steps[0].ID, steps[len(steps)-1].ID)
}

func (a *app) resetCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "reset [STEP | PROJECT]",
		Short: "Make a step or a project blank again, keeping a copy of your code",
		Args:  cobra.MaximumNArgs(1),
		RunE: a.inWorkspace(func(ctx context.Context, w *workspace.Workspace, args []string) error {
			t, err := a.chosen(ctx, w, args)
			switch {
			case err != nil:
				return err
			case t.project != nil && len(args) == 0:
				return fmt.Errorf("you are at %s, and a project's code is reset only if you name it: `%s reset %s`", t.step.ID.Label(), a.Self, t.narrowest())
			case t.project != nil:
				return a.resetPart(w, t)
			}
			s := t.step
			receipt, err := w.Reset(among([]step.Step{s}))
			if err == nil && len(receipt.Changed) == 0 {
				a.out.Line("Step %s is already blank.", s.ID)
			} else if err == nil {
				a.out.Line("Step %s is blank again.", s.ID)
			}
			view{app: a, w: w}.undoable(receipt)
			return err
		}),
	}
	a.askFirst(cmd)
	return cmd
}

func (a *app) upgradeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "upgrade",
		Short: "Update the workspace to this version of the book",
		Long: "Upgrade replaces the files that the book supplies, adds new steps and updates the contracts.\n" +
			"Your code stays as it is, and edo keeps a copy of each changed file that held some of your code.",
		Args: cobra.NoArgs,
		RunE: a.inWorkspace(func(_ context.Context, w *workspace.Workspace, _ []string) error {
			receipt, err := w.Upgrade()
			if err == nil && len(receipt.Changed) == 0 {
				a.out.Line("The workspace is up to date.")
			} else if err == nil {
				a.out.Line("Upgraded the workspace. Files changed: %d.", len(receipt.Changed))
			}
			view{app: a, w: w}.receipt(receipt)
			return err
		}),
	}
}
