package process

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/edo/edo/final/cancel"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/reactor"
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

	cmd  *exec.Cmd
	exit *reactor.Source // can be read once the process has ended; closing it calls finish

	reaping sync.Once
	reaped  *cancel.Token // is canceled once cmd.Wait has returned err
	err     error
}

// Signal sends sig to the child. After a finished Wait, the error is os.ErrProcessDone.
func (c *Child) Signal(sig os.Signal) error { return c.cmd.Process.Signal(sig) }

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
		if done, _ := w.exit.Poll(task.Of(cx).Base(), reactor.Readable); !done { // it is closed only after the end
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

// watch returns the source for c.exit. If it fails, it has called finish.
func (c *Child) watch(r *reactor.Reactor) (exit *reactor.Source, err error) {
	noPidfd := c.cmd.Process.WithHandle(func(pidfd uintptr) { exit, err = r.RegisterCopy(pidfd, c.finish) })
	if !errors.Is(noPidfd, os.ErrNoHandle) {
		return exit, err
	}
	return c.watchOnThread(r)
}

// watchOnThread begins the wait now. A pipe that is closed after it stands for a pidfd.
func (c *Child) watchOnThread(r *reactor.Reactor) (*reactor.Source, error) {
	ended, running, err := os.Pipe()
	if err != nil {
		c.finish()
		return nil, err
	}
	defer ended.Close()
	context.AfterFunc(c.reaped.Context(), func() { running.Close() })
	c.reap()
	return r.RegisterCopy(ended.Fd(), c.finish)
}
