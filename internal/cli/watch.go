package cli

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/spf13/cobra"

	"github.com/edo/edo/internal/kit/step"
	"github.com/edo/edo/internal/terminal"
	"github.com/edo/edo/internal/workbook/progress"
	"github.com/edo/edo/internal/workbook/workspace"
)

func (a *app) watchCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "watch",
		Short: "Test the current step whenever you save",
		Args:  cobra.NoArgs,
		RunE: a.inWorkspace(func(ctx context.Context, w *workspace.Workspace, _ []string) error {
			s := screen{view: view{app: a, w: w}, publish: func([]byte) {}}
			s.watch(ctx)
			return nil
		}),
	}
}

const saveAgain = "Save a file to test again. Ctrl-C stops."

// A screen is redrawn each time that the reader saves.
type screen struct {
	view
	publish  func(progressJSON []byte)
	greeting []string // stays until the first step is done
	last     step.ID  // the step that was current on the previous screen
	shown    string   // what that screen said, where it cannot be redrawn
}

func (s *screen) watch(ctx context.Context) {
	// The first compile is slow, and a new reader need not wait for it.
	if report, err := progress.Survey(s.w); err == nil && len(report) > 0 && !report[0].Written() {
		s.draw(report)
	} else if s.bookURL != "" {
		s.out.Line("The book is at %s", s.out.In(terminal.Cyan, s.bookURL))
	}
	s.checker(s.w).Watch(ctx, s.refresh)
	s.out.Line("")
}

func (s *screen) refresh(ctx context.Context) {
	// Another edo may have upgraded the workspace since the last save.
	if w, err := s.w.Book.Open(s.w.Dir); err == nil {
		s.w = w
	}
	if err := s.test(ctx); err != nil && ctx.Err() == nil {
		s.publish(progress.Unchecked(s.w, err))
		s.out.Clear()
		if s.bookURL != "" {
			s.out.Line("The book is at %s\n", s.out.In(terminal.Cyan, s.bookURL))
		}
		s.out.Line("%s %s", s.out.In(terminal.Red, "edo:"), err)
		s.out.Line("\n%s", s.out.In(terminal.Dim, saveAgain))
	}
	s.shown = "" // every save gets an answer, even the same one
}

// test shows the first failure as soon as it is known, and the other results later.
func (s *screen) test(ctx context.Context) error {
	report, err := s.check(ctx, s.w, true)
	if err == nil && report.Untested() {
		s.draw(report)
		report, err = s.check(ctx, s.w, false)
	}
	if err != nil {
		return err
	}
	s.publish(report.JSON())
	s.draw(report)
	return s.blame(ctx, report)
}

func (s *screen) draw(report progress.Report) {
	out := s.out
	var text strings.Builder
	frame := *s.app
	frame.out.Out = &text
	s.compose(view{&frame, s.w, s.bookURL}, report)
	if out.Interactive || text.String() != s.shown {
		out.Clear()
		fmt.Fprint(out.Out, text.String())
	}
	s.shown = text.String()
}

func (s *screen) compose(v view, report progress.Report) {
	title := fmt.Sprintf("%s  %d of %d steps", v.out.In(terminal.Bold, "Edo"), report.Steps().Passed(), len(report.Steps()))
	if v.bookURL != "" {
		title += fmt.Sprintf("  ·  the book is at %s", v.out.In(terminal.Cyan, v.bookURL))
	}
	v.out.Line("%s", terminal.Styled(title))
	v.warnOfUpgrade(v.out, v.w)
	if report.Passed() > 0 {
		s.greeting = nil
	}
	for _, line := range s.greeting {
		v.out.Line("%s", line)
	}
	v.out.Line("")

	current, unfinished := report.Current()
	for _, chapter := range report.Chapters() {
		if !unfinished || chapter[0].Dir() == current.Dir() {
			v.chapters(chapter)
		}
	}
	v.out.Line("")
	s.celebrate(v, report)
	s.last = current.Step.ID
	v.current(report)
	v.out.Line("\n%s", v.out.In(terminal.Dim, saveAgain))
}

// celebrate tells the reader when the step that they were working on passes.
func (s *screen) celebrate(v view, report progress.Report) {
	for _, chapter := range report.Chapters() {
		for _, result := range chapter {
			if result.Step.ID != s.last || result.Status != progress.Pass {
				continue
			}
			v.out.Line("%s", v.out.In(terminal.Green, "✓ "+v.heading(result.Step)))
			demo := path.Join(result.Dir(), "demo")
			if s.last.Project != "" && chapter.Done() {
				v.out.Line("%s is done.", owner(s.last))
			} else if _, err := fs.Stat(v.Source, demo); err == nil && chapter.Done() {
				v.out.Line("Chapter %d is done. See what your runtime can do now: %s", s.last.Chapter, v.goCommand(v.w, "run", demo))
			}
			v.out.Line("")
		}
	}
}
