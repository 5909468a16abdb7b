// Package tracetest records a real trace, for tests.
package tracetest

import (
	"bytes"
	"io"
	"log/slog"
	"net"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/lock"
	"github.com/edo/edo/final/socket"
	"github.com/edo/edo/final/trace"
)

const clients = 50

// Record traces a server whose tasks are named as those of examples/kv are. Its 50 clients
// each send some requests, over loopback. Record returns the file and their addresses.
func Record(t *testing.T, workers, requests int) (file []byte, addresses []string) {
	rec := trace.NewRecorder(100_000)
	rt, err := final.New(final.Config{Workers: workers, Trace: rec})
	require.NoError(t, err)
	defer rt.Close()
	listener, err := socket.Listen(rt, "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	final.Spawn(rt, trace.Span("server", serve(listener))).Drop()

	var conns []net.Conn
	for range clients {
		conn, err := net.Dial("tcp", listener.Addr().String())
		require.NoError(t, err)
		defer conn.Close()
		conns, addresses = append(conns, conn), append(addresses, conn.LocalAddr().String())
	}
	for range requests {
		for _, conn := range conns {
			_, err := conn.Write([]byte{0})
			require.NoError(t, err)
		}
		for _, conn := range conns {
			_, err := io.ReadFull(conn, []byte{0})
			require.NoError(t, err)
		}
	}
	require.NoError(t, rt.Close())
	var text bytes.Buffer
	require.NoError(t, rec.WriteJSON(&text))
	return text.Bytes(), addresses
}

func serve(listener *socket.Listener) future.Future[error] {
	turns := lock.NewSemaphore(2) // so that tasks wake each other too
	return future.Async(func(co *future.Co) error {
		for {
			conn, err := future.Try(co, listener.Accept())
			if err != nil {
				return err
			}
			final.Spawn(co, trace.Span("client", answer(conn, turns), slog.Any("addr", conn.RemoteAddr()))).Drop()
		}
	})
}

func answer(conn *socket.Conn, turns *lock.Semaphore) future.Future[error] {
	return future.Async(func(co *future.Co) (err error) {
		defer conn.Close()
		for request := []byte{0}; err == nil; {
			if _, err = future.Try(co, conn.Read(request)); err == nil {
				turn, _ := future.Try(co, turns.Acquire(1)) // it is never closed
				future.Await(co, future.Yield())
				turn.Release(co)
				_, err = future.Try(co, conn.Write(request))
			}
		}
		return err
	})
}
