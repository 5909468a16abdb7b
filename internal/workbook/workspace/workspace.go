// Package workspace makes the Go module in which a reader works, and changes
// it without losing any of that work. docs/workspace.md describes the format.
package workspace

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"

	"github.com/edo/edo/internal/workbook/rewrite"
)

// Format is the newest version of the workspace's format, and the one written.
const Format = 1

const (
	stateDir   = ".edo" // go ignores a folder whose name starts with a dot
	recordFile = stateDir + "/workspace.json"
)

var (
	// ErrNotFound means that no workspace is where one was looked for.
	ErrNotFound = errors.New("there is no workspace here")
	// ErrExists means that Create found a workspace already made.
	ErrExists = errors.New("is a workspace already")
)

// A Workspace is a folder that Create has filled.
type Workspace struct {
	Dir  string // absolute
	Book *Book
	// Confirm, if set, is asked before the reader's own code is replaced. Its error stops the command.
	Confirm func(Loss) error

	record record
}

// A record says what the book supplied, so that an upgrade can tell what the
// reader has changed since. Edition is empty until every file has been written.
type record struct {
	Format  int                   `json:"format"`
	Edition string                `json:"edition"`
	Files   map[string]fileRecord `json:"files"`
}

type fileRecord struct {
	Digest string `json:"digest"`
	// Decls is set for the files that the reader edits.
	Decls map[string]declRecord `json:"decls,omitempty"`
}

type declRecord struct {
	Doc  string `json:"doc,omitempty"`
	Code string `json:"code"` // a digest of suppliedPart
	Step bool   `json:"step,omitempty"`
}

// suppliedPart is the code that is the book's: of a step, only the signature.
func suppliedPart(d rewrite.Decl, isStep bool) rewrite.Span {
	if isStep {
		return d.Head
	}
	return d.Code()
}

// Create makes a workspace of the book in source, with every step blank. The
// folder must be new or empty, or hold what an interrupted Create left.
func Create(dir string, source fs.FS) error {
	book, err := ReadBook(source)
	if err != nil {
		return err
	}
	_, err = book.Create(dir)
	return err
}

// Create is the function Create, for a book that has been read.
func (b *Book) Create(dir string) (*Workspace, error) {
	w, err := b.Open(dir)
	if errors.Is(err, ErrNotFound) {
		w, err = b.claim(dir)
	}
	if err != nil {
		return nil, err
	}
	if !w.Unfinished() {
		return w, fmt.Errorf("%s %w", dir, ErrExists)
	}
	_, err = w.Upgrade()
	return w, err
}

// claim turns an empty folder into a workspace that has no files yet.
func (b *Book) claim(dir string) (*Workspace, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range entries {
		if name := entry.Name(); !slices.Contains([]string{stateDir, ".git", ".DS_Store", "desktop.ini"}, name) {
			return nil, fmt.Errorf("%s is not empty (it holds %s): a workspace needs a new or empty folder", dir, name)
		}
	}
	w := &Workspace{Book: b, record: record{Format: Format}}
	if w.Dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	return w, w.writeJSON(recordFile, w.record)
}

// Open opens the workspace whose root is dir.
func (b *Book) Open(dir string) (*Workspace, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	w := &Workspace{Dir: dir, Book: b}
	text, err := readFile(w.Path(recordFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNotFound
	} else if err != nil {
		return nil, err
	}
	// A newer format may fail to decode, and still gives its number.
	err = json.Unmarshal(rewrite.Plain(text), &w.record)
	switch {
	case w.record.Format > Format:
		return nil, fmt.Errorf("the workspace in %s has format %d, and this edo reads formats up to %d: use a newer edo",
			dir, w.record.Format, Format)
	case err == nil && w.record.Format < 1:
		err = errors.New("it has no format number")
	}
	for name := range w.record.Files {
		if !filepath.IsLocal(name) {
			err = fmt.Errorf("%q is outside the workspace", name)
		}
	}
	if err != nil {
		return nil, fmt.Errorf(`%s is damaged (%w): restore it, or make it {"format":1} and upgrade`, w.Path(recordFile), err)
	}
	return w, nil
}

// Find opens the workspace that dir is in. If there is none, it opens the one in
// the folder that Home gives.
func (b *Book) Find(dir string) (*Workspace, error) {
	for at := range upFrom(dir) {
		if w, err := b.Open(at); !errors.Is(err, ErrNotFound) {
			return w, err
		}
	}
	return b.Open(Home(dir))
}

// Home returns where the workspace belongs for a reader who is in dir and
// names no folder: at the root of the checkout if they are in one, else in dir.
func Home(dir string) string {
	for at := range upFrom(dir) {
		if IsCheckout(at) {
			dir = at
			break
		}
	}
	return filepath.Join(dir, "workspace")
}

// IsCheckout reports whether dir is the root of a clone of the book.
func IsCheckout(dir string) bool {
	_, noCommand := os.Stat(filepath.Join(dir, "cmd", "edo", "main.go"))
	_, noChapters := os.Stat(filepath.Join(dir, "chapters"))
	return noCommand == nil && noChapters == nil
}

// upFrom yields an absolute folder and then each of its parents.
func upFrom(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(dir) && filepath.Dir(dir) != dir {
			dir = filepath.Dir(dir)
		}
	}
}

// Path returns the place on disk of a file named from the workspace's root.
func (w *Workspace) Path(name string) string { return filepath.Join(w.Dir, filepath.FromSlash(name)) }

// Unfinished reports whether the making of the workspace was interrupted.
func (w *Workspace) Unfinished() bool { return w.record.Edition == "" }

// UpgradeDue reports whether the workspace, or a project in it, came from another
// version of the book.
func (w *Workspace) UpgradeDue() bool {
	begun, _ := w.Begun() // reported by whatever uses the projects
	return w.record.Edition != w.Book.edition || slices.ContainsFunc(begun, w.outdated)
}
