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

func (*end) read(fd int, buf []byte) (int, error) {
	return unix.Read(fd, buf[:min(len(buf), sys.MaxTransfer)])
}

func (w *Write) attempt(fd int) (_ bool, err error) {
	rest := w.buf[w.written:]
	n, err := unix.Write(fd, rest[:min(len(rest), sys.MaxTransfer)])
	w.written += max(n, 0)
	return false, err
}
