package reactor

import "github.com/edo/edo/final/internal/sys"

// RegisterCopy is RegisterWith for a descriptor that someone else owns. It registers a
// copy, which no child process inherits. If fd is not non-blocking, the only Attempt that is
// safe on the copy is [Readable]. On Windows, fd must be a socket.
func (r *Reactor) RegisterCopy(fd uintptr, cleanup func()) (*Source, error) {
	copied, err := sys.Duplicate(fd)
	if err != nil {
		cleanup()
		return nil, err
	}
	return r.RegisterWith(copied, cleanup)
}

// Readable is an Attempt that moves nothing. It succeeds if a read would not wait.
func Readable(fd int) (short bool, err error) { return false, sys.Readable(fd) }
