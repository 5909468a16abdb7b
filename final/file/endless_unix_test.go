//go:build unix

package file_test

import (
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/edo/edo/final/file"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/runtimetest"
)

func makeFIFO(t *testing.T) (name string) {
	name = filepath.Join(t.TempDir(), "a FIFO")
	require.NoError(t, unix.Mkfifo(name, 0o600))
	return name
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

func TestWaitingReadOfAFIFOEndsWhenTheWriterCloses(t *testing.T) {
	inTask(t, func(t *testing.T, co *future.Co, _ string) {
		name := makeFIFO(t)
		ends := must(t, co, future.TryJoin(file.Open(name), file.OpenFile(name, os.O_WRONLY, 0)))
		defer ends[0].Drop()
		read := ends[0].Read(make([]byte, 1))
		giveUp(t, co, future.Borrow(read))
		ends[1].Drop()
		assert.Equal(t, io.EOF, future.Await(co, read).Err)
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
