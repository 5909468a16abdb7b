package workspace

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"
)

// Nothing of the reader's is lost, because of three rules. A file is never
// written in place, so a kill leaves no file half written. It is
// copied before it is replaced. And the file that is actually displaced becomes that
// copy, so a save that happens after we have read the file is kept too.

const (
	keptDir   = stateDir + "/kept" // has a shelf of copies for each command
	shelfTime = "20060102-150405"
	nextText  = ".next" // ends the name of a new file that waits beside the copy of the old one
)

// A change replaces a file. Nil stands for no file.
type change struct {
	name          string
	before, after []byte
	pristine      bool // before is the book's own text, and needs no copy
	alwaysKeep    bool // it needs a copy even if it stays the same
}

// cosmetic reports whether c would change line endings or a byte order mark at most,
// which is no reason to replace a file.
func (c change) cosmetic() bool { return sameText(c.before, c.after) }

func sameText(a, b []byte) bool { return (a == nil) == (b == nil) && digest(a) == digest(b) }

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
	if err := w.finishSwaps(); err != nil {
		return receipt, err
	}
	for attempt := 1; ; attempt++ {
		changes, notes, err := plan()
		if err == nil && attempt == 1 {
			err = w.confirm(changes)
		}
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
		if !c.alwaysKeep && (c.before == nil) == (c.after == nil) && bytes.Equal(c.before, c.after) {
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

// removeEmptyParents tidies up after a deleted file. It leaves a link to a folder alone.
func (w *Workspace) removeEmptyParents(name string) {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if info, err := os.Lstat(w.Path(dir)); err != nil || !info.IsDir() || os.Remove(w.Path(dir)) != nil {
			return
		}
	}
}

func (w *Workspace) newShelf(command string) (string, error) {
	if err := w.makeStateDir(keptDir); err != nil {
		return "", err
	}
	first := keptDir + "/" + time.Now().Format(shelfTime+"-") + command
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
	return c.put(staged, target)
}

// put moves c's new file to target, unless the reader has saved one there.
func (c change) put(staged, target string) error {
	err := moveNew(staged, target)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s %w", c.name, errStale)
	}
	return err
}

func (w *Workspace) replace(c change, kept string, receipt *Receipt) error {
	target := w.Path(c.name)
	_, err := os.Readlink(target)
	isLink := err == nil
	if isLink { // only then, because EvalSymlinks fails on a path through a Windows junction
		if target, err = filepath.EvalSymlinks(target); err != nil {
			return err
		}
	}
	info, err := os.Stat(target)
	if err != nil {
		return err
	}
	if now, err := readFile(target); err != nil || !bytes.Equal(now, c.before) {
		return fmt.Errorf("%s %w", c.name, errStale)
	}
	copyPath := w.Path(kept)
	if err := os.MkdirAll(filepath.Dir(copyPath), 0o777); err != nil {
		return err
	}

	if c.after != nil {
		err = w.displace(target, copyPath, c, info.Mode().Perm())
	} else if !isLink {
		err = move(target, copyPath)
	} else if err = w.writeFile(copyPath, c.before); err == nil {
		err = remove(w.Path(c.name)) // what the link led to is not the workspace's
	}
	if err != nil {
		return err
	}

	displaced, err := readFile(copyPath)
	switch {
	case err != nil:
		return err
	case !bytes.Equal(displaced, c.before):
		receipt.Notes = append(receipt.Notes, fmt.Sprintf("%s was saved just as edo replaced it. That save is in %s.", c.name, kept))
	case c.pristine:
		return remove(copyPath)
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
	if err := errors.Join(os.Chmod(staged, mode), move(staged, incoming)); err != nil {
		return err
	}
	refused := exchange(incoming, target)
	if errors.Is(refused, errOtherDisk) {
		beside, err := copyBeside(incoming, target)
		if err := errors.Join(err, remove(incoming)); err != nil {
			return err
		}
		incoming, refused = beside, exchange(beside, target)
	}
	if refused != nil {
		return c.swapInSteps(incoming, target, copyPath)
	}
	return move(incoming, copyPath)
}

// swapInSteps is for a file system that cannot swap two files at once, as on Windows.
// The old file leaves before the new one comes, so no save is ever overwritten.
func (c change) swapInSteps(incoming, target, copyPath string) error {
	next := copyPath + nextText
	if err := move(incoming, next); err != nil {
		return err
	}
	if err := move(target, copyPath); err != nil {
		// Nothing was replaced, and a needless copy would hide the last real one from a restore.
		_, _ = remove(next), remove(copyPath)
		if errors.Is(err, fs.ErrNotExist) { // an editor is replacing it
			return fmt.Errorf("%s %w", c.name, errStale)
		}
		return err
	}
	err := c.put(next, target)
	if errors.Is(err, errStale) {
		_ = remove(next) // finishSwaps would, too
	}
	return err
}

// finishSwaps brings in each new file that swapInSteps left waiting when it was stopped.
func (w *Workspace) finishSwaps() error {
	names, _ := w.Files(keptDir) // a shelf that cannot be read is no reason to refuse a command
	for _, next := range names {
		_, inShelf, _ := strings.Cut(strings.TrimPrefix(next, keptDir+"/"), "/")
		name, waits := strings.CutSuffix(inShelf, ".txt"+nextText)
		if !waits {
			continue
		}
		err := moveNew(w.Path(next), followLinks(w.Path(name)))
		if errors.Is(err, fs.ErrExist) || errors.Is(err, fs.ErrNotExist) { // the old file never left, or its folder has gone
			err = remove(w.Path(next))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// followLinks returns where a link leads, even if no file is there.
func followLinks(name string) string {
	for range 40 { // links may form a circle
		target, err := os.Readlink(name)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			dir, _ := filepath.Split(name)
			target = dir + target // Join would drop a "..", though dir may be a link too
		}
		name = target
	}
	return name
}

// stage writes data under a new name, from which it can be renamed into place.
// A durable file is synced to the disk first; a file that replaces another must be durable.
func (w *Workspace) stage(data []byte, durable bool) (string, error) {
	const dir = stateDir + "/tmp"
	if err := w.makeStateDir(dir); err != nil {
		return "", err
	}
	return writeHidden(w.Path(dir), data, durable)
}

// writeFile writes one of edo's own files, all at once.
func (w *Workspace) writeFile(target string, data []byte) error {
	staged, err := w.stage(data, true)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return err
	}
	return move(staged, target)
}

// writeJSON leaves the file alone if only its line endings would change, as git may have set them.
func (w *Workspace) writeJSON(name string, value any) error {
	text, err := json.MarshalIndent(value, "", "\t")
	if err != nil {
		return err
	}
	text = append(text, '\n')
	if was, _ := w.read(name); sameText(was, text) {
		return nil
	}
	return w.writeFile(w.Path(name), text)
}

// read returns a file's contents, or nil if there is no such file.
func (w *Workspace) read(name string) ([]byte, error) {
	data, err := readFile(w.Path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, w.brokenLink(name)
	}
	return data, err
}
