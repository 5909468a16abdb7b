//go:build unix

package pipe_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/pipe"
)

// unsuitable returns a file that NewReader refuses, and the reason.
func unsuitable(t *testing.T) (f *os.File, why string) {
	r, w := osPipe(t)
	r.Fd()
	w.Close()
	return r, "blocking mode"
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
