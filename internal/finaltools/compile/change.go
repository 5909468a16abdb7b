package compile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/edo/edo/internal/workbook/rewrite"
)

// A Change is one file that is not as it should be.
type Change struct {
	Kind       Kind
	Path       string
	Constraint string // the line that a source gets

	before, after []byte
}

// A Kind is what must be done to a file.
type Kind uint8

// The kinds of change.
const (
	Create    Kind = iota // a twin that is missing
	Update                // a twin that is stale
	Remove                // a twin that is no longer needed
	Constrain             // a source that the edo tag does not yet exclude
)

func (p *Plan) addTwin(source, path string, twin []byte) error {
	switch existing, err := os.ReadFile(path); {
	case errors.Is(err, fs.ErrNotExist):
		p.Changes = append(p.Changes, Change{Kind: Create, Path: path, after: twin})
	case err != nil:
		return err
	case !isTwinOf(source, existing):
		return fmt.Errorf("%s is in the way: edo compile did not write it, and will not replace it", path)
	case !bytes.Equal(rewrite.Plain(existing), twin):
		p.Changes = append(p.Changes, Change{Kind: Update, Path: path, before: existing, after: twin})
	}
	return nil
}

// Apply makes the change, in one step, unless the file has changed since the plan
// was made. A plan lists a twin before its source, so an interrupted run never
// leaves a source excluded with nothing in its place.
func (c Change) Apply() error {
	now, err := os.ReadFile(c.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if !bytes.Equal(now, c.before) {
		return fmt.Errorf("%s changed while it was being compiled: try again", c.Path)
	}
	if c.Kind == Remove {
		return os.Remove(c.Path)
	}

	mode := fs.FileMode(0o644)
	if info, err := os.Stat(c.Path); err == nil {
		mode = info.Mode()
	}
	temporary, err := os.CreateTemp(filepath.Dir(c.Path), ".edo-*")
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name())
	_, err = temporary.Write(c.after)
	if err := errors.Join(err, temporary.Chmod(mode), temporary.Close()); err != nil {
		return err
	}
	return os.Rename(temporary.Name(), c.Path)
}
