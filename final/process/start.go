// Package process runs other programs without holding up a worker.
//
// An exec.Cmd describes the command, and errors are those of package os/exec. Give the
// Cmd to [Output], [Run] or [Start], and call none of its methods that start or wait.
//
// Dropping a child kills it, and so does closing the runtime. Either way it leaves no
// zombie. Only the child is killed, not the processes that it has started, and nothing
// is if your program exits without Close. For a child that must outlive it, use os/exec.
// A drop does not call the Cmd's Cancel.
//
// On Linux 5.4 and later, the reactor watches a running child, which holds no thread.
// Elsewhere each child holds a thread, but not one of the blocking pool's. On Windows,
// so does each of its pipes while it is waited for.
//
// A Cmd's Stdin, Stdout and Stderr may be any io.Reader or io.Writer. Package os/exec
// then copies on goroutines, and a wait includes that copying. It may go on after a drop,
// so await [Child.Wait] before you use such a reader or writer again.
package process

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/cancel"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/task"
	"github.com/edo/edo/final/pipe"
)

// A Stream is one of a child's standard streams.
type Stream int

// The streams to which [Start] can connect a pipe.
const (
	Stdin Stream = iota
	Stdout
	Stderr
)

// Start returns a future that starts cmd, with a pipe to each of the piped streams. Their
// fields in cmd must be nil. Loading a program may wait for the disk, so it is a short
// job on the blocking pool.
//
// If it is dropped, cmd either never starts or is killed.
func Start(cmd *exec.Cmd, piped ...Stream) future.Future[future.Result[*Child]] {
	return &start{cmd: cmd, piped: piped}
}

type start struct {
	cmd   *exec.Cmd
	piped []Stream
	job   *final.JoinHandle[future.Result[*Child]]
}

func (s *start) Poll(cx *future.Context) future.Poll[future.Result[*Child]] {
	if s.job == nil {
		runtime := (*future.Context)(&task.Of(cx).Outside.Public)
		s.job = final.SpawnBlocking(cx, func() future.Result[*Child] { return future.ResultOf(launch(runtime, s.cmd, s.piped)) })
	}
	r, ready := s.job.Poll(cx).Get()
	if !ready {
		return future.Pending[future.Result[*Child]]()
	}
	return future.Ready(future.ResultOf(r.Value.Value, cmp.Or(r.Err, r.Value.Err)))
}

func (s *start) Drop() {
	if s.job != nil {
		s.job.Abort()
		s.job.Drop()
	}
}

func launch(s future.Scope, cmd *exec.Cmd, piped []Stream) (_ *Child, err error) {
	r, err := task.Of(s).IO()
	if err != nil {
		return nil, fmt.Errorf("process: %w", err)
	}
	c := &Child{cmd: cmd, reaped: cancel.New(context.Background())}
	defer func() {
		if err != nil {
			c.closePipes()
		}
	}()
	for _, stream := range piped {
		theirs, err := c.connect(s, stream)
		if err != nil {
			return nil, err
		}
		defer theirs.Close() // while we have this end too, ours never comes to io.EOF
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	if err := c.watch(r); err != nil {
		return nil, fmt.Errorf("process: %w", err)
	}
	return c, nil
}

// connect makes a pipe for stream, and returns the child's end.
func (c *Child) connect(s future.Scope, stream Stream) (theirs *os.File, err error) {
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	switch cmd := c.cmd; {
	case stream == Stdin && cmd.Stdin == nil:
		cmd.Stdin, theirs = r, r
		c.Stdin, err = pipe.NewWriter(s, w)
	case stream == Stdout && cmd.Stdout == nil:
		cmd.Stdout, theirs = w, w
		c.Stdout, err = pipe.NewReader(s, r)
	case stream == Stderr && cmd.Stderr == nil:
		cmd.Stderr, theirs = w, w
		c.Stderr, err = pipe.NewReader(s, r)
	case Stdin <= stream && stream <= Stderr:
		err = fmt.Errorf("process: %s is already set", [...]string{"Stdin", "Stdout", "Stderr"}[stream])
	default:
		err = fmt.Errorf("process: there is no stream %d", stream)
	}
	if err != nil {
		r.Close()
		w.Close()
	}
	return theirs, err
}
