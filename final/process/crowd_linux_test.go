package process_test

import (
	"os"
	"os/exec"
	"runtime"
	"runtime/pprof"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/internal/runtimetest/processtest"
	"github.com/edo/edo/final/process"
)

func TestRunningChildrenHoldNoThreads(t *testing.T) {
	testCrowd(t, 40, func() *exec.Cmd {
		return &exec.Cmd{Path: os.Args[0], Env: processtest.Environ("cat")} // a context would take a goroutine
	})
}

func testCrowd(t *testing.T, size int, cat func() *exec.Cmd) {
	rt := runtimetest.New(t, final.Config{Workers: 2, MaxBlockingThreads: 2})
	threads, goroutines := pprof.Lookup("threadcreate").Count(), runtime.NumGoroutine()
	runtimetest.Run(t, rt, func(co *future.Co) {
		var waits final.JoinSet[error]
		children := make([]*process.Child, size)
		for i := range children {
			children[i] = start(t, co, cat(), process.Stdin, process.Stdout)
			defer children[i].Drop()
			waits.Spawn(co, children[i].Wait())
		}
		assert.Less(t, pprof.Lookup("threadcreate").Count(), threads+size/2)
		assert.Less(t, runtime.NumGoroutine(), goroutines+20)

		for i, child := range children {
			require.NoError(t, future.Await(co, child.Stdin.Write([]byte(strconv.Itoa(i)))).Err)
			require.NoError(t, child.Stdin.Close())
		}
		for i, child := range children {
			assert.Equal(t, strconv.Itoa(i), readAll(t, co, child.Stdout))
			assert.Zero(t, future.Await(co, waits.Next()))
		}
	})
}
