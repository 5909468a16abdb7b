package socket_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/socket"
	"github.com/edo/edo/final/timer"
)

// path is relative to a temporary directory, whose own name may be too long to bind.
const path = "a socket"

func unixPair(t *testing.T, co *future.Co) (client, server *socket.Conn) {
	l, err := socket.Listen(co, "unix", path)
	require.NoError(t, err)
	conns, err := future.Try(co, future.TryJoin(socket.Dial("unix", path), l.Accept()))
	require.NoError(t, err)
	return conns[0], conns[1]
}

func TestClosingTheRuntimeRemovesAUnixListenersFile(t *testing.T) {
	t.Chdir(t.TempDir())
	runtimetest.Each(t, func(t *testing.T, rt *final.Runtime) {
		_, err := socket.Listen(rt, "unix", path)
		require.NoError(t, err)
		require.FileExists(t, path)
		require.NoError(t, rt.Close())
		assert.NoFileExists(t, path)
	})
}

// In each case a read stops short with more bytes waiting, and no event to come.
func TestBytesBehindAShortReadAreNotStranded(t *testing.T) {
	t.Chdir(t.TempDir())
	check := func(t *testing.T, co *future.Co, client, server *socket.Conn, sendFirst func(fd int) error) {
		require.NoError(t, client.Control(sendFirst))
		future.Await(co, client.Write([]byte("b")))
		future.Await(co, timer.Sleep(2*time.Millisecond))
		got, buf := "", make([]byte, 8)
		for len(got) < 2 {
			n, err := future.Try(co, server.Read(buf))
			require.NoError(t, err)
			got += string(buf[:n])
		}
		assert.Equal(t, "ab", got)
	}
	inTask(t, func(t *testing.T, co *future.Co) {
		client, server := tcpPair(t, co)
		check(t, co, client, server, func(urgent int) error { return unix.Send(urgent, []byte("a!"), unix.MSG_OOB) })
		client, server = unixPair(t, co)
		check(t, co, client, server, func(fd int) error { return unix.Sendmsg(fd, []byte("a"), unix.UnixRights(fd), nil, 0) })
	})
}
