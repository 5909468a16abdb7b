package poller

import (
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

// Only Linux lets a Go program send a signal to one thread.
func TestSignalDuringAWaitIsNoError(t *testing.T) {
	p := newPoller(t)
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	thread := unix.Gettid()
	for range 3 {
		time.AfterFunc(5*time.Millisecond, func() { _ = unix.Tgkill(unix.Getpid(), thread, unix.SIGURG) })
		_, err := p.Wait(time.Second, 64)
		require.NoError(t, err)
	}
}
