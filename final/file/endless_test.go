package file_test

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/file"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/timer"
)

var overflow = strings.Repeat("0123456789", 30_000) // more than a pipe holds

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

func TestALoopThatDropsEachReadStillGetsAllTheInput(t *testing.T) {
	inTask(t, func(t *testing.T, co *future.Co, _ string) {
		r, w := osPipe(t)
		go func() {
			defer w.Close()
			for i := range 200 {
				_, _ = w.WriteString(overflow[i : i+1])
				time.Sleep(time.Duration(i%10) * 50 * time.Microsecond)
			}
		}()
		f, buf, got := file.New(r), make([]byte, 9), ""
		for {
			read, _ := pollOnce(co, f.Read(buf))
			if got += string(buf[:read.Value]); read.Err != nil {
				assert.Equal(t, io.EOF, read.Err)
				break
			}
			future.Await(co, future.Yield())
		}
		assert.Equal(t, overflow[:200], got)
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
