package file_test

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/file"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/futuretest"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/internal/runtimetest/processtest"
	"github.com/edo/edo/final/stream"
	"github.com/edo/edo/final/timer"
)

// inTask runs body on each flavour, with one worker and one blocking thread, and
// the name of a file that does not exist.
func inTask(t *testing.T, body func(t *testing.T, co *future.Co, name string)) {
	runtimetest.EachWith(t, final.Config{Workers: 1, MaxBlockingThreads: 1}, func(t *testing.T, rt *final.Runtime) {
		runtimetest.Run(t, rt, func(co *future.Co) { body(t, co, filepath.Join(t.TempDir(), "a file")) })
	})
}

func must[T any](t *testing.T, co *future.Co, f future.Future[future.Result[T]]) T {
	t.Helper()
	v, err := future.Try(co, f)
	require.NoError(t, err)
	return v
}

// abandon polls f once and drops it, all before the pool can begin its job.
func abandon[T any](t *testing.T, co *future.Co, f future.Future[T]) {
	t.Helper()
	release := make(chan struct{})
	defer close(release)
	final.SpawnBlocking(co, func() struct{} { return <-release }).Drop()
	require.False(t, future.Await(co, future.Select(f, future.Yield())).IsLeft)
}

func read(t *testing.T, co *future.Co, f *file.File, size int) string {
	t.Helper()
	buf := make([]byte, size)
	return string(buf[:must(t, co, f.Read(buf))])
}

func TestLargeFileIsCopiedWhole(t *testing.T) {
	text := strings.Repeat("0123456789", 30_000)
	inTask(t, func(t *testing.T, co *future.Co, name string) {
		require.NoError(t, future.Await(co, file.WriteFile(name, []byte(text), 0o600)))
		src, dst := must(t, co, file.Open(name)), must(t, co, file.Create(name+" copy"))
		assert.EqualValues(t, len(text), must(t, co, stream.Copy(dst, src)))
		assert.Equal(t, io.EOF, future.Await(co, src.Read(make([]byte, 1))).Err)
		assert.Equal(t, []error{nil, nil}, future.Await(co, future.Join(dst.Sync(), src.Close())))
		require.NoError(t, future.Await(co, dst.Close()))
		assert.True(t, text == string(must(t, co, file.ReadFile(name+" copy"))))
	})
}

func TestErrorsAreThoseOfPackageOS(t *testing.T) {
	inTask(t, func(t *testing.T, co *future.Co, name string) {
		assert.ErrorIs(t, future.Await(co, file.Open(name)).Err, fs.ErrNotExist)
		assert.ErrorContains(t, future.Await(co, file.ReadFile(name)).Err, name)
		assert.ErrorIs(t, future.Await(co, file.WriteFile(name+"/x", nil, 0o600)), fs.ErrNotExist)
		f := must(t, co, file.Create(name))
		assert.ErrorIs(t, future.Await(co, file.OpenFile(name, os.O_CREATE|os.O_EXCL, 0o600)).Err, fs.ErrExist)
		future.Drop(f.Close())
		assert.ErrorIs(t, future.Await(co, f.Read(make([]byte, 1))).Err, fs.ErrClosed)
		assert.ErrorIs(t, future.Await(co, f.Write([]byte("x"))).Err, fs.ErrClosed)
		assert.ErrorIs(t, future.Await(co, f.Close()), fs.ErrClosed)
	})
}

func TestDroppedReadLosesNothingAndDoesNotMoveThePosition(t *testing.T) {
	inTask(t, func(t *testing.T, co *future.Co, name string) {
		require.NoError(t, os.WriteFile(name, []byte("abcdef"), 0o600))
		f, buf := must(t, co, file.OpenFile(name, os.O_RDWR, 0)), []byte("????")
		defer f.Drop()
		abandon(t, co, f.Read(buf))
		assert.Equal(t, "ab", read(t, co, f, 2))
		assert.Equal(t, "????", string(buf))
		must(t, co, f.Write([]byte("C")))
		abandon(t, co, f.Read(buf))
		assert.EqualValues(t, 3, must(t, co, f.SeekTo(0, io.SeekCurrent)))
		assert.Equal(t, "def", read(t, co, f, 9))

		abandon(t, co, f.Read(buf)) // finds the end, which the seek makes stale
		must(t, co, f.SeekTo(0, io.SeekStart))
		assert.Equal(t, "abCdef", read(t, co, f, 9))
	})
}

func TestReadOfWhatADroppedReadLeftIsCharged(t *testing.T) {
	inTask(t, func(t *testing.T, co *future.Co, name string) {
		require.NoError(t, os.WriteFile(name, []byte("abc"), 0o600))
		f := must(t, co, file.Open(name))
		defer f.Drop()
		abandon(t, co, f.Read(make([]byte, 3)))
		assert.Equal(t, "a", read(t, co, f, 1))
		next := futuretest.New(f.Read(make([]byte, 1)))
		_, ready := next.PollBudget(0)
		require.False(t, ready)
		_, ready = next.PollBudget(1)
		assert.True(t, ready)
	})
}

func TestDroppedWriteFinishesInOrderOrIsReported(t *testing.T) {
	inTask(t, func(t *testing.T, co *future.Co, name string) {
		f, buf := must(t, co, file.Create(name)), []byte("one")
		abandon(t, co, f.Write(buf))
		copy(buf, "two")
		must(t, co, f.Write(buf))
		abandon(t, co, f.Write([]byte("three")))
		require.NoError(t, future.Await(co, f.Close()))
		assert.Equal(t, "onetwothree", string(must(t, co, file.ReadFile(name))))

		readOnly := must(t, co, file.Open(name))
		abandon(t, co, readOnly.Write(buf))
		assert.ErrorContains(t, future.Await(co, readOnly.Close()), "write "+name)
	})
}

func TestDroppedOpenClosesTheFile(t *testing.T) {
	inTask(t, func(t *testing.T, co *future.Co, name string) {
		before := processtest.Descriptors(t)
		abandon(t, co, file.Create(name))
		must(t, co, file.ReadFile(name)) // queues behind it
		assert.Equal(t, before, processtest.Descriptors(t))
	})
}

func TestReadThatBlocksHoldsNoWorkerAndCloseEndsIt(t *testing.T) {
	runtimetest.EachWith(t, final.Config{Workers: 1}, func(t *testing.T, rt *final.Runtime) {
		r, w, err := os.Pipe()
		require.NoError(t, err)
		defer w.Close()
		runtimetest.Run(t, rt, func(co *future.Co) {
			f := file.New(r)
			require.Error(t, future.Await(co, timer.TryTimeout(time.Millisecond, f.Read(make([]byte, 9)))).Err)
			_, err := w.WriteString("late")
			require.NoError(t, err)
			assert.Equal(t, "late", read(t, co, f, 9))

			require.Error(t, future.Await(co, timer.TryTimeout(time.Millisecond, f.Read(make([]byte, 9)))).Err)
			assert.NoError(t, future.Await(co, f.Close()))
		})
	})
}
