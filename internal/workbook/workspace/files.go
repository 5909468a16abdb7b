package workspace

import (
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
	return remove(from)
}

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
	file, err := os.OpenFile(filepath.Join(dir, ".edo-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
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
