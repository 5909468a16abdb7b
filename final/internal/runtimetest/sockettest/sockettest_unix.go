//go:build unix

package sockettest

import (
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

func handle(fd int) int { return fd }

// What the systems spell differently.
const (
	EADDRINUSE   = unix.EADDRINUSE
	EBADF        = unix.EBADF
	EMSGSIZE     = unix.EMSGSIZE
	TypeOption   = unix.SO_TYPE
	TruncatedBit = unix.MSG_TRUNC
)

// Resets are the errors of a write to a connection that was reset.
var Resets = []error{unix.ECONNRESET, unix.EPIPE}

func pair(t testing.TB) (near, far int) {
	fds, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	require.NoError(t, err)
	return fds[0], fds[1]
}

// Private reports whether child processes are kept from fd.
func Private(fd int) (bool, error) {
	flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0)
	return flags&unix.FD_CLOEXEC != 0, err
}

// SetBlocking undoes sys.SetNonblock.
func SetBlocking(fd int) error { return unix.SetNonblock(fd, false) }

// SendUrgent sends text, whose last byte is TCP's urgent data.
func SendUrgent(fd int, text string) error { return unix.Send(fd, []byte(text), unix.MSG_OOB) }
