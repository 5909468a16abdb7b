// Package file reads and writes files without holding up a worker.
//
// The reactor cannot help: a poller says that a regular file is always ready, and
// the read then blocks on the disk anyway. So each operation is a job on the
// blocking pool, which costs two thread switches. Move large pieces, and for
// anything else in package os, or many steps in a row, call final.SpawnBlocking
// yourself.
//
// A pipe, a terminal or a socket may make a read or an open wait for ever. Such a wait holds
// no thread of the pool, and closing the runtime does not wait for it. So New(os.Stdin)
// is the way to read standard input, whatever that is. A write is always a job of the
// pool, so closing the runtime waits for it, and no output is lost.
//
// Errors are those of package os.
package file

import (
	"bytes"
	"cmp"
	"io/fs"
	"os"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
)

// ReadFile returns a future for the whole of the named file. Dropping it discards
// what is read.
func ReadFile(name string) future.Future[future.Result[[]byte]] {
	return future.TryAsync(func(co *future.Co) ([]byte, error) {
		return onPath(co, name, func() ([]byte, error) { return os.ReadFile(name) })
	})
}

// WriteFile returns a future that does what os.WriteFile does. Once it has been
// polled, dropping it does not stop the write, which has its own copy of data.
func WriteFile(name string, data []byte, perm fs.FileMode) future.Future[error] {
	return future.Async(func(co *future.Co) error {
		data := bytes.Clone(data)
		writeErr, err := future.Try(co, final.SpawnBlocking(co, func() error { return os.WriteFile(name, data, perm) }))
		return cmp.Or(err, writeErr)
	})
}

// Open is [OpenFile] for reading.
func Open(name string) future.Future[future.Result[*File]] { return OpenFile(name, os.O_RDONLY, 0) }

// Create is [OpenFile] for a new or emptied file, as in os.Create.
func Create(name string) future.Future[future.Result[*File]] {
	return OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_TRUNC, 0o666)
}

// OpenFile returns a future that does what os.OpenFile does. If it is dropped after
// its first poll, the file is still opened, and then closed.
func OpenFile(name string, flag int, perm fs.FileMode) future.Future[future.Result[*File]] {
	return future.TryAsync(func(co *future.Co) (*File, error) {
		return onPath(co, name, func() (*File, error) {
			f, err := os.OpenFile(name, flag, perm)
			if err != nil {
				return nil, err
			}
			return New(f), nil
		})
	})
}

// onPath waits for a job that opens name. If the wait is dropped, so is the job's value.
func onPath[T any](co *future.Co, name string, job func() (T, error)) (v T, err error) {
	c, err := future.Try(co, final.SpawnBlocking(co, func() *call[future.Result[T]] {
		c, run := newCall(func() future.Result[T] { return future.ResultOf(job()) })
		if endless(name) { // even to open a FIFO is to wait for its other end
			go run()
		} else {
			run()
		}
		return c
	}))
	if err != nil {
		return v, err
	}
	return future.Await(co, c).Value.Get() // a call never fails
}
