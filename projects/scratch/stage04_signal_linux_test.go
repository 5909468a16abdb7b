package scratch_test

import (
	"os"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/socktest"
	"github.com/edo/edo/projects/scratch"
)

func TestScratch_04_ASignalEndsNoWait(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		const after = "a signal ended the runtime's system call with EINTR, which only means that it should call again. "
		rt := scratch.New(1)
		ours, peer := socktest.Pair(t)
		hour, readable := start(rt, rt.Sleep(time.Hour)), start(rt, rt.Readable(ours))
		awaitParked()
		harness.IfStuck(after) // also shown for a panic
		signalOwnThreads(t)
		awaitParkedOr(after + "But it did not go back to waiting")
		require.Zero(t, len(hour)+len(readable), after+"But a sleep or a Readable was Ready")
		send(t, peer)
		require.NoError(t, await(readable, after+"Then "+neverReadable))
	})
}

// signalOwnThreads sends each thread of this process the signal that Go itself
// uses to interrupt a goroutine.
func signalOwnThreads(t *testing.T) {
	threads, err := os.ReadDir("/proc/self/task")
	require.NoError(t, err)
	for _, thread := range threads {
		id, err := strconv.Atoi(thread.Name())
		require.NoError(t, err)
		_ = unix.Tgkill(os.Getpid(), id, unix.SIGURG) // the thread may have ended
	}
}
