package reactor

import (
	"os"

	"golang.org/x/sys/unix"
)

// RegisterCopy is RegisterWith for a descriptor that someone else owns. It registers a
// copy, which is closed on exec. If fd is not non-blocking, the only Attempt that is
// safe on the copy is [Readable].
func (r *Reactor) RegisterCopy(fd uintptr, cleanup func()) (*Source, error) {
	const afterStderr = 3 // Go ends the process at a SIGPIPE on descriptor 1 or 2
	copied, err := unix.FcntlInt(fd, unix.F_DUPFD_CLOEXEC, afterStderr)
	if err != nil {
		cleanup()
		return nil, os.NewSyscallError("fcntl", err)
	}
	return r.RegisterWith(copied, cleanup)
}

// Readable is an Attempt that moves nothing. It succeeds if a read would not wait.
func Readable(fd int) (short bool, err error) {
	n, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
	if err == nil && n == 0 {
		err = unix.EAGAIN
	}
	return false, err
}
