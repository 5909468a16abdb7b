package stream_test

import (
	"bytes"
	"io"
	"net"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/file"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/futuretest"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/pipe"
	"github.com/edo/edo/final/socket"
	"github.com/edo/edo/final/stream"
)

// A proxy is CopyBoth between two pipes. The test holds their far ends.
type proxy struct {
	*futuretest.Task[future.Result[stream.Copied]]
	client, server *stream.PipeConn
}

func newProxy(t *testing.T, capacity int, idle time.Duration) proxy {
	client, a := stream.Pipe(capacity)
	b, server := stream.Pipe(capacity)
	p := proxy{futuretest.New(stream.CopyBoth(a, b, idle)), client, server}
	t.Cleanup(p.Drop)
	return p
}

func mustWait[T any](t *testing.T, task *futuretest.Task[T]) {
	t.Helper()
	v, ready := task.Poll()
	require.False(t, ready, "ready with %v", v)
}

func mustFinish[T any](t *testing.T, task *futuretest.Task[T]) T {
	t.Helper()
	require.True(t, task.Woken())
	v, ready := task.Poll()
	require.True(t, ready)
	return v
}

func put(t *testing.T, w stream.AnyWriter, s string) {
	t.Helper()
	n, err := now(t, w.Write([]byte(s)))
	require.NoError(t, err)
	require.Equal(t, len(s), n)
}

// get reads once, and wants s. An empty s stands for the end of the stream.
func get(t *testing.T, r stream.AnyReader, s string) {
	t.Helper()
	buf := make([]byte, max(len(s), 1))
	n, err := now(t, r.Read(buf))
	require.Equal(t, s, string(buf[:n]))
	if s == "" {
		require.Equal(t, io.EOF, err)
	}
}

func TestCopyBothPassesOnAHalfCloseAndGoesOn(t *testing.T) {
	p := newProxy(t, 9, 0)
	put(t, p.client, "ask")
	require.NoError(t, p.client.CloseWrite())
	mustWait(t, p.Task)
	get(t, p.server, "ask")
	get(t, p.server, "")

	p.Advance(1000 * time.Hour)
	assert.False(t, p.Woken(), "0 is no limit")
	put(t, p.server, "answer")
	require.NoError(t, p.server.Close())
	assert.Equal(t, future.Result[stream.Copied]{Value: stream.Copied{AToB: 3, BToA: 6}}, mustFinish(t, p.Task))
	get(t, p.client, "answer")
	get(t, p.client, "")
}

func TestCopyBothEndsAtAnErrorAndCountsAnUnfinishedWrite(t *testing.T) {
	p := newProxy(t, 4, 0)
	for _, s := range []string{"abc", "def"} { // the server has room for four of them
		put(t, p.client, s)
		mustWait(t, p.Task)
	}
	require.NoError(t, p.client.Close())
	put(t, p.server, "late")
	got := mustFinish(t, p.Task)
	assert.Equal(t, future.Result[stream.Copied]{Value: stream.Copied{AToB: 4}, Err: io.ErrClosedPipe}, got)
}

func TestCopyBothIsIdleOnlyWhenNoByteMoves(t *testing.T) {
	p := newProxy(t, 4, time.Second)
	mustWait(t, p.Task)
	for _, move := range []func(){
		func() { put(t, p.server, "x") },
		func() { put(t, p.client, "abcd") },
		func() { put(t, p.client, "efgh") }, // read, and not yet written
		func() { get(t, p.server, "a") },    // a slow peer: the write is still unfinished
		func() { get(t, p.server, "b") },
	} {
		p.Advance(999 * time.Millisecond)
		mustWait(t, p.Task)
		move()
		mustWait(t, p.Task)
	}
	p.Advance(999 * time.Millisecond)
	mustWait(t, p.Task)
	p.Advance(time.Millisecond)
	got := mustFinish(t, p.Task)
	assert.ErrorIs(t, got.Err, os.ErrDeadlineExceeded)
	assert.Equal(t, stream.Copied{AToB: 6, BToA: 1}, got.Value)

	bad, _ := newProxy(t, 1, -time.Second).Poll()
	assert.ErrorContains(t, bad.Err, "idle limit is -1s")
}

// A flood always has bytes to read, and room for more.
type flood struct {
	*source
	*sink
	io.Closer
}

