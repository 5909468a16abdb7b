package main

import (
	"bytes"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/examples/internal/exampletest"
)

func TestMain(m *testing.M) { exampletest.Main(m, main) }

func ping(t *testing.T, conn net.Conn) {
	_, err := conn.Write([]byte{42})
	require.NoError(t, err)
	reply := []byte{0}
	_, err = conn.Read(reply)
	require.NoError(t, err)
	require.Equal(t, []byte{42}, reply)
}

func TestEveryByteComesBackTo2000ConcurrentClients(t *testing.T) {
	server := exampletest.Start(t)
	conns := make([]*net.TCPConn, 2000)
	for i := range conns {
		conns[i] = server.Dial()
		if i%50 == 49 {
			ping(t, conns[i]) // keeps within the smallest listen backlog
		}
	}

	var clients sync.WaitGroup
	for i, conn := range conns {
		sent := make([]byte, 1+i*7)
		if i%500 == 0 {
			sent = make([]byte, 4<<20)
		}
		_, _ = rand.NewChaCha8([32]byte{byte(i), byte(i >> 8)}).Read(sent)
		clients.Go(func() {
			_, err := conn.Write(sent)
			assert.NoError(t, err)
			assert.NoError(t, conn.CloseWrite())
		})
		clients.Go(func() {
			got, err := io.ReadAll(conn)
			assert.NoError(t, err)
			assert.True(t, bytes.Equal(sent, got), "client %d sent %d bytes and got %d", i, len(sent), len(got))
		})
	}
	clients.Wait()
}

func TestClientThatNeverReadsIsHeldBackWhileOthersAreServed(t *testing.T) {
	server := exampletest.Start(t)
	hog, chunk := server.Dial(), make([]byte, 1<<20)
	for sent := 0; ; sent++ {
		require.Less(t, sent, 256, "megabytes that the server took without sending any back")
		require.NoError(t, hog.SetWriteDeadline(time.Now().Add(100*time.Millisecond)))
		if _, err := hog.Write(chunk); err != nil {
			require.ErrorIs(t, err, os.ErrDeadlineExceeded)
			break
		}
	}
	ping(t, server.Dial())
}

func TestInterruptClosesOpenConnections(t *testing.T) {
	server := exampletest.Start(t)
	conn := server.Dial()
	ping(t, conn)
	server.Interrupt()
	_, err := conn.Read([]byte{0})
	assert.ErrorIs(t, err, io.EOF)
}

func TestBadAddressIsExplained(t *testing.T) {
	out, err := exampletest.Command(t, "-addr", "127.0.0.1").CombinedOutput()
	assert.Error(t, err)
	assert.Equal(t, "echo: listen tcp: address 127.0.0.1: missing port in address\n", string(out))
}

func TestServerOutlivesRunningOutOfDescriptors(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no limit on descriptors that a test can lower")
	}
	t.Setenv(exampletest.DescriptorLimit, "32")
	server := exampletest.Start(t)
	server.MayLog = "too many open files"
	conns := make([]net.Conn, 40)
	for i := range conns {
		conns[i] = server.Dial()
	}
	require.Eventually(t, func() bool { return server.Log() != "" }, time.Minute, time.Millisecond)
	for _, conn := range conns { // the last are accepted as the first leave
		if runtime.GOOS != "darwin" { // there, each accept that failed has closed a connection
			ping(t, conn)
		}
		conn.Close()
	}
	require.Eventually(t, func() bool {
		conn := server.Dial()
		defer conn.Close()
		_, _ = conn.Write([]byte{42}) // if it fails, so does the read
		_, err := conn.Read([]byte{0})
		return err == nil
	}, time.Minute, time.Millisecond, "no new client is served")
}

func TestInterruptWritesTheTrace(t *testing.T) {
	exampletest.CheckTrace(t, func(args ...string) { exampletest.Start(t, args...).Interrupt() })
}
