package stream

import (
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/outbox"
)

const writeBuffer = 64 << 10

// A BufferedWriter gathers small writes, and passes them on in pieces of up to 64 KiB.
// It holds no more than that, however large a write is. Call Flush at the end: nothing
// else sends the last bytes. It belongs to one task at a time, and does one thing at a
// time.
//
// After an error, every write and flush fails with that error.
//
// A write or a flush that is dropped leaves the unsent bytes in the buffer, and the
// next one goes on from there: no byte is lost or sent twice. That needs the Written
// method that [Writer] describes, which sockets, pipes and TLS have. Without it, a drop
// that interrupts the stream's own write counts as an error.
type BufferedWriter struct{ box outbox.Outbox }

// NewBufferedWriter returns a writer to dst.
func NewBufferedWriter[F Count](dst Writer[F]) *BufferedWriter {
	return &BufferedWriter{outbox.New(WriterOf(dst).Write)}
}

// Buffered returns the number of bytes that wait for a flush.
func (w *BufferedWriter) Buffered() int { return w.box.Len() }

// Write implements [Writer]. It waits only if buf does not fit in the buffer.
//
// Dropping it may leave part of buf accepted: its Written method says how much.
func (w *BufferedWriter) Write(buf []byte) Count {
	return &bufferedWrite{flush: flush{box: &w.box}, buf: buf}
}

// Flush returns a future that writes all that is in the buffer. Dropping it leaves
// the rest there.
func (w *BufferedWriter) Flush() future.Future[error] { return &flush{box: &w.box} }

type flush struct {
	box     *outbox.Outbox
	waiting bool // the write that is in progress in box is this future's
}

func (f *flush) Poll(cx *future.Context) future.Poll[error] {
	if !f.drain(cx) || !cx.Charge() {
		return future.Pending[error]()
	}
	return future.Ready(f.box.Err())
}

func (f *flush) drain(cx *future.Context) (done bool) {
	f.waiting = !f.box.Flush(cx)
	return !f.waiting
}

func (f *flush) Drop() {
	if f.waiting {
		f.waiting = false
		f.box.Pause()
	}
}

type bufferedWrite struct {
	flush
	buf     []byte
	written int
}

func (w *bufferedWrite) Poll(cx *future.Context) future.Poll[future.Result[int]] {
	for {
		rest := w.buf[w.written:]
		if len(rest) > 0 && w.box.Len() == writeBuffer && !w.drain(cx) || !cx.Charge() {
			return future.Pending[future.Result[int]]()
		}
		if err := w.box.Err(); err != nil {
			return count(w.written, err)
		}
		n := min(len(rest), writeBuffer-w.box.Len())
		w.box.Add(rest[:n])
		if w.written += n; w.written == len(w.buf) {
			return count(w.written, nil)
		}
	}
}

func (w *bufferedWrite) Written() int { return w.written }
