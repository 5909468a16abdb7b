package main

import (
	"bufio"
	"io"
	"net"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/examples/internal/exampletest"
	"github.com/edo/edo/internal/kit/wine"
)

func TestMain(m *testing.M) { exampletest.Main(m, main) }

// exchange sends request, and expects exactly reply.
func exchange(t *testing.T, conn net.Conn, request, reply string) {
	t.Helper()
	_, err := io.WriteString(conn, request)
	require.NoError(t, err)
	got := make([]byte, len(reply))
	_, err = io.ReadFull(conn, got)
	require.NoError(t, err)
	require.True(t, reply == string(got), "%.80q\n got %.200q\nwant %.200q", request, got, reply)
}

// rest returns all that the server sends before it ends the stream.
func rest(t *testing.T, conn net.Conn) string {
	t.Helper()
	got, err := io.ReadAll(conn)
	require.NoError(t, err)
	return string(got)
}

func ask(t *testing.T, conn net.Conn, request string) string {
	_, _ = io.WriteString(conn, request) // the reply, or its absence, says how that went
	reply, _ := bufio.NewReader(conn).ReadString('\n')
	assert.NotEmpty(t, reply)
	return reply
}

func TestCommands(t *testing.T) {
	conn := exampletest.Start(t).Dial()
	for _, step := range [][2]string{
		{"PING", "+PONG"},
		{"\r\npInG 'a b'", "$3\r\na b"},
		{`echo "\x00\r\n"`, "$3\r\n\x00\r\n"},
		{"get k", "$-1"},
		{"set k 9223372036854775806 Ex 100", "+OK"},
		{"incr k", ":9223372036854775807"},
		{"incr k", "-ERR increment or decrement would overflow"},
		{"get K", "$-1"},
		{"set k 01", "+OK"},
		{"incr k", "-ERR value is not an integer or out of range"},
		{"incr new", ":1"},
		{"set k v ex 0", "-ERR invalid expire time in 'set' command"},
		{"set k v ex 9223372036854775807", "-ERR invalid expire time in 'set' command"},
		{"set k v px soon", "-ERR value is not an integer or out of range"},
		{"set k v px", "-ERR syntax error"},
		{"set k v ex 1 px 1", "-ERR syntax error"},
		{"set k v ex 1 ex", "-ERR syntax error"},
		{"set k v ex 1 ex 0", "-ERR invalid expire time in 'set' command"},
		{"set k v px 9223372036854775807", "-ERR invalid expire time in 'set' command"},
		{"*-1\r\n*0\r\nget k", "$2\r\n01"},
		{"set long v ex soon EX 99999999999", "+OK"},
		{"set k v px 1 px 100000", "+OK"},
		{"ſet k v", "-ERR unknown command 'ſet', with args beginning with: 'k' 'v' "},
		{"İncr k", "-ERR unknown command 'İncr', with args beginning with: 'k' "},
		{"set gone v\ndel gone new gone absent", "+OK\r\n:2"},
		{"get", "-ERR wrong number of arguments for 'get' command"},
		{`"x\r\n+OK"`, "-ERR unknown command 'x  +OK', with args beginning with: "},
		{"set brief v px 1", "+OK"},
	} {
		exchange(t, conn, step[0]+"\r\n", step[1]+"\r\n")
	}
	time.Sleep(2 * time.Millisecond)
	exchange(t, conn, "get brief\ndel k long\nquit now\nping\n", "$-1\r\n:2\r\n+OK\r\n")
	assert.Empty(t, rest(t, conn))
}

func TestRepliesDoNotWaitForTheRestOfAPipeline(t *testing.T) {
	conn := exampletest.Start(t).Dial()
	exchange(t, conn, "ping\r\n*2\r\n$4\r\nECHO\r\n$2\r\nh", "+PONG\r\n")
	exchange(t, conn, "i\r\nping\r\n", "$2\r\nhi\r\n")
	require.NoError(t, conn.CloseWrite())
	assert.Equal(t, "+PONG\r\n", rest(t, conn))
}

func TestConcurrentPipelinesLoseNoIncrement(t *testing.T) {
	server := exampletest.Start(t)
	var clients sync.WaitGroup
	for range 8 {
		conn := server.Dial()
		clients.Go(func() {
			_, _ = io.WriteString(conn, strings.Repeat("incr n\n", 1000)+"quit\n")
			got, _ := io.ReadAll(conn)
			assert.Equal(t, 1000, strings.Count(string(got), ":"))
		})
	}
	clients.Wait()
	exchange(t, server.Dial(), "get n\n", "$4\r\n8000\r\n")
}

func confirmation(kind, topic, count string) string {
	return "*3" + encode(kind, topic)[2:] + ":" + count + "\r\n"
}

