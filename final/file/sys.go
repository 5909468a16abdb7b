package file

import (
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/reactor"
	"github.com/edo/edo/final/internal/task"
)

// endless reports whether an operation on a file may wait for ever, because the file is
// not on a disk. It takes the results of a Stat.
func endless(info fs.FileInfo, err error) bool {
	if err != nil {
		return false
	}
	kind := info.Sys().(*syscall.Stat_t).Mode & unix.S_IFMT // info.Mode calls an eventfd a regular file
	return kind != unix.S_IFREG && kind != unix.S_IFDIR && kind != unix.S_IFBLK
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
		if _, wouldWait := reactor.Readable(int(fd)); wouldWait != nil {
			source, _ = r.RegisterCopy(fd, func() {})
		}
	})
	return source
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
