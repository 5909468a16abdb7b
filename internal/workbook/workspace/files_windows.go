package workspace

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

// errOtherDisk is the error of a rename from one volume to another.
const errOtherDisk = windows.ERROR_NOT_SAME_DEVICE

// inUse reports whether err may mean that another program has the file open.
func inUse(err error) bool {
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_LOCK_VIOLATION) ||
		errors.Is(err, windows.ERROR_ACCESS_DENIED) // as a rename over an open file says
}

// renameOver also replaces a read-only file, as Unix does.
func renameOver(from, to string) error {
	_ = os.Chmod(to, 0o666) // there may be no such file
	return os.Rename(from, to)
}

// renameNew is a rename that fails if the new name has been taken.
func renameNew(from, to string) error {
	source, badFrom := windows.UTF16PtrFromString(from)
	target, badTo := windows.UTF16PtrFromString(to)
	err := errors.Join(badFrom, badTo)
	if err == nil {
		err = windows.MoveFileEx(source, target, 0)
	}
	if err != nil {
		return &os.LinkError{Op: "rename", Old: from, New: to, Err: err}
	}
	return nil
}