func TestPublishAndSubscribe(t *testing.T) {
	server := exampletest.Start(t)
	publisher, a, b := server.Dial(), server.Dial(), server.Dial()
	exchange(t, a, "subscribe x y x\n", confirmation("subscribe", "x", "1")+confirmation("subscribe", "y", "2")+confirmation("subscribe", "x", "2"))
	exchange(t, b, "subscribe x\n*1\r\n$4\r\nPI", confirmation("subscribe", "x", "1"))
	exchange(t, publisher, "publish x 1\npublish y 2\npublish z 3\n", ":2\r\n:1\r\n:0\r\n")
	exchange(t, b, "", encode("message", "x", "1"))
	exchange(t, b, "NG\r\nget k\n", encode("pong", "")+"-ERR Can't execute 'get'")
	exchange(t, a, "unsubscribe\nping\n", encode("message", "x", "1")+encode("message", "y", "2")+
		confirmation("unsubscribe", "x", "1")+confirmation("unsubscribe", "y", "0")+"+PONG\r\n")
	exchange(t, a, "unsubscribe\n", "*3\r\n$11\r\nunsubscribe\r\n$-1\r\n:0\r\n")

	require.NoError(t, b.CloseWrite())
	rest(t, b)
	exchange(t, publisher, "publish x 4\n", ":0\r\n")
}

func TestSubscriberThatNeverReadsIsDisconnected(t *testing.T) {
	server := exampletest.Start(t)
	exchange(t, server.Dial(), "subscribe x\n", confirmation("subscribe", "x", "1"))
	publisher, message := server.Dial(), encode("publish", "x", strings.Repeat("m", 1<<20))
	for sent := 0; ask(t, publisher, message) == ":1\r\n"; sent++ {
		require.Less(t, sent, 128, "megabytes")
	}
}

func TestClientThatNeverReadsIsNotObeyedWithoutEnd(t *testing.T) {
	server := exampletest.Start(t)
	hog, other := server.Dial(), server.Dial()
	exchange(t, hog, encode("set", "big", strings.Repeat("v", 1<<20)), "+OK\r\n")
	exchange(t, hog, strings.Repeat("get big\n", 200)+"incr reached\n", "$1048576")
	exchange(t, other, "get reached\n", "$-1\r\n")
}

func TestLargestRequestIsServedAndALargerOneIsToldWhyNot(t *testing.T) {
	server := exampletest.Start(t)
	largest := strings.Repeat("v", maxRequest-len("setk"))
	exchange(t, server.Dial(), encode("set", "k", largest), "+OK\r\n")
	for request, want := range map[string]string{
		"*2\r\n$4\r\necho\r\n$16777216\r\n" + largest[:100_000]: "Protocol error: a request may have at most 65536 arguments and 16777216 bytes",
		largest[:2*maxLine]:                "Protocol error: a line is longer than 65536 bytes",
		"POST / HTTP/1.1\r\n\r\ndel k\r\n": "this is not an HTTP server",
	} {
		conn := server.Dial()
		exchange(t, conn, request, "-ERR "+want+"\r\n")
		assert.Empty(t, rest(t, conn))
	}
	exchange(t, server.Dial(), "del k\n", ":1\r\n")
}

func TestClientOverTheLimitIsTurnedAwayUntilOneLeaves(t *testing.T) {
	server := exampletest.Start(t, "-max-clients", "1")
	first := server.Dial()
	exchange(t, first, "ping\n", "+PONG\r\n")
	assert.Equal(t, "-ERR max number of clients reached\r\n", rest(t, server.Dial()))
	first.Close()
	require.Eventually(t, func() bool { return ask(t, server.Dial(), "ping\n") == "+PONG\r\n" }, time.Minute, time.Millisecond)

	out, err := exampletest.Command(t, "-max-clients", "0").CombinedOutput()
	assert.Error(t, err)
	assert.Equal(t, "kv: -max-clients is 0, but must be at least 1\n", string(out))
}

func TestInterruptLetsRepliesFinishAndASecondDoesNot(t *testing.T) {
	const size, gets = 1 << 20, 16 // more than the kernel will hold for a client
	server := exampletest.Start(t)
	server.MayLog = "still busy"
	idle, slow, stuck := server.Dial(), server.Dial(), server.Dial()
	exchange(t, idle, encode("set", "k", strings.Repeat("v", size)), "+OK\r\n")
	exchange(t, slow, strings.Repeat("get k\n", gets), "$")
	exchange(t, stuck, strings.Repeat("get k\n", 10*gets), "$")

	server.Signal()
	assert.Empty(t, rest(t, idle))
	assert.Equal(t, gets*size, strings.Count(rest(t, slow), "v"))
	server.Interrupt()
	assert.Contains(t, server.Log(), "still busy")
}

func TestInterruptWritesTheTraceAndClosesTheConsole(t *testing.T) {
	t.Chdir(t.TempDir())
	exampletest.CheckTrace(t, func(args ...string) {
		if wine.Running() { // it has no Unix sockets
			exampletest.Start(t, args...).Interrupt()
			return
		}
		server := exampletest.Start(t, append(args, "-console", "kv.sock")...)
		assert.FileExists(t, "kv.sock")
		server.Interrupt()
		assert.NoFileExists(t, "kv.sock")
	})
}
