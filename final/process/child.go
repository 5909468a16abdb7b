package process

import (
	"context"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/edo/edo/final/cancel"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/reactor"
	"github.com/edo/edo/final/internal/sys"
	"github.com/edo/edo/final/internal/task"
	"github.com/edo/edo/final/pipe"
)

// A Child is a process that [Start] has started. Defer its Drop. Its methods are safe
// from any goroutine.
type Child struct {
	// Each is nil unless Start was asked to pipe that stream. A child waits while its
	// output is not read, so read both pipes at once, and not after Wait.
	Stdin          *pipe.Writer
	Stdout, Stderr *pipe.Reader

	cmd   *exec.Cmd
	exit  *reactor.Source // can be read once the process has ended; closing it calls finish
	ended reactor.Attempt // succeeds from then on

	reaping sync.Once
	reaped  *cancel.Token // is canceled once cmd.Wait has returned err
	err     error
}

// Signal sends sig to the child. After a finished Wait, the error is os.ErrProcessDone.
// Windows has only os.Kill: for any other signal, the error is errors.ErrUnsupported.
func (c *Child) Signal(sig os.Signal) error { return signal(c.cmd.Process, sig) }

// Kill makes the child exit at once, and does not wait for that.
func (c *Child) Kill() error { return c.Signal(os.Kill) }

// Drop kills the child, if it is still running, and closes its pipes. It does not
// wait. To let a child clean up, first send it a signal and await [Child.Wait].
func (c *Child) Drop() {
	_ = c.Kill() // if we may not kill it, it is reaped when it ends by itself
	c.closePipes()
	c.reap()
	context.AfterFunc(c.reaped.Context(), func() { c.exit.Close() })
}

func (c *Child) closePipes() {
	if c.Stdin != nil {
		c.Stdin.Close()
	}
	for _, output := range []*pipe.Reader{c.Stdout, c.Stderr} {
		if output != nil {
			output.Close()
		}
	}
}

// Wait returns a future for what exec.Cmd's Wait returns, such as an *exec.ExitError.
// By then the Cmd has its ProcessState. Wait closes no pipe: close Stdin first if the
// child reads it to the end.
//
// Dropping it leaves the child running. Any number of waits give the same result.
func (c *Child) Wait() future.Future[error] { return &wait{child: c, exit: c.exit.Reading()} }

type wait struct {
	child  *Child
	exit   reactor.Op
	reaped *cancel.Done // nil until the process has ended
}

func (w *wait) Poll(cx *future.Context) future.Poll[error] {
	c := w.child
	if w.reaped == nil {
		if done, _ := w.exit.Poll(task.Of(cx).Base(), c.ended); !done { // it is closed only after the end
			return future.Pending[error]()
		}
		c.reap()
		w.reaped = c.reaped.Done()
	}
	if _, ready := w.reaped.Poll(cx).Get(); !ready {
		return future.Pending[error]()
	}
	c.exit.Close()
	return future.Ready(c.err)
}

func (w *wait) Drop() {
	w.exit.Drop()
	if w.reaped != nil {
		w.reaped.Drop()
	}
}

// reap collects the exit status, which frees the zombie. It takes a goroutine, since
// cmd.Wait also waits for any copying, and a reader of the caller's may never end.
func (c *Child) reap() {
	c.reaping.Do(func() {
		go func() {
			c.err = c.cmd.Wait()
			c.reaped.Cancel(nil)
		}()
	})
}

// finish kills the process, and blocks until it has been reaped. Kill tells when that
// is, by failing. It also fails if we may not kill the process, which might never end.
func (c *Child) finish() {
	c.reap()
	for c.Kill() == nil {
		select {
		case <-c.reaped.Context().Done():
			return
		case <-time.After(time.Millisecond):
		}
	}
}

// watchOnThread is watch where the reactor cannot see a process end. It begins the wait now.
func (c *Child) watchOnThread(r *reactor.Reactor) (err error) {
	c.ended = func(int) (bool, error) {
		if !c.reaped.Canceled() {
			return false, sys.EAGAIN
		}
		return false, nil
	}
	if c.exit, err = r.RegisterBare(c.finish); err == nil {
		context.AfterFunc(c.reaped.Context(), c.exit.Signal)
		c.reap()
	}
	return err
}
