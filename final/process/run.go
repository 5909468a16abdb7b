package process

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"math"
	"os/exec"
	"slices"
	"time"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/pipe"
)

const (
	keptStderr = 64 << 10
	leastRead  = 512
)

// Run returns a future that starts cmd and waits for it. Dropping it kills the child.
func Run(cmd *exec.Cmd) future.Future[error] {
	return &run{start: Start(cmd), work: (*Child).Wait}
}

// Output is [Run] with a result: all that the child wrote to its standard output, even
// if it failed. If cmd.Stderr is nil, an *exec.ExitError has the last 64 KiB of that.
//
// As in package os/exec, it waits until every process has closed those streams, or until
// cmd.WaitDelay has passed since the child ended. Dropping it kills the child.
func Output(cmd *exec.Cmd) future.Future[future.Result[[]byte]] {
	piped := []Stream{Stdout}
	if cmd.Stderr == nil {
		piped = append(piped, Stderr)
	}
	stdout, stderr := &drain{keep: math.MaxInt}, &drain{keep: keptStderr}
	collect := func(c *Child) future.Future[error] {
		stdout.pipe, stderr.pipe = c.Stdout, c.Stderr
		wait := future.Map(c.Wait(), func(err error) error {
			if cmd.WaitDelay != 0 {
				time.AfterFunc(cmd.WaitDelay, c.closePipes)
			}
			return err
		})
		return future.Map(future.Join(wait, stdout, stderr), func(errs []error) error { return cmp.Or(errs...) })
	}
	return future.Map(&run{start: Start(cmd, piped...), work: collect}, func(err error) future.Result[[]byte] {
		if exit, ok := errors.AsType[*exec.ExitError](err); ok {
			exit.Stderr = stderr.bytes
		}
		return future.ResultOf(stdout.bytes, err)
	})
}

// A run starts a child, does some work with it, and drops it.
type run struct {
	start future.Future[future.Result[*Child]]
	work  func(*Child) future.Future[error]

	child   *Child // nil until it has started
	working future.Future[error]
}

func (r *run) Poll(cx *future.Context) future.Poll[error] {
	if r.child == nil {
		started, ready := r.start.Poll(cx).Get()
		if !ready {
			return future.Pending[error]()
		}
		if started.Err != nil {
			return future.Ready(started.Err)
		}
		r.child, r.working = started.Value, r.work(started.Value)
	}
	p := r.working.Poll(cx)
	if _, ready := p.Get(); ready {
		r.child.closePipes()
	}
	return p
}

func (r *run) Drop() {
	future.Drop(r.start)
	if r.child != nil {
		future.Drop(r.working)
		r.child.Drop()
	}
}

// A drain reads a pipe to its end, and keeps the last bytes.
type drain struct {
	pipe    *pipe.Reader // nil if there is nothing more to read
	keep    int
	bytes   []byte
	reading pipe.Read
}

func (d *drain) Poll(cx *future.Context) future.Poll[error] {
	for d.pipe != nil {
		d.reading.Drop()
		d.bytes = slices.Grow(d.bytes, leastRead)
		d.reading = *d.pipe.Read(d.bytes[len(d.bytes):cap(d.bytes)])
		got, ready := d.reading.Poll(cx).Get()
		switch {
		case !ready:
			return future.Pending[error]()
		case errors.Is(got.Err, io.EOF):
			d.pipe = nil
		case errors.Is(got.Err, fs.ErrClosed):
			return future.Ready(exec.ErrWaitDelay)
		case got.Err != nil:
			return future.Ready(got.Err)
		}
		end := len(d.bytes) + got.Value
		d.bytes = d.bytes[max(end-d.keep, 0):end]
	}
	return future.Ready[error](nil)
}

func (d *drain) Drop() { d.reading.Drop() }
