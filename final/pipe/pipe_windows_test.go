package pipe_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/windows"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/pipe"
)

// unsuitable returns a file that NewReader refuses, and the reason.
func unsuitable(t *testing.T) (f *os.File, why string) {
	f, err := os.Open(os.DevNull)
	require.NoError(t, err)
	return f, "not a pipe"
}

func TestNamedPipeThatWasOpenedForOverlappedCalls(t *testing.T) {
	runtimetest.Each(t, func(t *testing.T, rt *final.Runtime) {
		name := fmt.Sprint(`\\.\pipe\edo-test-`, os.Getpid())
		server, err := windows.CreateNamedPipe(windows.StringToUTF16Ptr(name), windows.PIPE_ACCESS_OUTBOUND|windows.FILE_FLAG_OVERLAPPED, 0, 1, 0, 0, 0, nil)
		require.NoError(t, err)
		client, err := os.OpenFile(name, os.O_RDONLY|windows.O_FILE_FLAG_OVERLAPPED, 0)
		require.NoError(t, err)
		r, err := pipe.NewReader(rt, client)
		require.NoError(t, err)
		w, err := pipe.NewWriter(rt, os.NewFile(uintptr(server), name))
		require.NoError(t, err)
		final.Spawn(rt, future.Map(w.Write([]byte(overflow)), func(future.Result[int]) error { return w.Close() }))
		runtimetest.Run(t, rt, func(co *future.Co) { assert.True(t, overflow == readAll(t, co, r)) })
	})
}
