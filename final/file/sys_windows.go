package file

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/reactor"
	"github.com/edo/edo/final/internal/sys"
)

// errInterrupted is how a read ends after an interrupt.
const errInterrupted = windows.ERROR_OPERATION_ABORTED

// kindOf takes the results of a Stat.
func kindOf(info fs.FileInfo, err error) kind {
	switch {
	case err != nil:
	case info.Mode()&fs.ModeNamedPipe != 0:
		return pipe
	case info.Mode()&fs.ModeDevice != 0:
		return device
	}
	return onDisk
}

// endless reports whether the named file is a device or a pipe. It goes by the name,
// since a Stat of a pipe would connect to it, and leave the open nothing to connect to.
func endless(name string) bool {
	full, _ := filepath.Abs(name) // this turns CON into \\.\CON
	volume := strings.ToLower(filepath.VolumeName(full))
	return strings.HasPrefix(volume, `\\.\`) && !strings.HasSuffix(volume, ":") || strings.HasSuffix(volume, `\pipe`)
}

// close ends the job that is waiting, if any, because os.File's Close waits for it.
func (f *File) close() error {
	if f.kind != onDisk {
		defer sys.CancelIO(f.os)()
	}
	return f.os.Close()
}

// interrupt ends a read of a pipe that has no input. A console's read is left to go on:
// canceling it would lose the line that the user is typing.
func (f *File) interrupt() (resume func()) {
	if f.kind != pipe {
		return nil
	}
	return sys.CancelIO(f.os)
}

// watch returns nil: the reactor can watch only sockets.
func watch(future.Scope, *os.File) *reactor.Source { return nil }
