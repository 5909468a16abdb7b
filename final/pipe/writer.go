package pipe

import (
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/reactor"
	"github.com/edo/edo/final/internal/task"
)

// A Writer is the end of a pipe that is written.
type Writer struct{ end end }

// Close closes this end, so that the reader comes to io.EOF. Waiting and later writes
// fail with fs.ErrClosed. It is safe from any goroutine.
func (w *Writer) Close() error { return w.end.close() }

// Drop closes a Writer that nobody took from its future.
func (w *Writer) Drop() { w.Close() }

// Write returns a future that writes all of buf. Its result is the count, which is
// less than len(buf) only with an error. If the other end is closed, the error is
// syscall.EPIPE, and SIGPIPE does not end the program.
//
// Dropping it may leave part of buf written: [Write.Written] says how much. On Windows
// that includes up to 64 KiB which are still on their way. They arrive even after Close,
// unless the program exits before the other end has read them.
func (w *Writer) Write(buf []byte) *Write {
	return &Write{end: &w.end, buf: buf, op: w.end.source.Writing()}
}

// A Write is the future that [Writer.Write] returns.
type Write struct {
	sending sending
	end     *end
	buf     []byte
	written int
	op      reactor.Op
}

// Poll implements [future.Future].
func (w *Write) Poll(cx *future.Context) future.Poll[future.Result[int]] {
	if len(w.buf) == 0 {
		return w.end.pollEmpty(cx, "write")
	}
	for {
		done, err := w.op.Poll(task.Of(cx).Base(), w.attempt)
		if !done {
			return future.Pending[future.Result[int]]()
		}
		if err != nil || w.written == len(w.buf) {
			return future.Ready(future.ResultOf(w.written, w.end.pathError("write", err)))
		}
	}
}

func (w *Write) attempt(fd int) (_ bool, err error) {
	n, err := w.end.device.write(fd, w.buf[w.written:], &w.sending)
	w.written += n
	return false, err
}

// Written returns how many bytes have been written so far. It stays valid after Drop.
func (w *Write) Written() int { return w.written }

// Drop stops writing.
func (w *Write) Drop() { w.op.Drop() }
