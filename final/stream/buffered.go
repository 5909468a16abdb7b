package stream

import (
	"bytes"
	"errors"

	"github.com/edo/edo/final/future"
)

// ErrTooLong says that a read reached its limit before its delimiter. The bytes
// stay in the buffer: to skip them, read them with [BufferedReader.ReadFull].
var ErrTooLong = errors.New("stream: too long")

// The buffer starts at minBuffer and doubles as bytes arrive, never because a peer
// says that they will. A buffer larger than maxIdleBuffer is freed when it is empty.
const (
	minBuffer     = 4 << 10
	maxIdleBuffer = 64 << 10
)

// A BufferedReader reads a stream in large pieces, and hands it out by line or by
// length. It belongs to one task at a time, and does one read at a time.
//
// A read that fails or is dropped consumes nothing, so any of them can go in a
// Select or under a timeout. A slice that a read returns is part of the buffer, and
// is valid until the next read.
type BufferedReader struct {
	src        AnyReader
	buf        []byte
	start, end int   // buf[start:end] has been read and not handed out
	err        error // from the last read of the stream, and not yet reported
}

// NewBufferedReader returns a reader of src.
func NewBufferedReader[F Count](src Reader[F]) *BufferedReader {
	return &BufferedReader{src: ReaderOf(src)}
}

// Buffered returns the number of bytes that can be read without waiting.
func (r *BufferedReader) Buffered() int { return r.end - r.start }

// Read implements [Reader]. Dropping it loses nothing.
func (r *BufferedReader) Read(buf []byte) Count {
	some := &scan{reader: r, split: splitSome, limit: len(buf)}
	return future.Map(some, func(got piece) future.Result[int] {
		return future.Result[int]{Value: copy(buf, got.Value), Err: got.Err}
	})
}

// ReadFull returns a future for the next n bytes. If the stream ends first, the
// error is io.ErrUnexpectedEOF, or io.EOF if there were none at all. Dropping it
// loses nothing.
func (r *BufferedReader) ReadFull(n int) future.Future[future.Result[[]byte]] {
	return &scan{reader: r, split: splitFull, limit: n}
}

// PeekAtLeast returns a future for all the bytes in the buffer, once there are at least
// n, and leaves them there. A parser can work through them with no further await, and
// then consume with ReadFull as many as it used. It fails as ReadFull(n) does. Dropping
// it loses nothing.
func (r *BufferedReader) PeekAtLeast(n int) future.Future[future.Result[[]byte]] {
	return &scan{reader: r, split: splitFull, limit: n, peek: true}
}

// ReadAll returns a future for the rest of the stream. It fails with [ErrTooLong] as
// soon as that is more than limit bytes. Dropping it loses nothing.
func (r *BufferedReader) ReadAll(limit int) future.Future[future.Result[[]byte]] {
	return &scan{reader: r, split: splitAll, limit: limit}
}

// ReadUntil returns a future for the bytes up to and including the next delim. It
// fails with [ErrTooLong] as soon as it knows that there are more than limit of
// them, and at the end of the stream as ReadFull does. Dropping it loses nothing.
func (r *BufferedReader) ReadUntil(delim byte, limit int) future.Future[future.Result[[]byte]] {
	return &scan{reader: r, split: splitUntil, limit: limit, delim: delim}
}

// ReadLine is ReadUntil for text. It leaves out the "\n" or "\r\n", though that
// counts towards limit, and the last line need not have one. So after exactly limit
// bytes with no "\n", it waits to see whether the stream ends there.
func (r *BufferedReader) ReadLine(limit int) future.Future[future.Result[[]byte]] {
	line := &scan{reader: r, split: splitLine, limit: limit, delim: '\n'}
	return future.Map(line, func(got piece) piece {
		got.Value = bytes.TrimSuffix(bytes.TrimSuffix(got.Value, []byte("\n")), []byte("\r"))
		return got
	})
}

// room returns the free end of the buffer, which is never empty. Moving the unread
// bytes frees at least as many, so each byte is moved a constant number of times.
func (r *BufferedReader) room() []byte {
	unread := r.buf[r.start:r.end]
	if len(unread) == 0 && len(r.buf) > maxIdleBuffer {
		r.buf = nil
	}
	if full := r.end == len(r.buf); full || len(unread) == 0 {
		busy := full && len(r.buf) < maxIdleBuffer // more is probably waiting, so take it in fewer reads
		if busy || len(unread) >= len(r.buf)/2 {
			r.buf = make([]byte, max(2*len(r.buf), minBuffer))
		}
		r.start, r.end = 0, copy(r.buf, unread)
	}
	return r.buf[r.end:]
}
