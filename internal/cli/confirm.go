package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/edo/edo/internal/kit/step"
	"github.com/edo/edo/internal/terminal"
	"github.com/edo/edo/internal/workbook/progress"
	"github.com/edo/edo/internal/workbook/workspace"
)

// askFirst makes a command ask a reader at a terminal before it replaces their good work.
func (a *app) askFirst(cmd *cobra.Command) {
	yes := cmd.Flags().BoolP("yes", "y", false, "do not ask before replacing code of yours that passes")
	cmd.PreRun = func(*cobra.Command, []string) { a.asks = a.Keyboard != nil && !*yes }
}

// confirm asks, unless the code that would be lost is unfinished or known to be wrong.
func (a *app) confirm(ctx context.Context, w *workspace.Workspace, loss workspace.Loss) error {
	report, err := a.check(ctx, w, false)
	if err != nil && ctx.Err() == nil {
		report, err = progress.Survey(w) // what cannot be tested may well be right
	}
	if err != nil {
		return err
	}
	var steps []step.Step
	var places []string
	tested := true
	for _, part := range report.Chapters() {
		for _, r := range part {
			if !loses(loss, r) || !mayBeRight(r, part) {
				continue
			}
			if r.Step.ID.Project == "" {
				steps, tested = append(steps, r.Step), tested && (r.Status == progress.Pass || r.Elsewhere)
			} else if place := "project " + r.Step.ID.Project; !slices.Contains(places, place) {
				places, tested = append(places, place), false
			}
		}
	}
	if steps != nil {
		places = slices.Insert(places, 0, describe(steps))
	}
	if places == nil {
		return nil
	}
	warning := "This replaces your own code in " + strings.Join(places, ", and in ") + "."
	if tested {
		warning += " That code passes."
	}
	a.errOut.Line("%s\nA copy is kept, and `%s restore` puts it back.", a.errOut.In(terminal.Yellow, warning), a.Self)
	return a.ask(ctx, "Replace it?")
}

// mayBeRight reports whether a step passes, or is written and could not be tested.
func mayBeRight(r progress.Result, part progress.Report) bool {
	switch first, _ := part.First(); {
	case r.Status == progress.Pass || r.Elsewhere:
		return true
	case r.CompileError != "":
		return r.Written() && (r.Step.ID != first.Step.ID || first.Stray.File != "")
	case r.Step.ID.Project != "" && first.Status == progress.Fail:
		return false // it comes after the stage that fails
	}
	return r.Written() && r.Status == progress.Todo
}

func loses(loss workspace.Loss, r progress.Result) bool {
	return slices.Contains(loss.Steps, r.Step.ID) || slices.ContainsFunc(loss.Folders, func(folder string) bool {
		return slices.Contains(r.Folders, folder) || len(r.Folders) == 0 && strings.HasPrefix(folder+"/", r.Dir()+"/")
	})
}

// ask returns an error unless the reader says yes.
func (a *app) ask(ctx context.Context, question string) error {
	fmt.Fprint(a.Stderr, question, " [y/N] ")
	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(a.Keyboard).ReadString('\n') // the end of the input is a no
		answer <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case <-ctx.Done():
		a.errOut.Line("")
		return ctx.Err()
	case said := <-answer:
		if said != "y" && said != "yes" {
			return errors.New("your code was left as it is")
		}
		return nil
	}
}
