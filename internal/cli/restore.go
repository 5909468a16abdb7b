package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/edo/edo/internal/kit/step"
	"github.com/edo/edo/internal/workbook/workspace"
)

func (a *app) restoreCommand() *cobra.Command {
	var list bool
	cmd := &cobra.Command{
		Use:   "restore [STEP | CHAPTER | PROJECT | COPY]",
		Short: "Put back your code that solve or reset replaced",
		Long: "Restore puts back the newest copy that a solve, reset or restore has kept, and keeps a copy of what is there now.\n" +
			"A file that held nothing of yours has no copy, and stays as it is. With a step, restore puts back only that\n" +
			"step's functions. With a chapter or a project, it takes the newest copy of that.",
		Example: "  edo restore\n  edo restore 3.2\n  edo restore --list",
		Args:    cobra.MaximumNArgs(1),
		RunE: a.inWorkspace(func(_ context.Context, w *workspace.Workspace, args []string) error {
			shelves, err := w.Shelves()
			if err != nil {
				return err
			}
			what, folders := "your code", []string(nil)
			if len(args) > 0 {
				if i := slices.IndexFunc(shelves, func(s workspace.Shelf) bool { return s.Name == args[0] }); i >= 0 && list {
					return a.listShelves(shelves[i : i+1])
				} else if i >= 0 {
					return a.restoreShelf(w, shelves[i], shelves[:i+1])
				}
				steps, parts, err := a.allNamed(w.Book, "restore", args)
				switch {
				case err != nil:
					return fmt.Errorf("%w\n`%s restore --list` names the copies", err, a.Self)
				case len(steps) > 0 && steps[0].ID.String() == args[0] && !list:
					return a.restoreStep(w, steps[0])
				case len(steps) > 0:
					what, folders = fmt.Sprint("chapter ", steps[0].ID.Chapter), []string{steps[0].Dir()}
				case len(parts[0].Folders) > 0:
					what, folders = describePart(parts[0]), parts[0].Folders
				default:
					what, folders = describePart(parts[0]), []string{parts[0].Project.Dir()}
				}
			}
			for i := range shelves {
				shelves[i] = shelves[i].In(folders...)
			}
			if list {
				return a.listShelves(slices.DeleteFunc(shelves, func(s workspace.Shelf) bool { return len(s.Files) == 0 }))
			}
			// An upgrade replaces none of the reader's steps, so its copies are not what they miss.
			i := slices.IndexFunc(shelves, func(s workspace.Shelf) bool { return len(s.Files) > 0 && !isUpgrade(s) })
			if i < 0 {
				return fmt.Errorf("no solve or reset has kept a copy of %s", what)
			}
			return a.restoreShelf(w, shelves[i], shelves[:i+1])
		}),
	}
	cmd.Flags().BoolVar(&list, "list", false, "list the copies, the newest first, and change nothing")
	a.askFirst(cmd)
	return cmd
}

func isUpgrade(s workspace.Shelf) bool { return s.Command == "upgrade" }

func (a *app) listShelves(shelves []workspace.Shelf) error {
	if len(shelves) == 0 {
		a.out.Line("There are no copies.")
		return nil
	}
	for _, shelf := range shelves {
		a.out.Line("%s", shelf.Name)
		for _, name := range shelf.Files {
			a.out.Line("  %s", name)
		}
	}
	a.out.Line("\nTo put one back, give its name: %s restore %s", a.Self, shelves[0].Name)
	return nil
}

// restoreShelf is also given the shelves that have been made since.
func (a *app) restoreShelf(w *workspace.Workspace, shelf workspace.Shelf, since []workspace.Shelf) error {
	v := view{app: a, w: w}
	receipt, err := w.Restore(shelf)
	if err == nil && len(receipt.Changed) == 0 {
		a.out.Line("Your files are already the same as the copy %s.", shelf.Name)
	} else if err == nil {
		a.out.Line("Put back the copy %s.", shelf.Name)
		for _, name := range shelf.Files {
			v.row("File", a.relative(w.Path(name)))
		}
		if shelf.Command == "solve" {
			v.row("Note", "A solved file that held nothing of yours has no copy, so it stays solved. `"+a.Self+" reset` makes a step blank again.")
		}
		if slices.ContainsFunc(since, isUpgrade) {
			v.row("Note", "The copy is from before an upgrade, so its comments may be older than the contracts in the book.")
		}
	}
	v.undoable(receipt)
	return err
}

func (a *app) restoreStep(w *workspace.Workspace, s step.Step) error {
	shelf, found, err := w.FindStep(s)
	if err != nil {
		return err
	} else if !found {
		return fmt.Errorf("no copy has another answer of yours to step %s", s.ID)
	}
	receipt, err := w.RestoreStep(shelf, s)
	if errors.Is(err, workspace.ErrOnlyWhole) {
		return fmt.Errorf("%w: `%s restore %s`", err, a.Self, shelf.Name)
	} else if err == nil {
		a.out.Line("Put back your step %s, from the copy %s.", s.ID, shelf.Name)
	}
	view{app: a, w: w}.undoable(receipt)
	return err
}
