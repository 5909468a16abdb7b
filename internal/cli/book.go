package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/edo/edo/internal/book/publish"
	"github.com/edo/edo/internal/terminal"
	"github.com/edo/edo/internal/workbook/progress"
	"github.com/edo/edo/internal/workbook/workspace"
)

func (a *app) rootCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "edo",
		Short: "Build an async runtime in Go, a step at a time",
		Long: "Build an async runtime in Go, a step at a time.\n\n" +
			"By itself, edo makes ./workspace if you have none, serves the book,\n" +
			"and tests the current step whenever you save.",
		SilenceErrors:     true,
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
		RunE: func(cmd *cobra.Command, _ []string) error {
			book, err := a.readBook(cmd.Context())
			if err != nil {
				return err
			}
			var greeting []string
			w, err := a.find(book)
			if errors.Is(err, workspace.ErrNotFound) {
				dir := workspace.Home(a.Dir)
				greeting = append([]string{fmt.Sprintf("Your workspace is %s. Open that folder in your editor.", a.relative(dir))}, a.installTip()...)
				w, err = book.Create(dir)
			}
			if err != nil {
				return err
			}
			return a.serve(cmd, true, func(ctx context.Context, server *publish.Server, url string) {
				s := screen{view: view{a, w, url}, publish: server.SetProgress, greeting: greeting}
				s.watch(ctx)
			})
		},
	}
	addPortFlag(cmd)
	return cmd
}

// installTip says how to install edo. It is shown once, when a workspace is made.
func (a *app) installTip() []string {
	pkg, ok := strings.CutPrefix(a.Self, goRun)
	if !ok {
		return nil
	}
	return []string{fmt.Sprintf("To type just `edo`, in any folder of the workspace: go install %s", pkg)}
}

func (a *app) serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the book on this computer",
		Long:  "Serve serves the book to this computer only, on loopback. If you have a workspace, the pages show which steps pass.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			book, err := a.readBook(cmd.Context())
			if err != nil {
				return err
			}
			w, err := a.find(book)
			if err == nil {
				a.warnOfUpgrade(a.errOut, w)
			} else if !errors.Is(err, workspace.ErrNotFound) {
				a.errOut.Line("The book will not show your progress: %s", err)
			}
			live := err == nil
			return a.serve(cmd, live, func(ctx context.Context, server *publish.Server, url string) {
				a.out.Line("The book is at %s (Ctrl-C stops)", a.out.In(terminal.Cyan, url))
				if !live {
					return
				}
				a.checker(w).Watch(ctx, func(ctx context.Context) {
					if report, err := a.checker(w).Check(ctx); err == nil {
						server.SetProgress(report.JSON())
					} else if ctx.Err() == nil {
						server.SetProgress(progress.Unchecked(w, err))
						a.errOut.Line("Your progress could not be checked: %s", err)
					}
				})
			})
		},
	}
	addPortFlag(cmd)
	return cmd
}

func addPortFlag(cmd *cobra.Command) {
	cmd.Flags().Uint16("port", publish.DefaultPort, "serve the book on this port; 0 takes any free one")
}

// serve serves the book until cmd is interrupted, and runs the function alongside at
// the same time. A browser that comes while the site is being built waits in the
// listener's queue.
func (a *app) serve(cmd *cobra.Command, live bool, alongside func(context.Context, *publish.Server, string)) error {
	port, err := cmd.Flags().GetUint16("port")
	if err != nil {
		return err
	}
	listener, err := publish.Listen(int(port), !cmd.Flags().Changed("port"))
	if err != nil {
		return err
	}
	defer listener.Close()

	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithCancel(cmd.Context())
	defer cancel()
	server := publish.NewServer(live)
	running.Go(func() { alongside(ctx, server, fmt.Sprintf("http://%s/", listener.Addr())) })

	files, err := a.BuildSite(a.Source)
	if err != nil {
		return err
	}
	return server.Serve(ctx, listener, files)
}

func (a *app) siteCommand() *cobra.Command {
	var dir string
	cmd := &cobra.Command{
		Use:   "site -o DIR",
		Short: "Write the book as a static site",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if dir == "" {
				return fmt.Errorf("name a folder for the site, as in `%s site -o book`", a.Self)
			}
			files, err := a.BuildSite(a.Source)
			if err != nil {
				return err
			}
			if err := publish.Write(a.absolute(dir), files); err != nil {
				return err
			}
			a.out.Line("Wrote the book. Open %s", filepath.Join(dir, "index.html"))
			return nil
		},
	}
	cmd.Flags().StringVarP(&dir, "output", "o", "", "the folder to write to")
	return cmd
}
