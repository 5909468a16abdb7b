//go:build linux && !edo_poll

package reactor

import (
	"runtime"
	"testing"
	"time"

	waker "github.com/edo/edo/chapters/03-waker"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

// Where a wait on epoll is likely to have gone wrong.
const (
	ifEmpty    = "Only what the kernel filled in this time, the first n entries, is an event.\nAnd a slice that is made with a length starts with that many zero Events, before any append."
	ifRepeated = "Only what the kernel filled in this time, the first n entries, is an event."
	ifMissed   = "Each of the first n entries of p.buffer is an event."
)

func TestStep4_04_ASignalIsNotAFailure(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		p := newPoller(t)
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()

		// This wait has no socket and no timeout, so only a signal can end it.
		// They keep coming until one does. SIGURG is the one that Go itself sends.
		thread, ended := unix.Gettid(), make(chan struct{})
		go func() {
			for {
				select {
				case <-ended:
					return
				case <-time.After(5 * time.Millisecond):
					_ = unix.Tgkill(unix.Getpid(), thread, unix.SIGURG)
				}
			}
		}()
		harness.IfStuck("A signal cut the wait short (EINTR), and wait did not simply return with no events.")
		events, err := p.wait(waker.Forever)
		close(ended)

		require.NoError(t, err, "A signal cut the wait short (EINTR), and wait called that a failure. Go signals its own threads, so a healthy program would crash at random.")
		require.Empty(t, events, "A wait that a signal cut short has no events.")
	})
}

func TestStep4_04_OtherErrorsAreReturned(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		p := newPoller(t)
		require.NoError(t, unix.Close(p.epoll))
		p.epoll = -1
		harness.IfStuck("The system call failed, and wait did not simply return its error.")
		_, err := p.wait(0)
		require.ErrorIs(t, err, unix.EBADF, "The system call failed, and wait hid the error. Only EINTR is harmless: after any other, the reactor would spin and hear nothing.")
	})
}
