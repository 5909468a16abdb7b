// Package stream is io and bufio for futures: it buffers and copies streams of
// bytes, such as a socket.Conn or a file.File.
package stream

import (
	"errors"
	"io"

	"github.com/edo/edo/final/future"
)

// A Count is a future for the number of bytes that a read or a write moved.
type Count = future.Future[future.Result[int]]

// A Reader is an io.Reader whose Read is a future. A read gives bytes or an error,
// not both, and dropping it loses nothing.
//
// The type parameter F lets Read return a concrete type, as a socket's does. Go
// infers it.
type Reader[F Count] interface {
	Read(buf []byte) F
}

// A Writer is an io.Writer whose Write is a future. A write moves all of buf, or
// fails.
type Writer[F Count] interface {
	Write(buf []byte) F
}

const copyBuffer = 32 << 10

// Copy returns a future that copies src to dst until io.EOF, which is not an error.
// Its result has the number of bytes written, even when there is an error. It
// closes neither stream.
//
// Dropping it may lose up to 32 KiB that were read and not yet written.
func Copy[W, R Count](dst Writer[W], src Reader[R]) future.Future[future.Result[int64]] {
	return future.Async(func(co *future.Co) (copied future.Result[int64]) {
		buf := make([]byte, copyBuffer)
		for copied.Err == nil {
			future.Await(co, charge)
			n, err := future.Try(co, src.Read(buf))
			if errors.Is(err, io.EOF) {
				break
			}
			if err == nil {
				n, err = future.Try(co, dst.Write(buf[:n]))
				copied.Value += int64(n)
			}
			copied.Err = err
		}
		return copied
	})
}

// charge takes a unit of the budget, for streams in memory that take none.
var charge = future.Func[struct{}](func(cx *future.Context) future.Poll[struct{}] {
	if !cx.Charge() {
		return future.Pending[struct{}]()
	}
	return future.Ready(struct{}{})
})
