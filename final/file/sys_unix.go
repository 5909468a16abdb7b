//go:build unix

package file

import (
	"io/fs"
	"os"
	"runtime"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/reactor"
	"github.com/edo/edo/final/internal/task"
)

// errInterrupted is how a read ends after an interrupt.
var errInterrupted = os.ErrDeadlineExceeded

// kindOf takes the results of a Stat.
func kindOf(info fs.FileInfo, err error) kind {
	if err != nil {
		return onDisk
	}
	switch info.Sys().(*syscall.Stat_t).Mode & unix.S_IFMT { // info.Mode calls an eventfd a regular file
	case unix.S_IFREG, unix.S_IFDIR, unix.S_IFBLK:
		return onDisk
	case unix.S_IFIFO, unix.S_IFSOCK:
		return pipe
	}
	return device
}

// endless reports whether opening or reading the named file may wait for ever.
func endless(name string) bool { return kindOf(os.Stat(name)) != onDisk }

func (f *File) close() error { return f.os.Close() }

// interrupt ends a read that waits in Go's own poller, as it does on a file from os.Pipe.
func (f *File) interrupt() (resume func()) {
	// With input there, the job must get it. Otherwise a loop that drops each read soon would never read.
	if hasInput(f.os) || f.os.SetReadDeadline(time.Unix(1, 0)) != nil {
		return nil
	}
	return func() { _ = f.os.SetReadDeadline(time.Time{}) } // fails only if the file is closed
}

// watch returns a source that is readable when f is. It returns nil if a read should
// just begin: it would not wait, or Go's own poller would do the waiting, or no reactor
// can. Standard input is always watched, since another process may change its mode.
func watch(s future.Scope, f *os.File) (source *reactor.Source) {
	r := task.Of(s).Reactor
	raw, err := f.SyscallConn()
	if r == nil || err != nil {
		return nil
	}
	_ = raw.Control(func(fd uintptr) {
		flags, err := unix.FcntlInt(fd, unix.F_GETFL, 0)
		if err != nil || flags&unix.O_ACCMODE == unix.O_WRONLY || flags&unix.O_NONBLOCK != 0 && fd != uintptr(unix.Stdin) {
			return
		}
		if _, wouldWait := reactor.Readable(int(fd)); wouldWait != nil && !endsInSilence(int(fd)) {
			source, _ = r.RegisterCopy(fd, func() {})
		}
	})
	return source
}

// endsInSilence reports whether fd is a FIFO on macOS, where neither kqueue nor poll(2)
// tells that the last writer has closed. A pipe with no name is on no device, and does tell.
func endsInSilence(fd int) bool {
	var stat unix.Stat_t
	return runtime.GOOS == "darwin" && unix.Fstat(fd, &stat) == nil && stat.Mode&unix.S_IFMT == unix.S_IFIFO && stat.Dev != 0
}

// hasInput reports whether a read of f would not wait.
func hasInput(f *os.File) (has bool) {
	if raw, err := f.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { // it fails only if f is closed
			_, wouldWait := reactor.Readable(int(fd))
			has = wouldWait == nil
		})
	}
	return has
}
