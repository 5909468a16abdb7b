//go:build unix

package socktest

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

// The errors of a connection that was refused, of one that was reset, and of an
// accept on a socket that is not listening.
const (
	ECONNREFUSED = unix.ECONNREFUSED
	ECONNRESET   = unix.ECONNRESET
	EINVAL       = unix.EINVAL
)

// IfEAGAIN is advice for code that does not recognise a call that would have had to wait.
const IfEAGAIN = ""

// Lag is how long bytes may take to cross a Pair. They have arrived when the write returns.
const Lag = 0 * time.Second

const (
	smallBuffer = 16 << 10
	soType      = unix.SO_TYPE
)

// Settings reports whether a call on fd can put a thread to sleep, and whether a
// program that this one starts would inherit it.
func Settings(fd int) (blocking, inherited bool, err error) {
	status, err := unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0)
	flags, _ := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0)
	return status&unix.O_NONBLOCK == 0, flags&unix.FD_CLOEXEC == 0, err
}

// Open lists the process's descriptors, so that a test can see one that has leaked.
func Open() (open []int) {
	for fd := range 256 {
		if _, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0); err == nil {
			open = append(open, fd)
		}
	}
	return open
}

// RingOften calls ring more often than a pipe has room for.
func RingOften(_ *testing.T, ring func(), _ []int) {
	for range 70_000 {
		ring()
	}
}

// limit lowers one of the process's limits, until restore is called.
func limit(t *testing.T, resource int, lower func(*unix.Rlimit)) (restore func()) {
	var usual unix.Rlimit
	require.NoError(t, unix.Getrlimit(resource, &usual))
	lowered := usual
	lower(&lowered)
	require.NoError(t, unix.Setrlimit(resource, &lowered))
	return func() { require.NoError(t, unix.Setrlimit(resource, &usual)) }
}

// WhileRefused runs f while the process can open no descriptor.
func WhileRefused(t *testing.T, f func()) {
	defer limit(t, unix.RLIMIT_NOFILE, func(l *unix.Rlimit) { l.Cur = 0 })()
	f()
}

// FailAfter makes the socket fd take the given number of bytes more, and then
// fail. The function returned says how many it took.
//
// No socket can be told to do that, so fd is pointed at a file that is about to
// reach the process's size limit. On FreeBSD, such a file may take none of a write
// that would pass the limit.
func FailAfter(t *testing.T, fd, bytes int) (taken func() int) {
	const size = 16 << 20
	file, err := os.Create(filepath.Join(t.TempDir(), "wire"))
	require.NoError(t, err)
	t.Cleanup(func() { file.Close() })
	start, err := file.Seek(int64(size-bytes), io.SeekStart)
	require.NoError(t, err)
	t.Cleanup(limit(t, unix.RLIMIT_FSIZE, func(l *unix.Rlimit) { l.Cur = size }))
	require.NoError(t, unix.Dup2(int(file.Fd()), fd))
	return func() int {
		end, err := file.Seek(0, io.SeekCurrent)
		require.NoError(t, err)
		return int(end - start)
	}
}

// Clog makes the socket fd full for ever. A full socket may find room later, so fd
// is pointed at a full pipe, which nobody reads.
func Clog(t *testing.T, fd int) {
	pipe := make([]int, 2)
	require.NoError(t, errors.Join(unix.Pipe(pipe), unix.SetNonblock(pipe[1], true), unix.Dup2(pipe[1], fd)))
	for filling := make([]byte, 1<<20); ; {
		if _, err := unix.Write(fd, filling); errors.Is(err, unix.EAGAIN) {
			return
		}
	}
}
