package workspace

import (
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/edo/edo/internal/workbook/project"
	"github.com/edo/edo/internal/workbook/rewrite"
)

// Upgrade brings the workspace to this version of the book, and puts back
// whatever of the book's has gone missing. The record is written last, and each
// change is one that a second run would find already made, so an interrupted upgrade
// is finished by running it again.
func (w *Workspace) Upgrade() (Receipt, error) {
	begun, err := w.Begun()
	if err != nil {
		return Receipt{}, err
	}
	receipt, err := w.transact("upgrade", func() ([]change, []string, error) { return w.planUpgrade(begun) })
	if err != nil {
		return receipt, err
	}
	for _, p := range begun {
		if err := w.writeRecordOf(p); err != nil {
			return receipt, err
		}
	}
	next := record{Format: Format, Edition: w.Book.edition, Files: map[string]fileRecord{}}
	for name, src := range w.Book.files {
		entry := fileRecord{Digest: digest(src)}
		if starter := w.Book.starters[name]; starter != nil && w.isReaders(name) {
			entry.Decls = recordDecls(starter)
		}
		next.Files[name] = entry
	}
	if err := w.writeJSON(recordFile, next); err != nil {
		return receipt, err
	}
	w.record = next
	return receipt, nil
}

func recordDecls(f *rewrite.File) map[string]declRecord {
	decls := map[string]declRecord{}
	for _, d := range f.Decls {
		for _, name := range d.Names {
			decls[name] = declRecord{f.Text(d.Doc), digest(f.Text(suppliedPart(d, d.IsStep()))), d.IsStep()}
		}
	}
	return decls
}

// isReaders reports whether a file of the book has, or ever had, a step in it.
func (w *Workspace) isReaders(name string) bool {
	return w.Book.solved[name] != nil || w.record.Files[name].Decls != nil
}

func (w *Workspace) planUpgrade(begun []*project.Project) ([]change, []string, error) {
	changes, notes, err := w.planChapters()
	if err != nil {
		return nil, nil, err
	}
	for _, p := range begun {
		supplied, moved, err := w.planSupplied(p)
		if err != nil {
			return nil, nil, err
		}
		starter, changed, err := w.planStarter(p)
		if err != nil {
			return nil, nil, err
		}
		changes, notes = slices.Concat(changes, supplied, starter), slices.Concat(notes, moved, changed)
	}
	return changes, notes, nil
}

func (w *Workspace) planChapters() ([]change, []string, error) {
	code, err := w.chapterCode()
	if err != nil {
		return nil, nil, err
	}
	names := Names(w.Book.files, w.record.Files)
	names = append(names, slices.DeleteFunc(code, func(own string) bool {
		return slices.ContainsFunc(names, func(books string) bool { return w.sameFile(own, books) })
	})...)
	slices.Sort(names)

	m := merge{Workspace: w, edited: map[string]*rewrite.File{}}
	var changes []change
	for _, name := range slices.Compact(names) {
		c := change{name: name, after: w.Book.files[name]}
		if c.before, err = w.read(name); err != nil {
			return nil, nil, err
		}
		old, recorded := w.record.Files[name]
		c.pristine = digest(c.before) == old.Digest
		switch {
		case c.before == nil || c.pristine || c.after != nil && digest(c.before) == digest(c.after):
		case name == "go.mod":
			c.after, err = mergeGoMod(c.before, c.after)
		case name == "go.sum":
			c.after = mergeGoSum(c.before, c.after)
		case w.isReaders(name) || !recorded && c.after == nil:
			m.edited[name], err = rewrite.Parse(name, c.before)
		case !recorded && !w.Unfinished():
			aside, note := w.setAside(c)
			changes, m.notes = append(changes, aside), append(m.notes, note)
		}
		if err != nil {
			return nil, nil, fmt.Errorf("nothing was changed, because a file does not parse: %w", err)
		}
		changes = append(changes, c)
	}

	for i, c := range changes {
		if m.edited[c.name] != nil || w.Book.starters[c.name] != nil {
			if changes[i].after, err = m.file(c.name); err != nil {
				return nil, nil, err
			}
		}
	}
	return slices.DeleteFunc(changes, change.cosmetic), m.notes, nil
}

// sameFile reports whether two names differ only in case, on a disk that ignores it.
func (w *Workspace) sameFile(a, b string) bool {
	if !strings.EqualFold(a, b) {
		return false
	}
	first, _ := os.Stat(w.Path(a))
	second, _ := os.Stat(w.Path(b))
	return os.SameFile(first, second) // false if either is not there
}

// setAside gives another name to a file of the reader's, when the book's new
// file has the same one.
func (w *Workspace) setAside(c change) (_ change, note string) {
	aside := path.Join(path.Dir(c.name), "my_"+path.Base(c.name))
	for w.taken(aside, c.before) {
		aside = path.Join(path.Dir(c.name), "my_"+path.Base(aside))
	}
	moved, _ := w.read(aside) // taken has read it
	return change{name: aside, before: moved, after: c.before},
		fmt.Sprintf("The book now has a %s, so yours is now %s.", c.name, path.Base(aside))
}

// taken reports whether there is a file called name that does not hold data.
func (w *Workspace) taken(name string, data []byte) bool {
	there, _ := w.read(name) // an unreadable file is refused when it is created
	return there != nil && digest(there) != digest(data)
}

// Supplied reports whether the book supplied a file, and no step is in it.
func (w *Workspace) Supplied(name string) bool {
	_, recorded := w.record.Files[name]
	return recorded && !w.isReaders(name)
}

// PredatesWindows reports whether the book has files for Windows, and the workspace was given none.
func (w *Workspace) PredatesWindows() bool {
	forWindows := func(name string) bool { return strings.HasSuffix(name, "_windows.go") }
	return slices.ContainsFunc(slices.Collect(maps.Keys(w.Book.files)), forWindows) &&
		!slices.ContainsFunc(slices.Collect(maps.Keys(w.record.Files)), forWindows)
}

// Altered lists the Go files that the book supplied and that an upgrade would put back.
func (w *Workspace) Altered() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(w.record.Files)), func(name string) bool {
		src, _ := w.read(name) // one that cannot be read counts as gone
		return path.Ext(name) != ".go" || !w.Supplied(name) || digest(src) == w.record.Files[name].Digest
	})
}
