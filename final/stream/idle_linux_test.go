package stream_test

import (
	"io"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/edo/edo/final/futuretest"
	"github.com/edo/edo/final/stream"
)

// A queued connection has a kernel's queue behind it, which wakes nobody as it drains.
type queued struct {
	*stream.PipeConn
	fd int
}

func (q queued) Control(fn func(fd int) error) error { return fn(q.fd) }

// A wrapper is like a TLS connection.
type wrapper struct{ stream.AnyConn }

func (l wrapper) Transport() stream.AnyConn { return l.AnyConn }

func TestPeerThatDrainsTheKernelsQueueIsNotIdle(t *testing.T) {
	fds, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	require.NoError(t, err)
	defer unix.Close(fds[0])
	peer := os.NewFile(uintptr(fds[1]), "peer")
	defer peer.Close()
	for range 4 {
		_, err := unix.Write(fds[0], []byte("x"))
		require.NoError(t, err)
	}

	a, _ := stream.Pipe(1)
	b, _ := stream.Pipe(1)
	task := futuretest.New(stream.CopyBoth(a, wrapper{stream.ConnOf(queued{b, fds[0]})}, time.Second))
	wait := func(tenths int) {
		for range tenths {
			mustWait(t, task)
			task.Advance(100 * time.Millisecond)
		}
	}
	for range 3 {
		wait(9)
		_, err := io.ReadFull(peer, make([]byte, 1))
		require.NoError(t, err)
	}
	wait(10)
	task.Advance(300 * time.Millisecond)
	assert.ErrorIs(t, mustFinish(t, task).Err, os.ErrDeadlineExceeded)
}
