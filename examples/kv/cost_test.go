package main

import (
	"net"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/futuretest"
	"github.com/edo/edo/final/socket"
	"github.com/edo/edo/final/stream"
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

func TestIdleClientHoldsNothingOfALargeRequest(t *testing.T) {
	const size = 10 << 20
	conn, before := inProcess(t)(), liveBytes()
	exchange(t, conn, encode("del", strings.Repeat("a", size/2), strings.Repeat("b", size/2)), ":0\r\n")
	require.Eventually(t, func() bool { return liveBytes()-before < size/4 }, time.Minute, time.Millisecond)
}

func TestWholeRequestIsParsedInPlace(t *testing.T) {
	var p parser
	request := []byte(encode("set", "greeting", "hello", "ex", "60"))
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		if args, _, err := p.next(request); len(args) != 5 {
			t.Fatal(args, err)
		}
	}))
}

func TestSlowRequestIsCopiedOnce(t *testing.T) {
	want := slices.Repeat([]string{"key"}, 1000)
	request := []byte(encode(want...))
	var args [][]byte
	allocations := testing.AllocsPerRun(1, func() {
		var p parser
		rest := request[:0]
		for range request {
			args, rest, _ = p.next(rest[:len(rest)+1])
		}
	})
	assert.Equal(t, want, toStrings(args))
	assert.Less(t, int(allocations), 2*len(want))
}

func TestLongPipelineLetsOtherTasksRun(t *testing.T) {
	for _, request := range []string{"ping\n", "\n", "*0\r\n"} {
		conn, _ := stream.Pipe(1)
		c := &client{replies: stream.NewBufferedWriter(conn), subscriber: newSubscriber(nil)}
		task := futuretest.New(future.Do(func(co *future.Co) { c.answer(co, []byte(strings.Repeat(request, 100))) }))
		_, done := task.PollBudget(60)
		require.False(t, done, "%q", request)
		assert.True(t, task.Woken())
		_, done = task.PollBudget(60)
		assert.True(t, done)
	}
}
