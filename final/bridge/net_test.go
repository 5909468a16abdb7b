package bridge_test

import (
	"bytes"
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/nettest"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/bridge"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/socket"
)

func listen(t *testing.T, rt *final.Runtime) net.Listener {
	l, err := socket.Listen(rt, "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	return bridge.Listener(l)
}

func dial(ctx context.Context, rt *final.Runtime, address string) (net.Conn, error) {
	r, err := bridge.Wait(ctx, final.Spawn(rt, socket.Dial("tcp", address)))
	if err != nil {
		return nil, err
	}
	if r.Err != nil {
		return nil, r.Err
	}
	return bridge.Conn(r.Value), nil
}

func pair(t *testing.T, rt *final.Runtime) (client, server net.Conn) {
	l := listen(t, rt)
	defer l.Close()
	client, err := dial(t.Context(), rt, l.Addr().String())
	require.NoError(t, err)
	server, err = l.Accept()
	require.NoError(t, err)
	return client, server
}

func TestConnPassesNettest(t *testing.T) {
	running(t, func(t *testing.T, rt *final.Runtime) {
		nettest.TestConn(t, func() (client, server net.Conn, stop func(), _ error) {
			client, server = pair(t, rt)
			return client, server, func() { client.Close(); server.Close() }, nil
		})
	})
}

func TestHTTPGoesThroughAtBothEnds(t *testing.T) {
	body := strings.Repeat("edo", 100_000)
	running(t, func(t *testing.T, rt *final.Runtime) {
		for _, c := range []struct {
			proto string
			tls   bool
		}{{"HTTP/1.1", false}, {"HTTP/1.1", true}, {"HTTP/2.0", true}} {
			server := &httptest.Server{Listener: listen(t, rt), EnableHTTP2: c.proto == "HTTP/2.0", Config: &http.Server{
				Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
					got, _ := io.ReadAll(r.Body)
					_, _ = w.Write(got)
				}),
			}}
			if c.tls {
				server.StartTLS()
			} else {
				server.Start()
			}
			client, dials := server.Client(), 0
			client.Transport.(*http.Transport).DialContext = func(ctx context.Context, _, address string) (net.Conn, error) {
				dials++
				return dial(ctx, rt, address)
			}
			for range 2 {
				response, err := client.Post(server.URL, "text/plain", strings.NewReader(body))
				require.NoError(t, err)
				got, err := io.ReadAll(response.Body)
				require.NoError(t, err)
				response.Body.Close()
				assert.True(t, body == string(got))
				assert.Equal(t, c.proto, response.Proto)
				assert.Equal(t, c.tls, response.TLS != nil)
			}
			assert.Positive(t, dials)
			server.Close()
		}
	})
}

func TestConcurrentWritesDoNotInterleave(t *testing.T) {
	const size = 4 << 20 // each has to wait for room
	running(t, func(t *testing.T, rt *final.Runtime) {
		client, server := pair(t, rt)
		var writers sync.WaitGroup
		for letter := range byte(3) {
			writers.Go(func() { _, _ = client.Write(bytes.Repeat([]byte{letter}, size)) })
		}
		buf := make([]byte, size)
		for range 3 {
			_, err := io.ReadFull(server, buf)
			require.NoError(t, err)
			assert.Equal(t, size, bytes.Count(buf, buf[:1]))
		}
		writers.Wait()
	})
}

func TestAdapterErrors(t *testing.T) {
	running(t, func(t *testing.T, rt *final.Runtime) {
		l, buf := listen(t, rt), []byte{0}
		client, server := pair(t, rt)
		runtimetest.Run(t, rt, func(*future.Co) {
			_, err := client.Read(buf)
			assert.ErrorIs(t, err, final.ErrNested)
			_, err = l.Accept()
			assert.ErrorIs(t, err, final.ErrNested)
		})
		require.NoError(t, server.SetReadDeadline(time.Now().Add(time.Millisecond)))
		_, err := server.Read(buf)
		assert.ErrorIs(t, err, os.ErrDeadlineExceeded)

		time.AfterFunc(time.Millisecond, func() { rt.Close() })
		_, err = l.Accept()
		assert.ErrorIs(t, err, net.ErrClosed)
		require.NoError(t, rt.Close())
		_, err = client.Write(buf)
		assert.ErrorIs(t, err, net.ErrClosed)
		assert.ErrorIs(t, client.SetDeadline(time.Time{}), net.ErrClosed)
	})
}
