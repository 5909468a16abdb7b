package main

import (
	"net"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/socket"
)

// inProcess starts a server whose memory is the test's own, and returns its Dial.
func inProcess(t *testing.T) func() net.Conn {
	rt, err := final.New(final.Config{Workers: 1})
	require.NoError(t, err)
	t.Cleanup(func() { rt.Close() })
	listener, err := socket.Listen(rt, "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	s := newServer(100)
	return func() net.Conn {
		conn, err := net.Dial("tcp", listener.Addr().String())
		require.NoError(t, err)
		t.Cleanup(func() { conn.Close() })
		accepted, err := final.BlockOn(rt, listener.Accept())
		require.NoError(t, err)
		require.NoError(t, accepted.Err)
		final.Spawn(rt, s.attend(accepted.Value)).Drop()
		return conn
	}
}

func liveBytes() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestStalledClientsShareOneCopyOfALargeReply(t *testing.T) {
	const size, clients = 10 << 20, 40
	large := strings.Repeat("v", size)
	for name, c := range map[string]struct{ before, confirmed, request, reply, after, begins string }{
		"message": {"subscribe k\n", confirmation("subscribe", "k", "1"), "publish", ":40\r\n", "", "*3"},
		"value":   {"", "", "set", "+OK\r\n", "get k\n", "$10485760"},
	} {
		t.Run(name, func(t *testing.T) {
			dial := inProcess(t)
			stalled := make([]net.Conn, clients)
			for i := range stalled {
				stalled[i] = dial()
				exchange(t, stalled[i], c.before, c.confirmed)
			}
			before := liveBytes()
			exchange(t, dial(), encode(c.request, "k", large), c.reply)
			for _, conn := range stalled {
				exchange(t, conn, c.after, c.begins)
			}
			assert.Less(t, (liveBytes()-before)/size, 4, "copies, with the buffers of the request")
			runtime.KeepAlive(large)
		})
	}
}
