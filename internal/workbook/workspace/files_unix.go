//go:build unix

package workspace

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

// errOtherDisk is the error of a rename from one file system to another.
const errOtherDisk = syscall.EXDEV

// inUse is never true: Unix lets an open file be read, renamed and removed.
func inUse(error) bool { return false }

func renameOver(from, to string) error { return os.Rename(from, to) }

// renameNew is a rename that fails if the new name has been taken.
func renameNew(from, to string) error {
	switch err := os.Link(from, to); {
	case err == nil:
		return os.Remove(from)
	case errors.Is(err, fs.ErrExist), errors.Is(err, errOtherDisk):
		return err
	}
	return os.Rename(from, to) // a file system without links
}
