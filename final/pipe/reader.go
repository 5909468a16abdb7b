package pipe

import (
	"io"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/reactor"
	"github.com/edo/edo/final/internal/task"
)

// A Reader is the end of a pipe that is read.
type Reader struct{ end end }

// Close closes this end. Waiting and later reads fail with fs.ErrClosed. It is safe
// from any goroutine.
func (r *Reader) Close() error { return r.end.close() }

// Drop closes a Reader that nobody took from its future.
func (r *Reader) Drop() { r.Close() }

// Read returns a future that reads at least one byte into buf, unless buf is empty.
// Its result is the count, or io.EOF if the pipe is empty and no process has its
// other end open.
//
// Dropping it loses nothing: bytes are taken only in the poll that is ready.
func (r *Reader) Read(buf []byte) *Read {
	return &Read{end: &r.end, buf: buf, op: r.end.source.Reading()}
}

// A Read is the future that [Reader.Read] returns.
type Read struct {
	end *end
	buf []byte
	op  reactor.Op
}

// Poll implements [future.Future].
func (r *Read) Poll(cx *future.Context) future.Poll[future.Result[int]] {
	if len(r.buf) == 0 {
		return r.end.pollEmpty(cx, "read")
	}
	var n int
	done, err := r.op.Poll(task.Of(cx).Base(), func(fd int) (_ bool, err error) {
		n, err = r.end.device.read(fd, r.buf)
		return false, err
	})
	switch {
	case !done:
		return future.Pending[future.Result[int]]()
	case err != nil:
		return future.Ready(future.Fail[int](r.end.pathError("read", err)))
	case n == 0:
		return future.Ready(future.Fail[int](io.EOF))
	}
	return future.Ready(future.Ok(n))
}

// Drop stops waiting.
func (r *Read) Drop() { r.op.Drop() }
