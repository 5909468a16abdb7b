package pipe_test

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/futuretest"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/internal/runtimetest/processtest"
	"github.com/edo/edo/final/pipe"
	"github.com/edo/edo/final/stream"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var overflow = strings.Repeat("0123456789", 30_000) // more than a pipe holds

func osPipe(t *testing.T) (r, w *os.File) {
	r, w, err := os.Pipe()
	require.NoError(t, err)
	t.Cleanup(func() { r.Close(); w.Close() })
	return r, w
}

func open(t *testing.T, s future.Scope) (*pipe.Reader, *pipe.Writer) {
	osReader, osWriter := osPipe(t)
	r, err := pipe.NewReader(s, osReader)
	require.NoError(t, err)
	w, err := pipe.NewWriter(s, osWriter)
	require.NoError(t, err)
	return r, w
}

func withPipe(t *testing.T, body func(t *testing.T, co *future.Co, r *pipe.Reader, w *pipe.Writer)) {
	runtimetest.Each(t, func(t *testing.T, rt *final.Runtime) {
		r, w := open(t, rt)
		runtimetest.Run(t, rt, func(co *future.Co) { body(t, co, r, w) })
	})
}

func readAll(t *testing.T, co *future.Co, r *pipe.Reader) (text string) {
	for buf := make([]byte, 1<<14); ; {
		n, err := future.Try(co, r.Read(buf))
		if err != nil {
			require.Equal(t, io.EOF, err)
			return text
		}
		text += string(buf[:n])
	}
}

// waiting polls f by hand, and checks that it has to wait.
func waiting[T any](t *testing.T, f future.Future[T]) *futuretest.Task[T] {
	task := futuretest.New(f)
	_, ready := task.Poll()
	require.False(t, ready)
	return task
}

func TestLargeWriteIsCopiedWhole(t *testing.T) {
	withPipe(t, func(t *testing.T, co *future.Co, r *pipe.Reader, w *pipe.Writer) {
		r2, w2 := open(t, co)
		final.Spawn(co, future.Map(w.Write([]byte(overflow)), func(future.Result[int]) error { return w.Close() }))
		final.Spawn(co, future.Map(stream.Copy(w2, r), func(future.Result[int64]) error { return w2.Close() }))
		assert.True(t, overflow == readAll(t, co, r2))
	})
}

func TestDroppedReadLosesNothingAndDroppedWriteSaysHowFarItGot(t *testing.T) {
	withPipe(t, func(t *testing.T, co *future.Co, r *pipe.Reader, w *pipe.Writer) {
		r.Read(make([]byte, 9)).Drop()
		w.Write([]byte("never polled")).Drop()
		dropped := waiting(t, r.Read(make([]byte, 9)))
		dropped.Drop()
		write := w.Write([]byte(overflow))
		waiting(t, write).Drop()
		require.NoError(t, w.Close())
		assert.Positive(t, write.Written())
		assert.True(t, overflow[:write.Written()] == readAll(t, co, r))
		assert.False(t, dropped.Woken())
	})
}

func TestWriterOutlivesItsReader(t *testing.T) {
	withPipe(t, func(t *testing.T, co *future.Co, r *pipe.Reader, w *pipe.Writer) {
		write := w.Write([]byte(overflow))
		waiting(t, write)
		r.Drop()
		n, err := future.Try(co, write)
		assert.Positive(t, n)
		assert.ErrorIs(t, err, syscall.EPIPE)
		assert.EqualError(t, err, "write |1: broken pipe")
	})
}

func TestCloseEndsWaitingAndLaterOperations(t *testing.T) {
	withPipe(t, func(t *testing.T, co *future.Co, r *pipe.Reader, w *pipe.Writer) {
		read := waiting(t, r.Read(make([]byte, 1)))
		assert.Zero(t, future.Await(co, r.Read(nil)), "an empty read does not wait")
		require.NoError(t, r.Close())
		assert.True(t, read.Woken())
		got, _ := read.Poll()
		assert.ErrorIs(t, got.Err, fs.ErrClosed)
		assert.ErrorIs(t, r.Close(), fs.ErrClosed)
		w.Drop()
		assert.ErrorIs(t, future.Await(co, w.Write(nil)).Err, fs.ErrClosed)
	})
}

func TestEveryOperationIsCharged(t *testing.T) {
	r, w := open(t, runtimetest.New(t, final.Config{}))
	for _, op := range []stream.Count{w.Write([]byte("x")), w.Write(nil), r.Read(make([]byte, 1)), r.Read(nil)} {
		task := futuretest.New(op)
		_, ready := task.PollBudget(0)
		assert.False(t, ready)
		assert.True(t, task.Woken())
		_, ready = task.PollBudget(1)
		assert.True(t, ready)
	}
}

func TestFIFO(t *testing.T) {
	runtimetest.Each(t, func(t *testing.T, rt *final.Runtime) {
		name := filepath.Join(t.TempDir(), "a FIFO")
		require.NoError(t, syscall.Mkfifo(name, 0o600))
		f, err := os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
		require.NoError(t, err)
		r, err := pipe.NewReader(rt, f)
		require.NoError(t, err)
		for _, text := range []string{"first writer", "second"} {
			require.NoError(t, os.WriteFile(name, []byte(text), 0))
			runtimetest.Run(t, rt, func(co *future.Co) { assert.Equal(t, text, readAll(t, co, r)) })
		}
	})
}

func TestRefusalsNameTheCauseAndNothingIsLeftOpen(t *testing.T) {
	before := processtest.Descriptors(t)
	rt, noIO := runtimetest.New(t, final.Config{}), runtimetest.New(t, final.Config{DisableIO: true})
	r, w := osPipe(t)
	r.Fd()
	_, err := pipe.NewReader(rt, r)
	assert.ErrorContains(t, err, "blocking mode")
	assert.NoError(t, r.Close(), "a refused file stays open")
	_, err = pipe.NewReader(rt, r)
	assert.ErrorContains(t, err, "closed file")
	_, err = pipe.NewReader(rt, nil)
	assert.ErrorIs(t, err, fs.ErrInvalid)
	_, err = pipe.NewWriter(noIO, w)
	assert.ErrorContains(t, err, "DisableIO")
	assert.NoError(t, w.Close())

	open(t, rt)
	require.NoError(t, rt.Close())
	assert.Equal(t, before, processtest.Descriptors(t))
}
