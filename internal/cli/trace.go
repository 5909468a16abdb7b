package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/edo/edo/internal/book/publish"
	"github.com/edo/edo/internal/finaltools/tracefile"
	"github.com/edo/edo/internal/kit/replay"
	"github.com/edo/edo/internal/kit/step"
	"github.com/edo/edo/internal/terminal"
	"github.com/edo/edo/internal/workbook/workspace"
	"github.com/edo/edo/site"
)

// traceOptions are the flags of edo trace.
type traceOptions struct {
	from   int
	port   uint16
	output string
}

func (a *app) traceCommand() *cobra.Command {
	var options traceOptions
	cmd := &cobra.Command{
		Use:   "trace CHAPTER | FILE",
		Short: "Replay a chapter's scene on your code, or a trace file",
		Long: "Trace shows a run in the book's viewer. Given a chapter's number, it runs that\n" +
			"chapter's replay on your code. Given a file, it reads a trace from final/trace.",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fmt.Errorf("name one chapter or one trace file, as in `%s trace 3` or `%[1]s trace run.json`", a.Self)
			}
			chapter, err := strconv.Atoi(args[0])
			if err != nil {
				r, err := a.readTrace(args[0], options.from)
				if err != nil {
					return err
				}
				return a.showReplay(cmd.Context(), filepath.Base(args[0]), r, options)
			}
			if cmd.Flags().Changed("from") {
				return errors.New("--from is for a trace file: a chapter's replay is shown whole")
			}
			return a.inWorkspace(func(ctx context.Context, w *workspace.Workspace, _ []string) error {
				r, err := a.playScene(ctx, w, chapter)
				if err != nil {
					return err
				}
				return a.showReplay(ctx, fmt.Sprintf("Chapter %d, on your code", chapter), r, options)
			})(cmd, args)
		},
	}
	cmd.Flags().IntVar(&options.from, "from", 1, "start at this event of a trace file")
	cmd.Flags().Uint16Var(&options.port, "port", 0, "serve on this port (by default, any free one)")
	cmd.Flags().StringVarP(&options.output, "output", "o", "", "write the page to this new file, and serve nothing")
	cmd.MarkFlagsMutuallyExclusive("port", "output")
	return cmd
}

func (a *app) playScene(ctx context.Context, w *workspace.Workspace, chapter int) (*replay.Replay, error) {
	steps := w.Book.Steps
	i := slices.IndexFunc(steps, func(s step.Step) bool { return s.ID.Chapter == chapter })
	if i < 0 {
		return nil, fmt.Errorf("there is no chapter %d: the book has chapters 1 to %d", chapter, steps[len(steps)-1].ID.Chapter)
	}
	erase := a.out.Status("Running " + path.Join(steps[i].Dir(), "demo") + "…")
	r, finished, err := a.checker(w).PlayScene(ctx, steps[i].Dir())
	erase()
	if err != nil {
		return nil, err
	}
	if first := r.FirstFault(); first >= 0 {
		a.errOut.Line("The run first goes wrong at event %d of %d: %s", first+1, len(r.Events), a.errOut.In(terminal.Yellow, r.Events[first].Fault))
		a.errOut.Line("The replay opens there, and `%s check` may say more.", a.Self)
	} else if !finished {
		a.errOut.Line("%s The replay shows what led to this, and `%s check` may say why.", a.errOut.In(terminal.Yellow, r.Events[len(r.Events)-1].Text), a.Self)
	}
	return r, nil
}

func (a *app) readTrace(name string, from int) (*replay.Replay, error) {
	if from < 1 {
		return nil, errors.New("events are numbered from 1, so --from must be at least 1")
	}
	info, err := os.Stat(a.absolute(name))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("there is no file %s; for a chapter, give its number alone", name)
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, fmt.Errorf("%s is a folder; for a chapter, give its number alone", name)
	case info.Size() > tracefile.MaxBytes:
		return nil, fmt.Errorf("%s: %w", name, tracefile.ErrTooLarge)
	}
	file, err := os.Open(a.absolute(name))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	r, total, err := tracefile.Read(file, from)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	a.out.Line("%s", r.Title)
	if next := from + len(r.Events); next <= total {
		a.out.Line("For the next ones, add --from %d.", next)
	}
	return r, nil
}

func (a *app) showReplay(ctx context.Context, title string, r *replay.Replay, options traceOptions) error {
	page, err := site.ReplayPage(title, r)
	if err != nil {
		return err
	}
	if options.output != "" {
		file, err := os.OpenFile(a.absolute(options.output), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if errors.Is(err, fs.ErrExist) {
			return fmt.Errorf("%s exists, so nothing was written: move it, or choose another name", options.output)
		} else if err != nil {
			return err
		}
		_, err = file.Write(page)
		if err := errors.Join(err, file.Close()); err != nil {
			return errors.Join(err, os.Remove(file.Name()))
		}
		a.out.Line("Wrote the replay. Open %s", options.output)
		return nil
	}
	listener, err := publish.Listen(int(options.port), false)
	if err != nil {
		return err
	}
	a.out.Line("The replay is at %s (Ctrl-C stops)", a.out.In(terminal.Cyan, fmt.Sprintf("http://%s/", listener.Addr())))
	return publish.NewServer(false).Serve(ctx, listener, map[string][]byte{"index.html": page})
}
