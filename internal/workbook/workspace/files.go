package workspace

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// patience is how long edo waits for a file that another program has open. On Windows,
// an editor, a virus scanner or a compiler holds one for a moment, and nobody may move it.
const patience = 2 * time.Second

var errInUse = errors.New("another program may have the file open: close it there, and run the command again")

// patiently tries again while a file is in use.
func patiently(try func() error) error {
	for deadline := time.Now().Add(patience); ; time.Sleep(10 * time.Millisecond) {
		if err := try(); !inUse(err) {
			return err
		} else if time.Now().After(deadline) {
			return fmt.Errorf("%w\n%w", err, errInUse)
		}
	}
}

func readFile(name string) (data []byte, err error) {
	err = patiently(func() error {
		data, err = os.ReadFile(name)
		return err
	})
	return data, err
}

func remove(name string) error { return patiently(func() error { return os.Remove(name) }) }

// move is a rename that also works when a link leads to another file system.
func move(from, to string) error { return moveBy(renameOver, from, to) }

// moveNew is move, but fails with fs.ErrExist if the new name has been taken.
func moveNew(from, to string) error { return moveBy(renameNew, from, to) }

func moveBy(rename func(from, to string) error, from, to string) error {
	err := patiently(func() error { return rename(from, to) })
	if !errors.Is(err, errOtherDisk) {
		return err
	}
	beside, err := copyBeside(from, to)
	if err != nil {
		return err
	}
	if err := patiently(func() error { return rename(beside, to) }); err != nil {
		return errors.Join(err, remove(beside))
	}
	return removeCopied(from, to)
}

// removeCopied removes a file, unless it was saved after the copy was made. The file
// leaves its name before the two are compared, so no save can come in between.
func removeCopied(name, copied string) error {
	aside := hiddenIn(filepath.Dir(name))
	if err := patiently(func() error { return renameOver(name, aside) }); err != nil {
		return err
	}
	now, badNow := readFile(aside)
	was, badWas := readFile(copied)
	if badNow == nil && badWas == nil && bytes.Equal(now, was) {
		_ = remove(aside) // the move is complete, and a caller that saw an error might remove the copy
		return nil
	}
	if err := moveNew(aside, name); err != nil {
		return fmt.Errorf("what was in %s is now in %s: %v", name, aside, err) //nolint:errorlint // trying again would hide this
	}
	return fmt.Errorf("%s %w", name, errStale)
}

func hiddenIn(dir string) string { return filepath.Join(dir, ".edo-"+rand.Text()) }

// copyBeside copies a file to target's folder, and returns its name there.
func copyBeside(name, target string) (string, error) {
	info, err := os.Stat(name)
	if err != nil {
		return "", err
	}
	data, err := readFile(name)
	if err != nil {
		return "", err
	}
	beside, err := writeHidden(filepath.Dir(target), data, true)
	if err != nil {
		return "", err
	}
	_ = os.Chmod(beside, info.Mode().Perm()) // some file systems have no modes
	return beside, nil
}

func writeHidden(dir string, data []byte, durable bool) (string, error) {
	file, err := os.OpenFile(hiddenIn(dir), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return "", err
	}
	if _, err = file.Write(data); err == nil && durable {
		err = file.Sync()
	}
	if err = errors.Join(err, file.Close()); err != nil {
		return "", errors.Join(err, remove(file.Name()))
	}
	return file.Name(), nil
}
