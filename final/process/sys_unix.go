//go:build unix

package process

import (
	"errors"
	"os"

	"github.com/edo/edo/final/internal/reactor"
)

// watch sets c.exit and c.ended. If it fails, it has called finish.
func (c *Child) watch(r *reactor.Reactor) (err error) {
	c.ended = reactor.Readable
	noPidfd := c.cmd.Process.WithHandle(func(pidfd uintptr) { c.exit, err = r.RegisterCopy(pidfd, c.finish) })
	if errors.Is(noPidfd, os.ErrNoHandle) {
		return c.watchOnThread(r)
	}
	return err
}

func signal(p *os.Process, sig os.Signal) error { return p.Signal(sig) }
