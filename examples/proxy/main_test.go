package main

import (
	"bytes"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/examples/internal/exampletest"
)

func TestMain(m *testing.M) { exampletest.Main(m, main) }

// A rig is the proxy, with the test as the server behind it.
type rig struct {
	*exampletest.Server
	t      *testing.T
	behind *net.TCPListener
}

func start(t *testing.T, args ...string) rig {
	behind, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	t.Cleanup(func() { behind.Close() })
	return rig{exampletest.Start(t, append(args, "-to", behind.Addr().String())...), t, behind}
}

func (r rig) accept() *net.TCPConn {
	require.NoError(r.t, r.behind.SetDeadline(time.Now().Add(time.Minute)))
	conn, err := r.behind.AcceptTCP()
	require.NoError(r.t, err)
	r.t.Cleanup(func() { conn.Close() })
	require.NoError(r.t, conn.SetDeadline(time.Now().Add(time.Minute)))
	return conn
}

// finish sends data and ends that direction. The other end must get all of it, and then the end.
func finish(t *testing.T, from, to *net.TCPConn, data []byte) {
	go func() {
		_, err := from.Write(data)
		assert.NoError(t, err)
		assert.NoError(t, from.CloseWrite())
	}()
	got, err := io.ReadAll(to)
	require.NoError(t, err)
	require.True(t, bytes.Equal(data, got), "sent %d bytes and got %d", len(data), len(got))
}

func requireClosed(t *testing.T, conn net.Conn) {
	_, err := conn.Read([]byte{0})
	require.ErrorIs(t, err, io.EOF)
}

func TestReplyComesAfterTheClientHasEndedItsDirection(t *testing.T) {
	r := start(t)
	client, server := r.Dial(), r.accept()
	data := make([]byte, 8<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	finish(t, client, server, data)
	finish(t, server, client, data[1:])
}

func TestClientPastTheLimitWaitsItsTurn(t *testing.T) {
	r := start(t, "-max-conns", "1")
	first, firstServer := r.Dial(), r.accept()
	second := r.Dial()
	require.NoError(t, r.behind.SetDeadline(time.Now().Add(200*time.Millisecond)))
	_, err := r.behind.Accept()
	require.ErrorIs(t, err, os.ErrDeadlineExceeded)

	finish(t, first, firstServer, nil)
	finish(t, firstServer, first, nil)
	secondServer := r.accept()
	finish(t, second, secondServer, []byte("hello"))
	finish(t, secondServer, second, nil)
}

func TestIdleConnectionIsClosed(t *testing.T) {
	r := start(t, "-idle", "500ms")
	r.MayLog = "no byte moved for 500ms"
	client, server := r.Dial(), r.accept()
	requireClosed(t, client)
	requireClosed(t, server)
	r.Interrupt()
	assert.Contains(t, r.Log(), r.MayLog)
}

func TestClientIsClosedIfTheServerIsDown(t *testing.T) {
	r := start(t)
	r.MayLog = "refused"
	r.behind.Close()
	requireClosed(t, r.Dial())
	r.Interrupt()
	assert.Contains(t, r.Log(), r.MayLog)
}

func TestInterruptRefusesNewClientsAndLetsTheOthersFinish(t *testing.T) {
	r := start(t, "-grace", "1h")
	client, server := r.Dial(), r.accept()
	r.Signal()
	require.Eventually(t, func() bool { // it can bind the port once the proxy has let it go
		l, err := net.Listen("tcp", r.Addr)
		return err == nil && l.Close() == nil
	}, time.Minute, time.Millisecond)
	finish(t, client, server, []byte("last request"))
	finish(t, server, client, []byte("last reply"))
	r.Wait()
}

func TestConnectionIsCutWhenTheGraceEnds(t *testing.T) {
	r := start(t, "-grace", "10ms")
	r.MayLog = "aborted"
	client, server := r.Dial(), r.accept()
	r.Interrupt()
	requireClosed(t, client)
	requireClosed(t, server)
	assert.Contains(t, r.Log(), r.MayLog)
}

func TestBadFlagsAreNamed(t *testing.T) {
	for want, args := range map[string][]string{
		"-to HOST:PORT": {"-to", "localhost"},
		"-max-conns":    {"-to", "127.0.0.1:1", "-max-conns", "0"},
		"-idle":         {"-to", "127.0.0.1:1", "-idle", "0"},
	} {
		out, err := exampletest.Command(t, args...).CombinedOutput()
		assert.Error(t, err)
		assert.Contains(t, string(out), want)
	}
}

func TestTrace(t *testing.T) {
	exampletest.CheckTrace(t, func(args ...string) { start(t, args...).Interrupt() }, "-to", "127.0.0.1:1")
}

func TestRedisBenchmarkReachesKV(t *testing.T) {
	exampletest.NeedRedisTools(t)
	proxy := exampletest.Start(t, "-to", exampletest.StartOther(t, "../kv").Addr)
	proxy.MayLog = "connection reset" // redis-benchmark may hang up with replies unread
	proxy.RedisBenchmark()
}
