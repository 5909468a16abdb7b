//go:build unix

package pipe

import (
	"errors"

	"golang.org/x/sys/unix"

	"github.com/edo/edo/final/internal/reactor"
	"github.com/edo/edo/final/internal/sys"
)

var errBlocking = errors.New("the file is in blocking mode, and other processes may rely on that; use file.New")

// The kernel keeps all the state of an end, and of a write.
type (
	device  struct{}
	sending struct{}
)

func (e *end) register(r *reactor.Reactor, fd uintptr) (err error) {
	if flags, err := unix.FcntlInt(fd, unix.F_GETFL, 0); err != nil || flags&unix.O_NONBLOCK == 0 {
		return errBlocking
	}
	e.source, err = r.RegisterCopy(fd, func() {})
	return err
}

func (device) read(fd int, buf []byte) (int, error) {
	return unix.Read(fd, buf[:min(len(buf), sys.MaxTransfer)])
}

func (device) write(fd int, buf []byte, _ *sending) (int, error) {
	n, err := unix.Write(fd, buf[:min(len(buf), sys.MaxTransfer)])
	return max(n, 0), err
}
