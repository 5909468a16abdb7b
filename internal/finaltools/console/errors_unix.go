//go:build unix

package console

import (
	"errors"
	"io/fs"
	"syscall"
)

func nobodyListens(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ECONNREFUSED)
}

func forbidden(err error) bool { return errors.Is(err, fs.ErrPermission) }

func noUnixSockets(err error) bool { return errors.Is(err, syscall.EAFNOSUPPORT) }
