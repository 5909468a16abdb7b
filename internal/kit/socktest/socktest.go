//go:build unix || windows

// Package socktest lets the tests of the socket steps be written once, for Unix
// and for Windows.
package socktest

import (
	"errors"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/kit/rawsock"
)

// Pair returns two non-blocking sockets joined to each other.
func Pair(t *testing.T) (ours, peer int) {
	ours, peer, err := rawsock.Pair()
	require.NoError(t, err)
	require.NoError(t, errors.Join(rawsock.SetNonblock(ours, true), rawsock.SetNonblock(peer, true)))
	return ours, peer
}

// Send writes text to one socket of a Pair, and returns when the other can read it.
func Send(t *testing.T, from, to int, text string) {
	_, err := rawsock.Write(from, []byte(text))
	require.NoError(t, err)
	require.True(t, BecomesReadable(to), "What this test sent did not arrive.")
}

// CloseWrite tells fd's peer that nothing more will be sent.
func CloseWrite(t *testing.T, fd int) {
	require.NoError(t, syscall.Shutdown(rawsock.Handle(fd), syscall.SHUT_WR))
}

// Narrow gives a Pair small buffers in one direction, so that a megabyte is many
// times what they hold.
func Narrow(t *testing.T, from, to int) {
	require.NoError(t, syscall.SetsockoptInt(rawsock.Handle(from), syscall.SOL_SOCKET, syscall.SO_SNDBUF, smallBuffer))
	require.NoError(t, syscall.SetsockoptInt(rawsock.Handle(to), syscall.SOL_SOCKET, syscall.SO_RCVBUF, smallBuffer))
}

// IsOpen reports whether fd is a socket.
func IsOpen(fd int) bool {
	_, err := syscall.GetsockoptInt(rawsock.Handle(fd), syscall.SOL_SOCKET, soType)
	return err == nil
}

// Readable asks the kernel whether a read of fd would return at once.
func Readable(fd int) bool { return readableWithin(fd, 0) }

// BecomesReadable is Readable for bytes that may still be on their way.
func BecomesReadable(fd int) bool { return readableWithin(fd, int(Lag.Milliseconds())) }

func readableWithin(fd, milliseconds int) bool {
	for {
		entry := []rawsock.PollFd{rawsock.Entry(fd, rawsock.POLLIN)}
		if _, err := rawsock.Poll(entry, milliseconds); !errors.Is(err, rawsock.EINTR) {
			return entry[0].Revents&(rawsock.POLLIN|rawsock.POLLHUP|rawsock.POLLERR) != 0
		}
	}
}

// Local returns a message that was written for Unix, with this system's names in it.
func Local(message string) string {
	if runtime.GOOS == "windows" {
		return ForWindows(message)
	}
	return message
}

// ForWindows is what Local does on Windows.
var ForWindows = strings.NewReplacer(
	"unix.Accept", "winsock.Accept",
	"unix.Poll", "WSAPoll",
	"unix.Read", "winsock.Recv",
	"unix.Write", "winsock.Send",
	"poll(2)", "WSAPoll",
	"EAGAIN and EINTR need", "WSAEWOULDBLOCK needs",
	" for EINTR too,", "",
	"EAGAIN", "WSAEWOULDBLOCK",
).Replace
