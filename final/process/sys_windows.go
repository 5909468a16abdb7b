package process

import (
	"errors"
	"fmt"
	"os"
	"syscall"

	"github.com/edo/edo/final/internal/reactor"
)

func (c *Child) watch(r *reactor.Reactor) error { return c.watchOnThread(r) }

// signal is p.Signal, with the results that it has on Unix.
func signal(p *os.Process, sig os.Signal) error {
	err := p.Signal(sig)
	switch call, named := errors.AsType[*os.SyscallError](err); {
	case named && call.Syscall == "TerminateProcess" && errors.Is(err, os.ErrPermission):
		return nil // our handle has that right, so the process has begun to exit
	case errors.Is(err, syscall.EINVAL): // Wait has released p
		return os.ErrProcessDone
	case errors.Is(err, errors.ErrUnsupported):
		return fmt.Errorf("process: signal %q: %w", sig, err)
	}
	return err
}
