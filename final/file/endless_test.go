package file_test

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
	"golang.org/x/sys/unix"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/file"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/timer"
)

var overflow = strings.Repeat("0123456789", 30_000) // more than a pipe holds

func makeFIFO(t *testing.T) (name string) {
	name = filepath.Join(t.TempDir(), "a FIFO")
	require.NoError(t, unix.Mkfifo(name, 0o600))
	return name
}

func osPipe(t *testing.T) (r, w *os.File) {
	r, w, err := os.Pipe()
	require.NoError(t, err)
	t.Cleanup(func() { r.Close(); w.Close() })
	return r, w
}

// pollOnce polls f and drops it.
func pollOnce[T any](co *future.Co, f future.Future[T]) (v T, ready bool) {
	defer future.Drop(f)
	future.Await(co, future.Func[struct{}](func(cx *future.Context) future.Poll[struct{}] {
		v, ready = f.Poll(cx).Get()
		return future.Ready(struct{}{})
	}))
	return v, ready
}

// giveUp drops f once the pool's only thread has been seen to be free.
func giveUp[T any](t *testing.T, co *future.Co, f future.Future[T]) {
	t.Helper()
	defer future.Drop(f)
	_, ready := pollOnce(co, future.Borrow(f))
	require.False(t, ready)
	must(t, co, final.SpawnBlocking(co, func() int { return 0 }))
}

func readAll(t *testing.T, co *future.Co, f *file.File) (text string) {
	for buf := make([]byte, 1<<16); ; {
		n, err := future.Try(co, f.Read(buf))
		if errors.Is(err, io.EOF) {
			return text
		}
		require.NoError(t, err)
		text += string(buf[:n])
	}
}

// thenClose runs body on each flavour with one blocking thread, and closes the runtime.
// Then it calls the function that body returned.
func thenClose(t *testing.T, body func(t *testing.T, co *future.Co) (after func())) {
	runtimetest.EachWith(t, final.Config{MaxBlockingThreads: 1}, func(t *testing.T, rt *final.Runtime) {
		var after func()
		runtimetest.Run(t, rt, func(co *future.Co) { after = body(t, co) })
		require.NoError(t, rt.Close())
		after()
	})
}

func TestDroppedReadOfAPipeLeavesNothingBehind(t *testing.T) {
	others := goleak.IgnoreCurrent()
	thenClose(t, func(t *testing.T, co *future.Co) func() {
		r, w := osPipe(t)
		giveUp(t, co, file.New(r).Read(make([]byte, 9)))
		return func() {
			goleak.VerifyNone(t, others, goleak.IgnoreAnyFunction("testing.(*T).Run"))
			_, err := w.WriteString("x")
			require.NoError(t, err)
			_, err = r.Read(make([]byte, 1))
			assert.NoError(t, err)
		}
	})
}

func TestShutdownWaitsForADroppedWriteToAFullPipe(t *testing.T) {
	runtimetest.Each(t, func(t *testing.T, rt *final.Runtime) {
		r, w := osPipe(t)
		runtimetest.Run(t, rt, func(co *future.Co) { giveUp(t, co, file.New(w).Write([]byte(overflow))) })
		got := make([]byte, len(overflow))
		_, err := io.ReadFull(r, got[:1]) // the write has begun
		require.NoError(t, err)

		soon, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		defer cancel()
		require.ErrorIs(t, rt.Shutdown(soon), context.DeadlineExceeded)
		_, err = io.ReadFull(r, got[1:])
		require.NoError(t, err)
		assert.True(t, overflow == string(got))
	})
}

func TestDroppedReadStillTakesInputThatWasThere(t *testing.T) {
	inTask(t, func(t *testing.T, co *future.Co, _ string) {
		r, w := osPipe(t)
		f := file.New(r)
		for range 100 {
			_, err := w.WriteString("x")
			require.NoError(t, err)
			if _, ready := pollOnce(co, f.Read(make([]byte, 1))); !ready {
				require.Eventually(t, func() bool { return !file.HasInput(r) }, runtimetest.Patience, time.Millisecond)
				require.Equal(t, "x", read(t, co, f, 1))
			}
		}
	})
}

