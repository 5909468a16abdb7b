// Package cli is the edo command. docs/commands.md is its manual.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/spf13/cobra"

	"github.com/edo/edo/internal/terminal"
	"github.com/edo/edo/internal/workbook/progress"
	"github.com/edo/edo/internal/workbook/workspace"
)

// Env is everything that the command takes from outside.
type Env struct {
	Source         fs.FS
	BuildSite      func(source fs.FS) (map[string][]byte, error)
	Dir            string // the working folder, absolute
	Self           string // what the reader types to run edo
	Stdout, Stderr io.Writer
	Keyboard       io.Reader // nil unless someone is at a terminal, to answer a question
}

// Exit statuses.
const (
	statusUnfinished  = 1
	statusError       = 2
	statusInterrupted = 130
)

// errUnfinished means that check found steps that do not pass, and has printed them.
var errUnfinished = errors.New("not every step passes")

type app struct {
	Env
	out, errOut terminal.Printer
	flags       progress.Flags
	asks        bool // before the command replaces good work
}

// Run runs the command and returns its exit status.
func Run(ctx context.Context, env Env, args []string) int {
	a := &app{Env: env, out: terminal.New(env.Stdout), errOut: terminal.New(env.Stderr)}
	root := a.rootCommand()
	root.AddCommand(a.startCommand(), a.checkCommand(), a.watchCommand(), a.hintCommand(), a.diffCommand(),
		a.solveCommand(), a.resetCommand(), a.restoreCommand(), a.projectCommand(), a.upgradeCommand(), a.serveCommand(), a.siteCommand(), a.compileCommand())
	root.AddCommand(a.benchCommand(), a.exportCommand(), a.vetCommand(), a.traceCommand(), a.consoleCommand())
	root.SetArgs(append([]string{}, args...)) // to cobra, nil means os.Args
	root.SetOut(env.Stdout)
	root.SetErr(env.Stderr)
	root.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		return fmt.Errorf("%w (see `%s help`)", err, env.Self)
	})

	switch err := root.ExecuteContext(ctx); {
	case err == nil:
		return 0
	case errors.Is(err, errUnfinished):
		return statusUnfinished
	case errors.Is(err, context.Canceled):
		return statusInterrupted
	default:
		a.errOut.Line("%s %s", a.errOut.In(terminal.Red, "edo:"), err)
		return statusError
	}
}

func init() { cobra.EnableCommandSorting = false }

func (a *app) readBook(ctx context.Context) (*workspace.Book, error) {
	a.flags = progress.ReadFlags(ctx)
	return workspace.ReadBook(a.Source, a.flags.Tags()...)
}

// find opens the reader's workspace, and finishes making it if that was interrupted.
func (a *app) find(book *workspace.Book) (*workspace.Workspace, error) {
	w, err := book.Find(a.Dir)
	if errors.Is(err, workspace.ErrNotFound) {
		return nil, fmt.Errorf("%w: go to your workspace, or make one with `%s start %s`", err, a.Self, quote(a.relative(workspace.Home(a.Dir))))
	}
	if err == nil && w.Unfinished() {
		_, err = w.Upgrade()
	}
	return w, err
}

// inWorkspace makes a command's action out of one that needs a workspace.
func (a *app) inWorkspace(action func(context.Context, *workspace.Workspace, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		book, err := a.readBook(cmd.Context())
		if err != nil {
			return err
		}
		w, err := a.find(book)
		if err != nil {
			return err
		}
		if cmd.Name() != "upgrade" && cmd.Name() != "watch" { // watch says it on each screen
			a.warnOfUpgrade(a.errOut, w)
		}
		if a.asks {
			w.Confirm = func(loss workspace.Loss) error { return a.confirm(cmd.Context(), w, loss) }
		}
		return action(cmd.Context(), w, args)
	}
}

func (a *app) warnOfUpgrade(p terminal.Printer, w *workspace.Workspace) {
	if w.UpgradeDue() {
		p.Line("%s Run `%s upgrade`: your code stays as it is.",
			p.In(terminal.Yellow, "This workspace is from another version of the book."), a.Self)
	}
}

func (a *app) checker(w *workspace.Workspace) progress.Checker {
	return progress.Checker{Workspace: w, Flags: a.flags, Here: a.Dir}
}
