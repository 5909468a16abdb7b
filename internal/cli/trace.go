package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/edo/edo/internal/book/publish"
	"github.com/edo/edo/internal/finaltools/tracefile"
	"github.com/edo/edo/internal/kit/replay"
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
			chapter, ok := a.chapterNamed(args[0])
			if !ok {
				return a.showTrace(cmd.Context(), args[0], options)
			}
			if cmd.Flags().Changed("from") {
				return errors.New("--from is for a trace file: a chapter's replay is shown whole")
			}
			return a.inWorkspace(func(ctx context.Context, w *workspace.Workspace, _ []string) error {
				r, err := a.playScene(ctx, w, chapter)
				if err != nil {
					return err
				}
				return a.showScene(ctx, chapter, r, options)
			})(cmd, args)
		},
	}
	cmd.Flags().IntVar(&options.from, "from", 1, "open a trace file at this event")
	cmd.Flags().Uint16Var(&options.port, "port", 0, "serve on this port (by default, any free one)")
	cmd.Flags().StringVarP(&options.output, "output", "o", "", "write the page to this new file, and serve nothing")
	cmd.MarkFlagsMutuallyExclusive("port", "output")
	return cmd
}

// chapterNamed reports whether arg means a chapter. A number does, unless the book has
// no such chapter and there is a file of that name.
func (a *app) chapterNamed(arg string) (chapter int, ok bool) {
	chapter, err := strconv.Atoi(arg)
	if err != nil {
		return 0, false
	}
	folders, _ := fs.Glob(a.Source, fmt.Sprintf("chapters/%02d-*", chapter)) // the pattern is well formed
	_, err = os.Stat(a.absolute(arg))
	return chapter, len(folders) > 0 || err != nil
}

func (a *app) playScene(ctx context.Context, w *workspace.Workspace, chapter int) (*replay.Replay, error) {
	steps, err := chapterSteps(w.Book, chapter)
	if err != nil {
		return nil, err
	}
	erase := a.out.Status("Running " + path.Join(steps[0].Dir(), "demo") + "…")
	r, err := a.checker(w).PlayScene(ctx, steps[0].Dir())
	erase()
	if err != nil {
		return nil, err
	}
	if first := r.FirstFault(); first >= 0 {
		a.errOut.Line("The run first goes wrong at event %d of %d: %s", first+1, len(r.Events), r.Events[first].Text)
		a.errOut.Line("%s", a.errOut.In(terminal.Yellow, r.Events[first].Fault))
		if detail := r.Events[first].Detail; detail != "" {
			a.errOut.Line("%s", detail)
		}
		a.errOut.Line("The replay opens there, and `%s check` may say more.", a.Self)
	}
	return r, nil
}

func (a *app) showScene(ctx context.Context, chapter int, r *replay.Replay, options traceOptions) error {
	page, err := site.ReplayPage(fmt.Sprintf("Chapter %d, on your code", chapter), r)
	if err != nil {
		return err
	} else if options.output != "" {
		return a.writeReplay(options.output, page)
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(page) })
	return a.serveReplay(ctx, options.port, mux)
}

func (a *app) showTrace(ctx context.Context, name string, options traceOptions) error {
	if options.from < 1 {
		return errors.New("events are numbered from 1, so --from must be at least 1")
	}
	trace, err := a.readTrace(ctx, name)
	if err != nil {
		return err
	} else if err := trace.Check(options.from); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	draw := func(r *replay.Replay) ([]byte, error) { return site.ReplayPage(filepath.Base(name), r) }
	if options.output == "" {
		a.out.Line("%s", trace.Summary())
		return a.serveReplay(ctx, options.port, trace.Handler(options.from, draw))
	}

	r := trace.From(options.from)
	page, err := draw(r)
	if err != nil {
		return err
	}
	a.out.Line("%s", r.Title)
	if last := r.Excerpt.Last; last < r.Excerpt.Total {
		a.out.Line("A written page holds %d events. For the next ones, add --from %d; for all of them, leave out -o.", len(r.Events), last+1)
	}
	return a.writeReplay(options.output, page)
}

func (a *app) readTrace(ctx context.Context, name string) (*tracefile.Trace, error) {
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
	defer context.AfterFunc(ctx, func() { file.Close() })() // a large file takes seconds
	defer a.out.Status("Reading " + name + "…")()
	trace, err := tracefile.Read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, cmp.Or(ctx.Err(), err))
	}
	return trace, nil
}

func (a *app) writeReplay(name string, page []byte) error {
	file, err := os.OpenFile(a.absolute(name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists, so nothing was written: move it, or choose another name", name)
	} else if err != nil {
		return err
	}
	_, err = file.Write(page)
	if err := errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	a.out.Line("Wrote the replay. Open %s", name)
	return nil
}

// serveReplay serves on loopback until ctx ends.
func (a *app) serveReplay(ctx context.Context, port uint16, handler http.Handler) error {
	listener, err := publish.Listen(int(port), false)
	if err != nil {
		return err
	}
	a.out.Line("The replay is at %s (Ctrl-C stops)", a.out.In(terminal.Cyan, fmt.Sprintf("http://%s/", listener.Addr())))
	return publish.Serve(ctx, listener, handler)
}
