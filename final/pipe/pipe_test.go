package pipe_test

import (
	"io"
	"io/fs"
	"os"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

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
		write := final.Spawn(co, w.Write([]byte(overflow)))
		for buf, got := make([]byte, 1<<10), 0; got <= 1<<16; {
			n, err := future.Try(co, r.Read(buf))
			require.NoError(t, err)
			got += n
		}
		r.Drop()
		n, err := future.Await(co, write).Value.Get()
		assert.GreaterOrEqual(t, n, 1<<16)
		assert.Less(t, n, len(overflow))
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

func TestCloseNeverWaitsForAReadThatIsJustBeginning(t *testing.T) {
	rt := runtimetest.New(t, final.Config{})
	runtimetest.Run(t, rt, func(*future.Co) {
		for i := range 200 {
			r, w := open(t, rt)
			waiting(t, r.Read(make([]byte, 1))).Drop()
			for began := time.Now(); time.Since(began) < time.Duration(i)*time.Microsecond; {
			}
			require.NoError(t, r.Close())
			require.NoError(t, w.Close())
		}
	})
}

func TestSeveralTasksShareEachEnd(t *testing.T) {
	withPipe(t, func(t *testing.T, co *future.Co, r *pipe.Reader, w *pipe.Writer) {
		var reads []future.Future[future.Result[string]]
		var writes []future.Future[future.Result[future.Result[int]]]
		letters := []string{"a", "b", "c"}
		for _, letter := range letters {
			reads = append(reads, final.Spawn(co, future.Async(func(co *future.Co) string { return readAll(t, co, r) })))
			writes = append(writes, final.Spawn(co, w.Write([]byte(strings.Repeat(letter, 200_000)))))
		}
		for _, wrote := range future.Await(co, future.Join(writes...)) {
			assert.Equal(t, future.Ok(200_000), wrote.Value)
		}
		require.NoError(t, w.Close())
		texts, err := future.Try(co, future.TryJoin(reads...))
		require.NoError(t, err)
		for _, letter := range letters {
			assert.Equal(t, 200_000, strings.Count(strings.Join(texts, ""), letter))
		}
	})
}

func TestRuntimeClosesWithoutWaitingForTheOtherEnds(t *testing.T) {
	runtimetest.Each(t, func(t *testing.T, rt *final.Runtime) {
		unread, ours := osPipe(t)
		w, err := pipe.NewWriter(rt, ours)
		require.NoError(t, err)
		ours, _ = osPipe(t)
		r, err := pipe.NewReader(rt, ours)
		require.NoError(t, err)
		write := w.Write([]byte(overflow))
		waiting(t, write)
		waiting(t, r.Read(make([]byte, 1)))
		require.NoError(t, rt.Close())
		got, err := io.ReadAll(unread)
		require.NoError(t, err)
		assert.True(t, overflow[:write.Written()] == string(got))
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
		if !ready && runtime.GOOS == "windows" { // that began the transfer
			require.Eventually(t, task.Woken, runtimetest.Patience, time.Millisecond)
			_, ready = task.PollBudget(1)
		}
		assert.True(t, ready)
	}
}

func TestRefusalsNameTheCauseAndNothingIsLeftOpen(t *testing.T) {
	before := processtest.Descriptors(t)
	rt, noIO := runtimetest.New(t, final.Config{}), runtimetest.New(t, final.Config{DisableIO: true})
	r, why := unsuitable(t)
	_, err := pipe.NewReader(rt, r)
	assert.ErrorContains(t, err, why)
	assert.NoError(t, r.Close(), "a refused file stays open")
	_, err = pipe.NewReader(rt, r)
	assert.ErrorContains(t, err, "closed file")
	_, err = pipe.NewReader(rt, nil)
	assert.ErrorIs(t, err, fs.ErrInvalid)
	r, w := osPipe(t)
	r.Close()
	_, err = pipe.NewWriter(noIO, w)
	assert.ErrorContains(t, err, "DisableIO")
	assert.NoError(t, w.Close())

	open(t, rt)
	require.NoError(t, rt.Close())
	assert.Equal(t, before, processtest.Descriptors(t))
}