func TestCloseOfAPipeWaitsForADroppedWriteUnlessItIsDropped(t *testing.T) {
	runtimetest.Run(t, runtimetest.New(t, final.Config{}), func(co *future.Co) {
		r, w := osPipe(t)
		f := file.New(w)
		giveUp(t, co, f.Write([]byte(overflow)))
		closed := final.Spawn(co, f.Close())
		assert.True(t, overflow == readAll(t, co, file.New(r)))
		assert.NoError(t, must(t, co, closed))

		r, w = osPipe(t)
		f = file.New(w)
		giveUp(t, co, f.Write([]byte(overflow)))
		giveUp(t, co, f.Close())
		assert.Less(t, len(readAll(t, co, file.New(r))), len(overflow))
	})
}

func TestCloseDoesNotWaitForTheOtherEndOfAFIFO(t *testing.T) {
	thenClose(t, func(t *testing.T, co *future.Co) func() {
		opened, read := makeFIFO(t), makeFIFO(t)
		giveUp(t, co, file.OpenFile(opened, os.O_WRONLY, 0))
		giveUp(t, co, file.ReadFile(read))
		return func() {
			assert.NoError(t, os.WriteFile(read, []byte("discarded"), 0))
			got, err := os.ReadFile(opened) // ends only if the file is closed
			assert.NoError(t, err)
			assert.Empty(t, got)
		}
	})
}

func TestFIFOIsOpenedAtBothEndsWithOneBlockingThread(t *testing.T) {
	inTask(t, func(t *testing.T, co *future.Co, _ string) {
		name := makeFIFO(t)
		ends := must(t, co, future.TryJoin(file.Open(name), file.OpenFile(name, os.O_WRONLY, 0)))
		defer ends[0].Drop()
		must(t, co, ends[1].Write([]byte("through")))
		ends[1].Drop()
		assert.Equal(t, "through", readAll(t, co, ends[0]))
	})
}

func TestDeadlineOrCloseOfTheOSFileEndsARead(t *testing.T) {
	inTask(t, func(t *testing.T, co *future.Co, _ string) {
		r, _ := osPipe(t)
		defer func(usual *os.File) { os.Stdin = usual }(os.Stdin)
		os.Stdin = r // as tests of a program do
		f, buf := file.New(r), make([]byte, 1)
		require.NoError(t, r.SetReadDeadline(time.Now().Add(time.Millisecond)))
		assert.ErrorIs(t, future.Await(co, f.Read(buf)).Err, os.ErrDeadlineExceeded)

		require.NoError(t, r.SetReadDeadline(time.Time{}))
		read := f.Read(buf)
		giveUp(t, co, future.Borrow(read))
		r.Close()
		assert.ErrorIs(t, future.Await(co, read).Err, os.ErrClosed)
	})
}

func TestPausedClockWaitsForAPipeOnlyWhileATaskDoes(t *testing.T) {
	runtimetest.Run(t, runtimetest.Paused(t), func(co *future.Co) {
		r, w := osPipe(t)
		in, out, buf := file.New(r), file.New(w), make([]byte, 1)
		for range 100 {
			reading := final.Spawn(co, timer.TryTimeout(time.Second, in.Read(buf)))
			must(t, co, timer.TryTimeout(time.Second, out.Write([]byte("x"))))
			require.NoError(t, must(t, co, reading).Err)
		}
		time.AfterFunc(time.Millisecond, func() { _, _ = w.WriteString("x") })
		assert.Equal(t, "x", read(t, co, in, 1), "with no timer")

		giveUp(t, co, in.Read(buf))
		future.Await(co, timer.Sleep(time.Hour))
	})
}
