//go:build unix

package socket_test

import (
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/socket"
	"github.com/edo/edo/final/timer"
)

// denyDescriptors lets this process open nothing more, until restore is called.
func denyDescriptors(t *testing.T) (restore func()) {
	var usual syscall.Rlimit
	require.NoError(t, syscall.Getrlimit(syscall.RLIMIT_NOFILE, &usual))
	low := usual
	low.Cur = 3 // the standard three; poll(2) needs this to cover what it watches
	require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &low))
	return func() { require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &usual)) }
}

func TestOutOfDescriptorsAcceptNeitherSpinsNorLosesTheQueue(t *testing.T) {
	const failures = 2
	inTask(t, func(t *testing.T, co *future.Co) {
		l := listenTCP(t, co)
		var clients []*socket.Conn
		for range failures + 1 {
			client, err := future.Try(co, socket.Dial("tcp", l.Addr().String()))
			require.NoError(t, err)
			clients = append(clients, client)
		}

		restore := denyDescriptors(t)
		defer restore()
		assert.ErrorIs(t, future.Await(co, socket.Dial("tcp", l.Addr().String())).Err, syscall.EMFILE)
		began := time.Now()
		for range failures {
			assert.ErrorIs(t, future.Await(co, l.Accept()).Err, syscall.EMFILE)
		}
		assert.GreaterOrEqual(t, time.Since(began), 100*time.Millisecond, "the rest between two failures")

		restore()
		var server *socket.Conn
		for server == nil { // giving up early does not restart the pause
			server = future.Await(co, timer.TryTimeout(10*time.Millisecond, l.Accept())).Value
		}
		if runtime.GOOS == "darwin" { // each failure cost a client
			clients = clients[failures:]
		}
		assert.Equal(t, clients[0].LocalAddr(), server.RemoteAddr())
	})
}