func (flood) CloseWrite() error { return nil }

func TestCopyBothSharesTheBudgetBetweenItsDirections(t *testing.T) {
	long := strings.Repeat("x", 1<<20)
	a, b := flood{source: text(long), sink: &sink{room: 1 << 20}}, flood{source: text(long), sink: &sink{room: 1 << 20}}
	task := futuretest.New(stream.CopyBoth(a, b, time.Second))
	defer task.Drop()
	for range 4 {
		_, ready := task.PollBudget(1)
		require.False(t, ready)
		require.True(t, task.Woken())
	}
	assert.Equal(t, []int{64 << 10, 64 << 10}, []int{len(a.got), len(b.got)})
}

func TestDroppedCopyBothLeavesNothingWaitingAndHeldNoCoroutine(t *testing.T) {
	before := runtime.NumGoroutine()
	var proxies []proxy
	for range 50 {
		p := newProxy(t, 1, time.Second)
		for range 2 { // one direction waits to write, and the other to read
			put(t, p.client, "x")
			mustWait(t, p.Task)
		}
		proxies = append(proxies, p)
	}
	assert.Less(t, runtime.NumGoroutine(), before+len(proxies))

	p := proxies[0]
	p.Drop()
	get(t, p.server, "x")
	put(t, p.server, "y")
	p.Advance(time.Hour)
	assert.False(t, p.Woken())
}

// tcpPair returns the two ends of a connection: ours, and package net's.
func tcpPair(t *testing.T, rt *final.Runtime) (*socket.Conn, *net.TCPConn) {
	t.Helper()
	l, err := socket.Listen(rt, "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer l.Close()
	theirs, err := net.Dial("tcp", l.Addr().String())
	require.NoError(t, err)
	t.Cleanup(func() { theirs.Close() })
	ours, err := final.BlockOn(rt, l.Accept())
	require.NoError(t, err)
	require.NoError(t, ours.Err)
	return ours.Value, theirs.(*net.TCPConn)
}

func TestCopyBothBetweenSockets(t *testing.T) {
	runtimetest.Each(t, func(t *testing.T, rt *final.Runtime) {
		a, client := tcpPair(t, rt)
		b, server := tcpPair(t, rt)
		request := bytes.Repeat([]byte("0123456"), 300_000)
		go func() {
			_, _ = client.Write(request)
			_ = client.CloseWrite()
		}()
		go func() {
			_, _ = io.Copy(server, server)
			_, _ = server.Write([]byte("bye"))
			server.Close()
		}()
		replies := make(chan []byte)
		go func() {
			reply, _ := io.ReadAll(client)
			replies <- reply
		}()
		runtimetest.Run(t, rt, func(co *future.Co) {
			copied, err := future.Try(co, stream.CopyBoth(a, b, time.Hour))
			assert.NoError(t, err)
			assert.Equal(t, stream.Copied{AToB: 2_100_000, BToA: 2_100_003}, copied)
		})
		assert.True(t, string(request)+"bye" == string(<-replies))
	})
}

func TestOneTypeHoldsAFileASocketAndAPipe(t *testing.T) {
	runtimetest.Each(t, func(t *testing.T, rt *final.Runtime) {
		poem, err := os.Open("testdata/poem.txt")
		require.NoError(t, err)
		defer poem.Close()
		conn, peer := tcpPair(t, rt)
		readEnd, writeEnd, err := os.Pipe()
		require.NoError(t, err)
		r, err := pipe.NewReader(rt, readEnd)
		require.NoError(t, err)
		w, err := pipe.NewWriter(rt, writeEnd)
		require.NoError(t, err)
		go func() { _, _ = io.Copy(peer, peer) }()

		runtimetest.Run(t, rt, func(co *future.Co) {
			for _, dst := range []stream.AnyWriter{stream.WriterOf(conn), stream.WriterOf(w)} {
				require.NoError(t, future.Await(co, dst.Write([]byte("A quiet socket\n"))).Err)
			}
			for _, src := range []stream.AnyReader{stream.ReaderOf(file.New(poem)), stream.ReaderOf(conn), stream.ReaderOf(r)} {
				line, err := future.Try(co, stream.NewBufferedReader(src).ReadLine(99))
				assert.NoError(t, err)
				assert.Equal(t, "A quiet socket", string(line))
			}
		})
	})
}
