package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/edo/edo/internal/kit/step"
	"github.com/edo/edo/internal/workbook/rewrite"
)

// A Shelf is the copies that one command kept.
type Shelf struct {
	Name    string   // as in 20260131-235959-solve
	Command string   // as in solve
	Files   []string // that it has a copy of, from the workspace's root

	when string
	made time.Time // orders those of one second
}

var shelfName = regexp.MustCompile(`^(\d{8}-\d{6})-([a-z]+)(-\d+)?$`)

// Shelves returns those that hold a copy, the newest first.
func (w *Workspace) Shelves() ([]Shelf, error) {
	names, err := w.Files(keptDir)
	if err != nil {
		return nil, err
	}
	var shelves []Shelf
	for _, name := range names {
		folder, file, _ := strings.Cut(strings.TrimPrefix(name, keptDir+"/"), "/")
		file, isCopy := strings.CutSuffix(file, ".txt")
		parts := shelfName.FindStringSubmatch(folder)
		if !isCopy || parts == nil {
			continue
		}
		if len(shelves) == 0 || shelves[len(shelves)-1].Name != folder {
			info, err := os.Stat(w.Path(path.Join(keptDir, folder)))
			if err != nil {
				return nil, err
			}
			shelves = append(shelves, Shelf{Name: folder, Command: parts[2], when: parts[1], made: info.ModTime()})
		}
		last := &shelves[len(shelves)-1]
		last.Files = append(last.Files, file)
	}
	slices.SortFunc(shelves, func(a, b Shelf) int {
		return cmp.Or(cmp.Compare(b.when, a.when), b.made.Compare(a.made), cmp.Compare(b.Name, a.Name))
	})
	return shelves, nil
}

// In returns the part of the shelf that is under some folders.
func (s Shelf) In(folders ...string) Shelf {
	s.Files = slices.DeleteFunc(slices.Clone(s.Files), func(name string) bool { return !Part{Folders: folders}.holds(name) })
	return s
}

func (w *Workspace) readShelf(s Shelf) (map[string][]byte, error) {
	copies := map[string][]byte{}
	for _, name := range s.Files {
		var err error
		if copies[name], err = os.ReadFile(w.Path(path.Join(keptDir, s.Name, name+".txt"))); err != nil {
			return nil, err
		}
	}
	return copies, nil
}

// Restore puts a shelf's files back, and keeps a copy of all that it replaces. In a
// project's folder, the other code goes: it would not compile beside the copies.
func (w *Workspace) Restore(s Shelf) (Receipt, error) {
	return w.transact("restore", func() ([]change, []string, error) {
		after, err := w.readShelf(s)
		if err != nil {
			return nil, nil, err
		}
		before := map[string][]byte{}
		for _, name := range s.Files {
			if before[name], err = w.read(name); err != nil {
				return nil, nil, err
			}
		}
		begun, err := w.Begun()
		if err != nil {
			return nil, nil, err
		}
		var changes []change
		for _, p := range begun {
			code, _, err := w.ReadPart(Part{Project: p})
			if err != nil {
				return nil, nil, err
			}
			copies := Part{Folders: []string{p.Dir()}}.Of(after)
			maps.DeleteFunc(copies, func(name string, _ []byte) bool {
				return isTest(name) || path.Ext(name) != ".go" || p.Supplied[name] != nil
			})
			for _, folder := range foldersOf(copies) {
				restored := withStarter(directlyIn(folder, copies), directlyIn(folder, p.Starter))
				changes = append(changes, replaceFolders(directlyIn(folder, code), restored, neverPristine)...)
			}
			for name := range copies {
				delete(before, name)
				delete(after, name)
			}
		}
		return append(replaceAll(before, after, neverPristine), changes...), nil, nil
	})
}

func neverPristine(string) bool { return false }

// withStarter adds to a folder's copies each of the starter's files that they do not take
// the place of. An older edo kept no copy of one that was untouched.
func withStarter(copies, starter map[string][]byte) map[string][]byte {
	declared := func(name string, src []byte) (names []string) {
		if f, err := rewrite.Parse(name, src); err == nil {
			for _, d := range f.Decls {
				names = append(names, d.Names...)
			}
		}
		return names
	}
	var taken []string
	for name, src := range copies {
		taken = append(taken, declared(name, src)...)
	}
	for name, src := range starter {
		if copies[name] == nil && !slices.ContainsFunc(declared(name, src), func(d string) bool { return slices.Contains(taken, d) }) {
			copies[name] = src
		}
	}
	return copies
}

// FindStep returns the newest shelf on which a step is the reader's own work, and
// differs from what they have now.
func (w *Workspace) FindStep(s step.Step) (shelf Shelf, found bool, err error) {
	shelves, err := w.Shelves()
	if err != nil {
		return Shelf{}, false, err
	}
	now, err := w.ReadCode()
	if err != nil {
		return Shelf{}, false, err
	}
	for _, shelf := range shelves {
		kept, err := w.keptCode(shelf)
		if err != nil {
			return Shelf{}, false, err
		}
		if kept.hasOwnUnlike(now, s) {
			return shelf, true, nil
		}
	}
	return Shelf{}, false, nil
}

func (w *Workspace) keptCode(s Shelf) (*Code, error) {
	copies, err := w.readShelf(s)
	maps.DeleteFunc(copies, func(name string, _ []byte) bool { return !isChapterCode(name) })
	return w.Book.code(copies), err
}

// RestoreStep puts back one step's functions, as Solve would the reference's.
func (w *Workspace) RestoreStep(shelf Shelf, s step.Step) (Receipt, error) {
	kept, err := w.keptCode(shelf)
	if err != nil {
		return Receipt{}, err
	}
	return w.transact("restore", func() ([]change, []string, error) {
		code, err := w.ReadCode()
		if err != nil {
			return nil, nil, err
		}
		before := maps.Clone(code.src)
		var notes []string
		for _, fn := range s.Funcs {
			place := kept.Locate(fn)
			if place.Missing {
				continue // its file was not replaced
			} else if kept.parsed[place.File] == nil {
				return nil, nil, fmt.Errorf("the copy of %s does not parse, so %w", place.File, ErrOnlyWhole)
			}
			donor := *kept.parsed[place.File]
			d, _ := donor.Find(fn.Name)
			donor.Name, d.Step = fn.File, s.ID // it may have been moved, or have lost its directive
			note, err := code.put(&donor, d, func(id step.ID) bool { return id == s.ID })
			if err != nil {
				return nil, nil, err
			} else if note != "" {
				notes = append(notes, note)
			}
		}
		return replaceAll(before, code.src, neverPristine), notes, nil
	})
}

// ErrOnlyWhole means that RestoreStep cannot take a step out of its copy.
var ErrOnlyWhole = errors.New("only the whole file can be put back")
