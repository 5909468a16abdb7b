package socket_test

import (
	"io"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/internal/runtimetest/sockettest"
	"github.com/edo/edo/final/socket"
	"github.com/edo/edo/final/timer"
	"github.com/edo/edo/final/trace"
)

type transfer = future.Future[future.Result[int]]

// Each case leaves a socket in error or hang-up for good, and returns a call that waits
// on it all the same. A poller that reports levels would report that state without end.
var stuck = map[string]func(t *testing.T, co *future.Co) transfer{
	"a write to a peer that will send no more": func(t *testing.T, co *future.Co) transfer {
		client, server := tcpPair(t, co)
		require.NoError(t, server.CloseWrite())
		require.Equal(t, io.EOF, future.Await(co, client.Read([]byte{0})).Err)
		return future.TryAsync(func(co *future.Co) (n int, err error) {
			for buf := make([]byte, 1<<20); err == nil; {
				n, err = future.Try(co, client.Write(buf))
			}
			return n, err
		})
	},
	"a read beside a connection that was reset": func(t *testing.T, co *future.Co) transfer {
		client, server := tcpPair(t, co)
		require.Error(t, future.Await(co, timer.TryTimeout(time.Millisecond, client.Read([]byte{0}))).Err)
		require.NoError(t, server.Control(func(fd int) error { return sockettest.Linger(fd, 0) }))
		require.NoError(t, server.Close())
		quiet, _ := tcpPair(t, co)
		return quiet.Read([]byte{0})
	},
	"a read after a refusal": func(t *testing.T, co *future.Co) transfer {
		c, err := future.Try(co, socket.Dial("udp", refuser(t, co).String()))
		require.NoError(t, err)
		require.NoError(t, future.Await(co, c.Write([]byte{0})).Err)
		require.Error(t, future.Await(co, timer.TryTimeout(10*time.Millisecond, c.Read([]byte{0}))).Err) // Unix reports it once
		return c.Read([]byte{0})
	},
	"a read of a UDP socket that was shut down": func(t *testing.T, co *future.Co) transfer {
		_, peer := listenUDP(t, co, "127.0.0.1:0")
		c, err := future.Try(co, socket.Dial("udp", peer.String()))
		require.NoError(t, err)
		require.NoError(t, c.Control(sockettest.Shutdown))
		return c.Read([]byte{0})
	},
}

// The call may fail, or go on waiting: systems differ. But the runtime must sleep.
func TestASocketThatStaysInErrorSpinsNoTaskAndNoWorker(t *testing.T) {
	for name, begin := range stuck {
		t.Run(name, func(t *testing.T) {
			recorder := trace.NewRecorder(0)
			activity := func() int {
				worker := recorder.Metrics()[0].Workers[0]
				return int(worker.Polls + worker.Parks)
			}
			rt := runtimetest.New(t, final.Config{Workers: 1, Trace: recorder})
			runtimetest.Run(t, rt, func(co *future.Co) {
				call := final.Spawn(co, begin(t, co))
				defer call.Abort()
				future.Await(co, timer.Sleep(20*time.Millisecond))
				before, began := activity(), time.Now()
				future.Await(co, timer.Sleep(100*time.Millisecond))
				assert.Less(t, activity()-before, int(time.Since(began)/(2*time.Millisecond)), "polls and parks: poll(2) needs 3 in 10 ms")
			})
		})
	}
}
