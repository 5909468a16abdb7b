//go:build !linux || edo_poll

package reactor

import (
	"testing"

	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/rawsock"
	"github.com/edo/edo/internal/kit/socktest"
	"github.com/stretchr/testify/require"
)

// Where a wait on poll(2) or WSAPoll is likely to have gone wrong.
var (
	ifEmpty    = "An entry whose Revents is zero has no event, and must be skipped.\nAnd a slice that is made with a length starts with that many zero Events, before any append."
	ifRepeated = socktest.Local("poll(2) repeats itself, unless each event goes to p.disarm with its descriptor, int(entry.Fd).")
	ifMissed   = socktest.Local("poll(2) does not gather the ready entries at the front. Look at them all, and not at the first n.")
)

// waitFailing makes one wait, in which the system call fails with cause.
func waitFailing(t *testing.T, cause error) ([]Event, error) {
	t.Helper()
	p, calls := newPoller(t), 0
	p.poll = func([]rawsock.PollFd, int) (int, error) {
		calls++
		require.Equal(t, 1, calls, "The system call failed with %q, and wait made it again. It must return, so that its caller can work out a new timeout.", cause)
		return -1, cause
	}
	events, err := p.wait(0)
	require.Equal(t, 1, calls, socktest.Local("wait did not call p.poll. That is unix.Poll, but kept where this test can interrupt it."))
	return events, err
}

func TestStep4_04_OtherErrorsAreReturned(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		_, err := waitFailing(t, socktest.EINVAL)
		require.ErrorIs(t, err, socktest.EINVAL, "The system call failed, and wait hid the error. The reactor would spin and hear nothing.")
	})
}
