package file

import (
	"errors"
	"sync"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/reactor"
	"github.com/edo/edo/final/internal/task"
)

// maxRead is the most that one job reads.
const maxRead = 1 << 20

// Read returns a future that reads up to len(buf) bytes. Its result is the count,
// or io.EOF at the end of the file. A terminal can be read again after that.
//
// Dropping it loses nothing: what the job reads is kept for the next Read. If it was
// still waiting for input it takes none, and it clears any read deadline. But on a
// Windows console the job goes on waiting, so the next line is this File's.
func (f *File) Read(buf []byte) future.Future[future.Result[int]] { return &read{file: f, buf: buf} }

type read struct {
	file *File // nil once ready or dropped
	buf  []byte

	watched  *reactor.Source // while it waits for input
	readable reactor.Op

	interrupt func() // ends its job's wait; nil until it has started a job
}

func (r *read) Poll(cx *future.Context) future.Poll[future.Result[int]] {
	f := r.file
	if f == nil {
		panic("file: Read " + task.PolledLate)
	}
	if f.job == nil && len(f.unread) > 0 && !cx.Charge() { // there will be no job to charge it
		return future.Pending[future.Result[int]]()
	}
	for {
		err, settled := f.settle().Poll(cx).Get()
		switch {
		case !settled:
			return future.Pending[future.Result[int]]()
		case err != nil:
			r.Drop()
			return future.Ready(future.Fail[int](err))
		case r.interrupt != nil || len(f.unread) > 0 || f.readErr != nil:
			n, err := copy(r.buf, f.unread), f.readErr // os.File gives one or the other
			f.unread, f.readErr = f.unread[n:], nil
			r.Drop()
			return future.Ready(future.ResultOf(n, err))
		case r.waitsForInput(cx):
			return future.Pending[future.Result[int]]()
		}
		r.interrupt = f.fill(cx, min(len(r.buf), maxRead))
	}
}

// waitsForInput keeps a job from starting too soon, since nothing could interrupt it.
//
// Making the descriptor non-blocking is no way out: the shell shares that mode, and so
// does standard output on the same terminal. Nor may the worker do the read once there
// is input, because another process may take that input first.
func (r *read) waitsForInput(cx *future.Context) bool {
	if r.watched == nil {
		if r.file.kind == onDisk || len(r.buf) == 0 {
			return false
		}
		if r.watched = watch(cx, r.file.os); r.watched == nil {
			return false
		}
		r.readable = r.watched.Reading()
	}
	done, _ := r.readable.Poll(task.Of(cx).Base(), reactor.Readable) // the job finds any error that matters
	if done {
		r.unwatch()
	}
	return !done
}

func (r *read) unwatch() {
	if r.watched != nil {
		r.readable.Drop()
		r.watched.Close()
		r.watched = nil
	}
}

func (r *read) Drop() {
	if r.file == nil {
		return
	}
	r.file.settle().Drop()
	r.unwatch()
	if r.interrupt != nil {
		r.interrupt()
	}
	*r = read{}
}

// fill starts a job that reads into f.unread. If it has to wait, interrupt ends it with
// nothing read, where the system allows that.
func (f *File) fill(s future.Scope, size int) (interrupt func()) {
	var (
		first  sync.Once // the interrupt, or the end of the read
		resume func()    // undoes the interrupt; nil if there was none
	)
	f.reading = true
	f.start(s, func() error {
		if len(f.scratch) < size {
			f.scratch = make([]byte, size)
		}
		n, err := f.os.Read(f.scratch[:size])
		if first.Do(func() {}); resume != nil {
			if resume(); errors.Is(err, errInterrupted) {
				err = nil
			}
		}
		f.unread, f.readErr = f.scratch[:n], err
		return nil
	})
	return func() { first.Do(func() { resume = f.interrupt() }) }
}
