//go:build unix || windows

// Package sockettest has what tests do to a bare socket, the same on every system.
// It is for tests only.
package sockettest

import (
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final/internal/sys"
)

// Option returns a socket option's value.
func Option(fd, level, name int) (int, error) { return syscall.GetsockoptInt(handle(fd), level, name) }

// SetOption sets an option at the level of the socket.
func SetOption(fd, name, value int) error {
	return syscall.SetsockoptInt(handle(fd), syscall.SOL_SOCKET, name, value)
}

// Linger turns SO_LINGER on. With no time, closing fd resets its connection.
func Linger(fd int, seconds int32) error {
	return syscall.SetsockoptLinger(handle(fd), syscall.SOL_SOCKET, syscall.SO_LINGER, &syscall.Linger{Onoff: 1, Linger: seconds})
}

// Shutdown ends both directions.
func Shutdown(fd int) error { return syscall.Shutdown(handle(fd), syscall.SHUT_RDWR) }

// Pair returns the two ends of a stream. They are non-blocking, and the caller's to close.
func Pair(t testing.TB) (near, far int) {
	near, far = pair(t)
	require.NoError(t, sys.SetNonblock(near))
	require.NoError(t, sys.SetNonblock(far))
	return near, far
}
