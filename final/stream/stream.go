// Package stream is io and bufio for futures: it buffers and copies streams of
// bytes, such as a socket.Conn, a file.File or a tlsstream.Conn.
package stream

import (
	"fmt"
	"io"

	"github.com/edo/edo/final/future"
)

// A Count is a future for the number of bytes that a read or a write moved.
type Count = future.Future[future.Result[int]]

// A Reader is an io.Reader whose Read is a future. A read gives bytes or an error,
// not both, and dropping it loses nothing.
//
// The type parameter F lets Read return a concrete type, as a socket's does. Go
// infers it. To keep any kind of reader in one variable, see [AnyReader].
type Reader[F Count] interface {
	Read(buf []byte) F
}

// A Writer is an io.Writer whose Write is a future. A write moves all of buf, or
// fails.
//
// A write that can stop halfway should have a method Written() int, which says how
// much of buf it has moved, even after a drop. Without one, this package cannot see
// its progress.
type Writer[F Count] interface {
	Write(buf []byte) F
}

// A Conn is a stream in each direction. A read and a write may wait at the same time.
//
// CloseWrite ends the stream that the peer reads. Its result E is an error, as for a
// socket, or a future.Future[error] if it may have to wait, as for TLS. A function
// that is given any other E panics.
type Conn[R, W Count, E any] interface {
	Reader[R]
	Writer[W]
	CloseWrite() E
	Close() error
}

type (
	// An AnyReader holds any kind of reader. [ReaderOf] makes one.
	AnyReader = Reader[Count]

	// An AnyWriter holds any kind of writer. [WriterOf] makes one.
	AnyWriter = Writer[Count]

	// An AnyConn holds any kind of connection. [ConnOf] makes one.
	AnyConn = Conn[Count, Count, future.Future[error]]
)

// ReaderOf returns r as an [AnyReader]. Its futures are r's own.
func ReaderOf[F Count](r Reader[F]) AnyReader { return reader[F]{r} }

// WriterOf returns w as an [AnyWriter]. Its futures are w's own.
func WriterOf[F Count](w Writer[F]) AnyWriter { return writer[F]{w} }

// ConnOf returns c as an [AnyConn]. Its reads and writes are c's own. Its CloseWrite
// does nothing before its first poll.
func ConnOf[R, W Count, E any](c Conn[R, W, E]) AnyConn {
	switch closer := any(c).(type) {
	case interface{ CloseWrite() future.Future[error] }:
		return &conn{ReaderOf(c), WriterOf(c), c, closer.CloseWrite}
	case interface{ CloseWrite() error }:
		return &conn{ReaderOf(c), WriterOf(c), c, func() future.Future[error] { return call(closer.CloseWrite) }}
	}
	panic(fmt.Sprintf("stream: CloseWrite of %T must return an error or a future.Future[error]", c))
}

type reader[F Count] struct{ src Reader[F] }

func (r reader[F]) Read(buf []byte) Count { return r.src.Read(buf) }

type writer[F Count] struct{ dst Writer[F] }

func (w writer[F]) Write(buf []byte) Count { return w.dst.Write(buf) }

type conn struct {
	AnyReader
	AnyWriter
	original   io.Closer
	closeWrite func() future.Future[error]
}

func (c *conn) CloseWrite() future.Future[error] { return c.closeWrite() }
func (c *conn) Close() error                     { return c.original.Close() }

// Original implements layer.Adapter.
func (c *conn) Original() io.Closer { return c.original }

// Drop closes a connection that nobody took from its future.
func (c *conn) Drop() { c.Close() }

// A call is the future of a function that never waits.
type call func() error

func (c call) Poll(cx *future.Context) future.Poll[error] {
	if !cx.Charge() {
		return future.Pending[error]()
	}
	return future.Ready(c())
}

// release drops *f and forgets it, so that a second release does nothing.
func release[T any](f *future.Future[T]) {
	owned := *f
	*f = nil
	future.Drop(owned)
}
