// Package outbox keeps the bytes that a stream has accepted and not yet passed on to
// the stream below it. They outlive the future that added them, which is what makes
// a buffered write and a TLS write safe to drop.
package outbox

import (
	"errors"

	"github.com/edo/edo/final/future"
)

type count = future.Future[future.Result[int]]

var errUnknown = errors.New("stream: a write was dropped, and its stream cannot say how much of it was written")

// An Outbox is a queue of bytes for one stream. It has no lock.
type Outbox struct {
	write   func([]byte) count
	data    []byte
	writing count // of the front of data, if that is in progress
	paused  bool  // a write was dropped, so the stream may hold bytes that only another will send
	sent    int64 // by the writes that are over
	err     error // the first, after which nothing is kept or sent
}

// New returns an outbox that passes its bytes to write.
func New(write func([]byte) count) Outbox { return Outbox{write: write} }

// Add queues a copy of data, even during a flush.
func (o *Outbox) Add(data []byte) {
	if o.err == nil {
		o.data = append(o.data, data...)
	}
}

// Len returns how many bytes are queued, with all of a write that is in progress.
func (o *Outbox) Len() int { return len(o.data) }

// Sent returns how many bytes the stream is known to have taken.
func (o *Outbox) Sent() int64 {
	n, _ := Written(o.writing)
	return o.sent + int64(n)
}

// Err returns the error that ended the outbox, if there was one.
func (o *Outbox) Err() error { return o.err }

// Flush writes until nothing is queued, or there is an error. If it is not done,
// cx's waker will be woken. It charges no budget of its own.
func (o *Outbox) Flush(cx *future.Context) (done bool) {
	for o.err == nil && (len(o.data) > 0 || o.paused || o.writing != nil) {
		if o.writing == nil {
			o.writing, o.paused = o.write(o.data), false
		}
		put, ready := o.writing.Poll(cx).Get()
		if !ready {
			return false
		}
		o.writing = nil
		if o.remove(put.Value); put.Err != nil {
			o.Fail(put.Err)
		}
	}
	return true
}

// Pause drops the write that is in progress. The next Flush goes on where it stopped,
// or fails if that is not known.
func (o *Outbox) Pause() {
	write := o.writing
	if write == nil {
		return
	}
	o.writing, o.paused = nil, true
	future.Drop(write)
	if n, known := Written(write); known {
		o.remove(n)
	} else {
		o.Fail(errUnknown)
	}
}

// Fail ends the outbox, unless it has ended already.
func (o *Outbox) Fail(err error) {
	if o.err == nil {
		o.err = err
		o.Pause()
		o.data = nil
	}
}

func (o *Outbox) remove(n int) {
	o.data, o.sent = o.data[:copy(o.data, o.data[n:])], o.sent+int64(n)
}

// Written returns how much an unfinished write has moved, if it can say.
func Written(write count) (n int, known bool) {
	w, known := write.(interface{ Written() int })
	if known {
		n = w.Written()
	}
	return n, known
}
