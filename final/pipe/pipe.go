// Package pipe has the system's pipes, with reads and writes that are futures. They
// wait on the reactor, as sockets do, and hold no thread.
//
// Errors are those of package os: an *fs.PathError, or a bare io.EOF. An end of a pipe
// belongs to the runtime on which it was made, and is closed when that runtime closes,
// if not before. Several tasks may use it at once. No child process inherits it.
//
// Windows cannot say when a pipe is ready. There a goroutine does each read and write, in
// a buffer of its own, and holds a thread while it waits. It is not a thread of the blocking
// pool, and closing the runtime does not wait for the other end.
//
// For standard input and output, use file.New. For a pipe to a child, see package process.
package pipe

import (
	"cmp"
	"errors"
	"io/fs"
	"net"
	"os"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/reactor"
	"github.com/edo/edo/final/internal/task"
)

// NewReader takes over f. If there is an error, f is still the caller's.
//
// On Unix the file must be in non-blocking mode already, as one from os.Pipe is until its
// Fd method is called. For a FIFO, give os.OpenFile the flag syscall.O_NONBLOCK. The mode
// is never changed here, because it is shared with every process that has the file.
// On Windows it may be any pipe, named or not.
//
// macOS wakes no waiting read or write when the other end of a FIFO closes. To read one
// to its end there, use file.Open.
func NewReader(s future.Scope, f *os.File) (*Reader, error) {
	e, err := adopt(s, f)
	if err != nil {
		return nil, err
	}
	return &Reader{e}, nil
}

// NewWriter is [NewReader] for the end that is written.
func NewWriter(s future.Scope, f *os.File) (*Writer, error) {
	e, err := adopt(s, f)
	if err != nil {
		return nil, err
	}
	return &Writer{e}, nil
}

// An end is what a Reader and a Writer have in common.
type end struct {
	device device
	source *reactor.Source
	name   string
}

func adopt(s future.Scope, f *os.File) (end, error) {
	raw, err := f.SyscallConn()
	if err != nil {
		return end{}, err
	}
	e := end{name: f.Name()}
	r, err := task.Of(s).IO()
	if err != nil {
		return end{}, e.pathError("open", err)
	}
	controlErr := raw.Control(func(fd uintptr) { err = e.register(r, fd) })
	if err := cmp.Or(controlErr, err); err != nil {
		return end{}, e.pathError("open", err)
	}
	f.Close() // Go's own poller may have f, so e got a copy
	return e, nil
}

func (e *end) close() error { return e.pathError("close", e.source.Close()) }

func (e *end) pathError(op string, err error) error {
	if err == nil {
		return nil
	}
	if errors.Is(err, net.ErrClosed) {
		err = fs.ErrClosed
	}
	return &fs.PathError{Op: op, Path: e.name, Err: err}
}

// pollEmpty is a read or write of no bytes, which never waits for the other end.
func (e *end) pollEmpty(cx *future.Context, op string) future.Poll[future.Result[int]] {
	if !cx.Charge() {
		return future.Pending[future.Result[int]]()
	}
	return future.Ready(future.ResultOf(0, e.pathError(op, e.source.Control(func(int) error { return nil }))))
}
