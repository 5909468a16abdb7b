package workspace

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"syscall"
	"time"
)

// Nothing of the reader's is lost, because of three rules. A file is never
// written in place, so a kill leaves either the old file or the new one. It is
// copied before it is replaced. And the file that is actually displaced becomes that
// copy, so a save that happens after we have read the file is kept too.

// A change replaces a file. Nil stands for no file.
type change struct {
	name          string
	before, after []byte
	pristine      bool // before is the book's own text, and needs no copy
}

// cosmetic reports whether c would change line endings or a byte order mark at most,
// which is no reason to replace a file.
func (c change) cosmetic() bool {
	return (c.before == nil) == (c.after == nil) && digest(c.before) == digest(c.after)
}

// A Receipt says what a command did to the workspace.
type Receipt struct {
	Changed []string // files, from the workspace's root
	Kept    []string // copies of what was replaced, also from the root
	Notes   []string // what the reader should look at
}

// errStale means that a file has been saved since it was read.
var errStale = errors.New("keeps changing while edo works on it: try again")

// transact plans changes and makes them. It plans again if the reader saves a file
// meanwhile.
func (w *Workspace) transact(command string, plan func() ([]change, []string, error)) (Receipt, error) {
	var receipt Receipt
	for attempt := 1; ; attempt++ {
		changes, notes, err := plan()
		if err != nil {
			return receipt, err
		}
		receipt.Notes = notes
		if err := w.commit(command, changes, &receipt); !errors.Is(err, errStale) || attempt == 5 {
			return receipt, err
		}
	}
}

func (w *Workspace) commit(command string, changes []change, receipt *Receipt) error {
	shelf := "" // this command's folder of copies
	for _, c := range changes {
		if (c.before == nil) == (c.after == nil) && bytes.Equal(c.before, c.after) {
			continue
		}
		var err error
		if c.before != nil && shelf == "" {
			if shelf, err = w.newShelf(command); err != nil {
				return err
			}
			defer removeEmpty(w.Path(shelf))
		}
		if c.before == nil {
			err = w.create(c)
		} else {
			err = w.replace(c, path.Join(shelf, c.name+".txt"), receipt)
		}
		if err != nil {
			return err
		}
		if c.after == nil {
			w.removeEmptyParents(c.name)
		}
		receipt.Changed = append(receipt.Changed, c.name)
	}
	return nil
}

// removeEmptyParents tidies up after a deleted file. Unlike os.Remove, Rmdir
// leaves a link to a folder alone.
func (w *Workspace) removeEmptyParents(name string) {
	for dir := path.Dir(name); dir != "." && syscall.Rmdir(w.Path(dir)) == nil; {
		dir = path.Dir(dir)
	}
}

func (w *Workspace) newShelf(command string) (string, error) {
	if err := os.MkdirAll(w.Path(stateDir+"/kept"), 0o777); err != nil {
		return "", err
	}
	first := stateDir + "/kept/" + time.Now().Format("20060102-150405-") + command
	for shelf, n := first, 2; ; shelf, n = fmt.Sprint(first, "-", n), n+1 {
		if err := os.Mkdir(w.Path(shelf), 0o777); !errors.Is(err, fs.ErrExist) {
			return shelf, err
		}
	}
}

// removeEmpty removes the folders at and under dir that hold no file.
func removeEmpty(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.IsDir() {
			removeEmpty(filepath.Join(dir, entry.Name()))
		}
	}
	_ = os.Remove(dir) // fails, as it should, on a folder that holds something
}

func (w *Workspace) create(c change) error {
	target := w.Path(c.name)
	staged, err := w.stage(c.after, false)
	if err != nil {
		return err
	}
	defer os.Remove(staged)
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return err
	}
	// Unlike a rename, a link fails if the name has been taken.
	switch err := os.Link(staged, target); {
	case errors.Is(err, fs.ErrExist):
		return fmt.Errorf("%s %w", c.name, errStale)
	case err != nil: // a file system without links
		return os.Rename(staged, target)
	}
	return nil
}

func (w *Workspace) replace(c change, kept string, receipt *Receipt) error {
	target, err := filepath.EvalSymlinks(w.Path(c.name))
	if err != nil {
		return err
	}
	info, err := os.Stat(target)
	if err != nil {
		return err
	}
	if now, err := os.ReadFile(target); err != nil || !bytes.Equal(now, c.before) {
		return fmt.Errorf("%s %w", c.name, errStale)
	}
	copyPath := w.Path(kept)
	if err := os.MkdirAll(filepath.Dir(copyPath), 0o777); err != nil {
		return err
	}

	if c.after == nil {
		err = os.Rename(target, copyPath)
	} else {
		err = w.displace(target, copyPath, c, info.Mode().Perm())
	}
	if err != nil {
		return err
	}

	displaced, err := os.ReadFile(copyPath)
	switch {
	case err != nil:
		return err
	case !bytes.Equal(displaced, c.before):
		receipt.Notes = append(receipt.Notes, fmt.Sprintf("%s was saved just as edo replaced it. That save is in %s.", c.name, kept))
	case c.pristine:
		return os.Remove(copyPath)
	}
	receipt.Kept = append(receipt.Kept, kept)
	return nil
}

// displace puts c.after at target, and the file that was there at copyPath.
func (w *Workspace) displace(target, copyPath string, c change, mode fs.FileMode) error {
	if !c.pristine {
		if err := w.writeFile(copyPath, c.before); err != nil {
			return err
		}
	}
	staged, err := w.stage(c.after, true)
	if err != nil {
		return err
	}
	// The swap happens beside the copy, where a kill would leave the old file where
	// the reader can find it.
	incoming := copyPath + ".swap"
	if err := errors.Join(os.Chmod(staged, mode), os.Rename(staged, incoming)); err != nil {
		return err
	}
	if exchange(incoming, target) == nil {
		return os.Rename(incoming, copyPath)
	}
	// This file system cannot swap. A link still catches a save made in place.
	if old := copyPath + ".old"; os.Link(target, old) == nil {
		err = os.Rename(old, copyPath)
	} else if c.pristine {
		err = w.writeFile(copyPath, c.before)
	}
	if err != nil {
		return err
	}
	return os.Rename(incoming, target)
}

// stage writes data under a new name, from which it can be renamed into place.
// A durable file is synced to the disk first; a file that replaces another must be durable.
func (w *Workspace) stage(data []byte, durable bool) (string, error) {
	dir := w.Path(stateDir + "/tmp")
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	file, err := os.OpenFile(filepath.Join(dir, rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return "", err
	}
	if _, err = file.Write(data); err == nil && durable {
		err = file.Sync()
	}
	if err = errors.Join(err, file.Close()); err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	return file.Name(), nil
}

// writeFile writes one of edo's own files, all at once.
func (w *Workspace) writeFile(target string, data []byte) error {
	staged, err := w.stage(data, true)
	if err != nil {
		return err
	}
	return os.Rename(staged, target)
}

func (w *Workspace) writeJSON(name string, value any) error {
	text, err := json.MarshalIndent(value, "", "\t")
	if err != nil {
		return err
	}
	return w.writeFile(w.Path(name), append(text, '\n'))
}

// read returns a file's contents, or nil if there is no such file.
func (w *Workspace) read(name string) ([]byte, error) {
	data, err := os.ReadFile(w.Path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}
