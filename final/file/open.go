// Package file reads and writes files without holding up a worker.
//
// The reactor cannot help: a poller says that a regular file is always ready, and
// the read then blocks on the disk anyway. So each operation is a job on the
// blocking pool, which costs two thread switches. Move large pieces, and for
// anything else in package os, or many steps in a row, call final.SpawnBlocking
// yourself.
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
	return try(func(co *future.Co) ([]byte, error) {
		return onPool(co, func() ([]byte, error) { return os.ReadFile(name) })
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
	return try(func(co *future.Co) (*File, error) {
		return onPool(co, func() (*File, error) {
			f, err := os.OpenFile(name, flag, perm)
			if err != nil {
				return nil, err
			}
			return New(f), nil
		})
	})
}

// try is future.Async for a body that can fail.
func try[T any](body func(*future.Co) (T, error)) future.Future[future.Result[T]] {
	return future.Async(func(co *future.Co) (r future.Result[T]) {
		r.Value, r.Err = body(co)
		return r
	})
}

// onPool waits for job. If the wait is dropped, so is the job's value.
func onPool[T any](co *future.Co, job func() (T, error)) (T, error) {
	r, err := future.Try(co, final.SpawnBlocking(co, func() (r future.Result[T]) {
		r.Value, r.Err = job()
		return r
	}))
	return r.Value, cmp.Or(err, r.Err)
}
