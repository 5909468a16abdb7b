package file

import (
	"bytes"
	"cmp"
	"io"
	"os"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
)

// A kind says how a file's reads wait. Unless it is onDisk they may wait for ever, so
// they are calls, and not the pool's.
type kind int

const (
	onDisk kind = iota
	device      // such as a terminal
	pipe        // or a socket
)

// A File is an open file. It belongs to one task at a time, and does one operation
// at a time.
//
// A job whose future is dropped runs on, unless it is waiting for input. It never
// touches the caller's buffer. The next operation waits for it first, and fails
// with its error, if it had one, instead of starting.
type File struct {
	os   *os.File
	kind kind

	job     future.Future[future.Result[error]] // the last job, until its end has been seen
	reading bool                                // that job is a read

	// What the last read found, and Read has not returned yet. While there is a job,
	// only the job may use these.
	unread  []byte
	readErr error
	scratch []byte
}

// New takes over f, which may also be a pipe or a terminal, such as os.Stdin.
// It does not make f non-blocking, so a shell that shares f is not disturbed.
func New(f *os.File) *File { return &File{os: f, kind: kindOf(f.Stat())} }

// Write returns a future that writes all of buf. Its result is the count, which is
// less than len(buf) only with an error.
//
// Dropping it writes all of buf or, if its job was not spawned yet, none.
func (f *File) Write(buf []byte) future.Future[future.Result[int]] {
	return future.TryAsync(func(co *future.Co) (int, error) {
		var n int
		data := bytes.Clone(buf)
		err := f.run(co, func() (err error) {
			f.rewind()
			n, err = f.os.Write(data)
			return err
		})
		return n, err
	})
}

// SeekTo returns a future that moves to offset, as os.File's Seek does. Its result is
// the new position. If it is dropped, the seek may or may not happen.
func (f *File) SeekTo(offset int64, whence int) future.Future[future.Result[int64]] {
	return future.TryAsync(func(co *future.Co) (int64, error) {
		var position int64
		err := f.run(co, func() (err error) {
			f.rewind()
			position, err = f.os.Seek(offset, whence)
			return err
		})
		return position, err
	})
}

// rewind gives back what a dropped read took, so that the position is the one that
// the caller knows. A pipe has no position, and its bytes stay for the next Read.
func (f *File) rewind() {
	if len(f.unread) > 0 {
		if _, err := f.os.Seek(-int64(len(f.unread)), io.SeekCurrent); err != nil {
			return
		}
	}
	f.unread, f.readErr = nil, nil
}

// Sync returns a future that commits what has been written to stable storage. If
// it is dropped, that may or may not happen.
func (f *File) Sync() future.Future[error] {
	return future.Async(func(co *future.Co) error { return f.run(co, f.os.Sync) })
}

// Close returns a future that closes the file, after any dropped write. Await it
// to learn whether all that was written is safe. Dropping it is [File.Drop].
func (f *File) Close() future.Future[error] {
	return future.OnDrop(future.Async(func(co *future.Co) error {
		var earlier error
		if !f.reading { // a read from a pipe might never end, unless closing ends it
			earlier = future.Await(co, f.settle())
		}
		closeErr, err := future.Try(co, final.SpawnBlocking(co, f.close))
		if err != nil {
			f.Drop() // the pool has shut down
		}
		return cmp.Or(earlier, err, closeErr)
	}), f.Drop)
}

// Drop closes the file immediately, and is harmless after Close: use it in a defer.
// A dropped write that has not started is lost. On Windows, Drop waits for a job that the
// disk is in the middle of.
func (f *File) Drop() { _ = f.close() }

// run does job, after any job that was left running.
func (f *File) run(co *future.Co, job func() error) error {
	if err := future.Await(co, f.settle()); err != nil {
		return err
	}
	f.reading = false
	f.start(co, job)
	return future.Await(co, f.settle())
}

func (f *File) start(s future.Scope, job func() error) {
	if f.kind == onDisk || !f.reading { // Close waits for the pool, so a program that exits loses no write
		f.job = final.SpawnBlocking(s, job)
		return
	}
	c, run := newCall(job)
	f.job = c
	go run()
}

// settle returns a future for the last job's error. If it is dropped, the job stays with f.
func (f *File) settle() *settling { return (*settling)(f) }

type settling File

func (f *settling) Poll(cx *future.Context) future.Poll[error] {
	if f.job == nil {
		return future.Ready[error](nil)
	}
	r, ready := f.job.Poll(cx).Get()
	if !ready {
		return future.Pending[error]()
	}
	f.job = nil
	return future.Ready(cmp.Or(r.Err, r.Value))
}

func (f *settling) Drop() {
	if c, ok := f.job.(*call[error]); ok {
		c.leave()
	}
}
