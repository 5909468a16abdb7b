//go:build !windows

package reactor

import (
	"testing"

	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/probe"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

func TestStep4_10_ASignalMeansTryAgain(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s, _ := fakeSource(Readable)
		cx, _ := probe.NewContext()
		call := answers(t, "pollIO made the call again after it had succeeded.", unix.EINTR, unix.EINTR, nil)
		result, ready := pollIO(cx, s, Readable, call).Get()
		require.True(t, ready, "pollIO returned Pending after EINTR. The socket is as ready as it was, so no new edge is coming.")
		require.NoError(t, result.Err, "pollIO gave EINTR as a result. A signal says nothing about the socket, and a healthy connection would fail at random.")
	})
}
