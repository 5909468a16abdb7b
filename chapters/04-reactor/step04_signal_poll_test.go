//go:build (!linux || edo_poll) && !windows

package reactor

import (
	"testing"

	"github.com/edo/edo/internal/kit/harness"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

func TestStep4_04_ASignalIsNotAFailure(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		events, err := waitFailing(t, unix.EINTR)
		require.NoError(t, err, "A signal cut the wait short (EINTR), and wait called that a failure. Go signals its own threads, so a healthy program would crash at random.")
		require.Empty(t, events, "A wait that a signal cut short has no events.")
	})
}
