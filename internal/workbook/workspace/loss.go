package workspace

import (
	"maps"
	"path"
	"slices"

	"github.com/edo/edo/internal/kit/step"
)

// A Loss is the reader's own code that a command is about to replace.
type Loss struct {
	Steps   []step.ID
	Folders []string // of projects
}

// confirm lets w.Confirm refuse changes that would replace the reader's own code.
func (w *Workspace) confirm(changes []change) error {
	if w.Confirm == nil {
		return nil
	}
	before, err := w.ReadCode()
	if err != nil {
		return err
	}
	var loss Loss
	after := maps.Clone(before.src)
	for _, c := range changes {
		if isChapterCode(c.name) {
			after[c.name] = c.after
		} else if p, err := w.Book.Project(projectOf(c.name)); err == nil && c.before != nil && !c.cosmetic() && !isBooks(p, c.name, c.before) {
			loss.Folders = append(loss.Folders, path.Dir(c.name))
		}
	}
	next := w.Book.code(after)
	for _, s := range w.Book.Steps {
		if before.hasOwnUnlike(next, s) {
			loss.Steps = append(loss.Steps, s.ID)
		}
	}
	if loss.Steps == nil && loss.Folders == nil {
		return nil
	}
	return w.Confirm(loss)
}

// hasOwnUnlike reports whether the reader wrote one of a step's functions, and other does not have it so.
func (c *Code) hasOwnUnlike(other *Code, s step.Step) bool {
	return slices.ContainsFunc(s.Funcs, func(fn step.Func) bool {
		place := c.Locate(fn)
		own := !place.Missing && !place.Blank && place.Text != c.book.Reference(fn)
		return own && place.Text != other.Locate(fn).Text
	})
}
