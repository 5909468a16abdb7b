package tlsstream_test

import (
	"bytes"
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"io"
	"net"
	"os"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/futuretest"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/socket"
	"github.com/edo/edo/final/stream"
	"github.com/edo/edo/final/timer"
	"github.com/edo/edo/final/tlsstream"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// newConfig returns a config for either side, which trusts only its own certificate.
func newConfig(version uint16) *tls.Config {
	_, key, _ := ed25519.GenerateKey(nil)
	template := &x509.Certificate{DNSNames: []string{"edo.test"}, NotAfter: time.Now().Add(time.Hour)}
	der := must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))
	roots := x509.NewCertPool()
	roots.AddCert(must(x509.ParseCertificate(der)))
	return &tls.Config{
		Certificates: []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: key}},
		RootCAs:      roots, ClientCAs: roots, ServerName: "edo.test",
		MinVersion: version, MaxVersion: version,
		ClientSessionCache: tls.NewLRUClientSessionCache(1), // so that tickets are sent
	}
}

func eachVersion(t *testing.T, test func(t *testing.T, config *tls.Config)) {
	for _, version := range []uint16{tls.VersionTLS12, tls.VersionTLS13} {
		t.Run(tls.VersionName(version), func(t *testing.T) { test(t, newConfig(version)) })
	}
}

type opening = future.Future[future.Result[*tlsstream.Conn]]

// againstGo runs test for each version, role and flavour. The peer is crypto/tls on
// the other end of a TCP connection, and neither side has begun its handshake.
func againstGo(t *testing.T, test func(t *testing.T, rt *final.Runtime, ours opening, peer *tls.Conn)) {
	eachVersion(t, func(t *testing.T, config *tls.Config) {
		config.ClientAuth = tls.RequireAndVerifyClientCert
		for _, role := range []string{"client", "server"} {
			t.Run(role, func(t *testing.T) {
				runtimetest.Each(t, func(t *testing.T, rt *final.Runtime) {
					listener := must(socket.Listen(rt, "tcp", "127.0.0.1:0"))
					defer listener.Close()
					theirs := must(net.Dial("tcp", listener.Addr().String()))
					defer theirs.Close()
					conn := must(must(final.BlockOn(rt, listener.Accept())).Get())
					if role == "client" {
						test(t, rt, tlsstream.Client(conn, config), tls.Server(theirs, config))
					} else {
						test(t, rt, tlsstream.Server(conn, config), tls.Client(theirs, config))
					}
				})
			})
		}
	})
}

func readAll(co *future.Co, r stream.AnyReader) (all []byte, err error) {
	buf := make([]byte, 5000)
	for n := 0; err == nil; all = append(all, buf[:n]...) {
		n, err = future.Try(co, r.Read(buf))
	}
	return all, err
}

func noise(n int) []byte {
	data := make([]byte, n)
	rand.Read(data)
	return data
}

func TestCopyBothEchoesThroughTLSAndPassesOnCloseNotify(t *testing.T) {
	request := noise(300_000)
	againstGo(t, func(t *testing.T, rt *final.Runtime, ours opening, peer *tls.Conn) {
		var peers sync.WaitGroup
		defer peers.Wait()
		peers.Go(func() {
			_, err := peer.Write(request)
			assert.NoError(t, err)
			assert.NoError(t, peer.CloseWrite())
		})
		peers.Go(func() { // TCP stays open, so only close_notify can end this
			reply, err := io.ReadAll(peer)
			assert.NoError(t, err)
			assert.True(t, bytes.Equal(request, reply))
		})
		runtimetest.Run(t, rt, func(co *future.Co) {
			conn := must(future.Try(co, ours))
			near, far := stream.Pipe(1000)
			final.Spawn(co, future.Map(stream.Copy(far, far), func(future.Result[int64]) error { return far.Close() })).Drop()
			copied, err := future.Try(co, stream.CopyBoth(conn, near, time.Hour))
			assert.NoError(t, err)
			assert.Equal(t, stream.Copied{AToB: 300_000, BToA: 300_000}, copied)
		})
	})
}

func TestOneTaskReadsWhileTwoWrite(t *testing.T) {
	a, b := bytes.Repeat([]byte("a"), 100_000), bytes.Repeat([]byte("b"), 100_000)
	againstGo(t, func(t *testing.T, rt *final.Runtime, ours opening, peer *tls.Conn) {
		go func() {
			_, _ = io.Copy(peer, peer)
			peer.Close()
		}()
		runtimetest.Run(t, rt, func(co *future.Co) {
			conn := must(future.Try(co, ours))
			reader := final.Spawn(co, future.Async(func(co *future.Co) string {
				all, err := readAll(co, conn)
				assert.Equal(t, io.EOF, err)
				return string(all)
			}))
			for _, wrote := range future.Await(co, future.Join(final.Spawn(co, conn.Write(a)), final.Spawn(co, conn.Write(b)))) {
				assert.Equal(t, future.Ok(future.Ok(100_000)), wrote)
			}
			require.NoError(t, future.Await(co, conn.CloseWrite()))
			assert.Error(t, future.Await(co, conn.Write(a)).Err)
			got := must(future.Try(co, reader))
			assert.True(t, got == string(a)+string(b) || got == string(b)+string(a), "writes take turns")
		})
	})
}

func TestTimedOutReadLeavesItUsableAndAnEndWithoutCloseNotifyIsAnError(t *testing.T) {
	againstGo(t, func(t *testing.T, rt *final.Runtime, ours opening, peer *tls.Conn) {
		go func() {
			_, _ = io.CopyN(peer, peer, 4)
			peer.NetConn().Close() // between two records, where crypto/tls itself would say io.EOF
		}()
		runtimetest.Run(t, rt, func(co *future.Co) {
			conn := must(future.Try(co, ours))
			_, err := future.Try(co, timer.TryTimeout(time.Millisecond, conn.Read(make([]byte, 1))))
			assert.Equal(t, context.DeadlineExceeded, err)
			must(future.Try(co, conn.Write([]byte("ping"))))
			for _, want := range []string{"ping", ""} {
				got, err := readAll(co, conn)
				assert.Equal(t, want, string(got))
				assert.ErrorIs(t, err, io.ErrUnexpectedEOF)
				assert.NotErrorIs(t, err, io.EOF)
			}
		})
	})
}

// settle polls f until it is ready, or waits with no wake to come.
func settle[T any](f future.Future[T]) (v T, ready bool) {
	task := futuretest.New(f)
	defer task.Drop()
	for v, ready = task.PollBudget(1); !ready && task.Woken(); {
		v, ready = task.PollBudget(1)
	}
	return v, ready
}

func now[T any](t *testing.T, f future.Future[T]) T {
	t.Helper()
	v, ready := settle(f)
	require.True(t, ready, "it waits")
	return v
}

// pair returns both ends of a connection over a pipe. There is no runtime, and so no pool.
func pair(t *testing.T, config *tls.Config, capacity int) (client, server *tlsstream.Conn) {
	t.Helper()
	a, b := stream.Pipe(capacity)
	both := now(t, future.Join(tlsstream.Client(a, config), tlsstream.Server(b, config)))
	return must(both[0].Get()), must(both[1].Get())
}

// once polls f one time, and drops it.
func once[T any](f future.Future[T]) (v T, ready bool) {
	task := futuretest.New(f)
	defer task.Drop()
	return task.Poll()
}

func TestReadsAndWritesThatAreDroppedAtEveryWaitLoseNothing(t *testing.T) {
	eachVersion(t, func(t *testing.T, config *tls.Config) {
		for capacity, size := range map[int]int{1: 100, 700: 40_000} {
			client, server := pair(t, config, capacity)
			// The server's text follows its tickets, which are also cut at each byte.
			for _, ends := range [][2]*tlsstream.Conn{{server, client}, {client, server}} {
				want, buf := noise(size), make([]byte, 3000)
				var got []byte
				for rest, steps := want, 0; ; steps++ {
					require.Less(t, steps, 5000)
					if len(rest) > 0 {
						write := ends[0].Write(rest)
						once(write)
						rest = rest[write.(interface{ Written() int }).Written():]
					} else {
						err, _ := once(ends[0].CloseWrite())
						require.NoError(t, err)
					}
					read, _ := once(ends[1].Read(buf))
					if got = append(got, buf[:read.Value]...); read.Err != nil {
						require.Equal(t, io.EOF, read.Err)
						break
					}
				}
				assert.True(t, bytes.Equal(want, got))
			}
		}
	})
}

func TestDroppedHandshakeClosesItsTransportAtEveryStage(t *testing.T) {
	eachVersion(t, func(t *testing.T, config *tls.Config) {
		config.ClientSessionCache = nil
		for polls, finished := 0, 0; finished < 2; polls++ {
			a, b := stream.Pipe(400)
			finished = 0
			sides := map[*stream.PipeConn]*futuretest.Task[future.Result[*tlsstream.Conn]]{
				a: futuretest.New(tlsstream.Client(a, config)), b: futuretest.New(tlsstream.Server(b, config)),
			}
			for i := range polls {
				end := []*stream.PipeConn{a, b}[i%2]
				if side := sides[end]; side != nil {
					if opened, ready := side.Poll(); ready {
						require.NoError(t, opened.Err)
						delete(sides, end)
						finished++
					}
				}
			}
			for end, side := range sides {
				side.Drop()
				assert.Equal(t, net.ErrClosed, end.Close(), "after %d polls", polls)
			}
		}
	})
}

func TestFailedHandshakeSaysWhyOnBothSidesAndCloses(t *testing.T) {
	eachVersion(t, func(t *testing.T, config *tls.Config) {
		a, b := stream.Pipe(4096)
		both := now(t, future.Join(tlsstream.Client(a, newConfig(config.MaxVersion)), tlsstream.Server(b, config)))
		assert.ErrorAs(t, both[0].Err, new(x509.UnknownAuthorityError))
		assert.ErrorContains(t, both[1].Err, "remote error: tls: bad certificate")
		assert.Equal(t, []error{net.ErrClosed, net.ErrClosed}, []error{a.Close(), b.Close()})
	})
	renegotiating := newConfig(tls.VersionTLS12)
	renegotiating.Renegotiation = tls.RenegotiateOnceAsClient
	for want, config := range map[string]*tls.Config{
		"is nil": nil, "Renegotiation": renegotiating, "ServerName": {}, "closed pipe": newConfig(tls.VersionTLS13),
	} {
		a, _ := stream.Pipe(1)
		require.NoError(t, a.CloseWrite())
		assert.ErrorContains(t, now(t, tlsstream.Client(a, config)).Err, want)
		assert.Equal(t, net.ErrClosed, a.Close())
	}
}

func TestBrokenRecordIsAnErrorOnBothSides(t *testing.T) {
	eachVersion(t, func(t *testing.T, config *tls.Config) {
		record, buf := append([]byte{23, 3, 3, 0, 40}, make([]byte, 40)...), make([]byte, 1)
		client, server := pair(t, config, 4096)
		now(t, client.Transport().Write(record))
		assert.ErrorContains(t, now(t, server.Read(buf)).Err, "local error: tls: bad record MAC")
		assert.ErrorContains(t, now(t, client.Read(buf)).Err, "remote error: tls: bad record MAC")

		client, server = pair(t, config, 4096)
		now(t, client.Transport().Write(record[:20]))
		client.Drop()
		assert.ErrorIs(t, now(t, server.Read(buf)).Err, io.ErrUnexpectedEOF)
	})
}

func TestCloseFailsWhatWaitsAndAConnectionHoldsNoCoroutine(t *testing.T) {
	config, before := newConfig(tls.VersionTLS13), runtime.NumGoroutine()
	var conns []*tlsstream.Conn
	var waiting []*futuretest.Task[future.Result[int]]
	for range 10 {
		conn, _ := pair(t, config, 1000)
		conns = append(conns, conn)
		for range 2 { // the second of each waits for its turn
			for _, f := range []stream.Count{conn.Read(make([]byte, 1)), conn.Write(make([]byte, 2000))} {
				task := futuretest.New(f)
				_, ready := task.Poll()
				require.False(t, ready)
				waiting = append(waiting, task)
			}
		}
	}
	assert.Less(t, runtime.NumGoroutine(), before+len(conns))
	for _, conn := range conns {
		assert.NoError(t, conn.Close())
		assert.Equal(t, net.ErrClosed, conn.Close())
	}
	for _, task := range waiting {
		require.True(t, task.Woken())
		got, _ := task.Poll()
		assert.Equal(t, net.ErrClosed, got.Err)
	}
	assert.Equal(t, net.ErrClosed, now(t, conns[0].CloseWrite()))
}

func TestEveryOperationSpendsTheBudget(t *testing.T) {
	client, server := pair(t, newConfig(tls.VersionTLS13), 1<<20)
	now(t, client.Write([]byte("ab")))
	now(t, server.Read(make([]byte, 1)))
	for budget, f := range map[int]stream.Count{0: server.Read(make([]byte, 1)), 9: client.Write(make([]byte, 200_000))} {
		task := futuretest.New(f)
		_, ready := task.PollBudget(budget)
		assert.False(t, ready)
		assert.True(t, task.Woken())
		_, ready = task.Poll()
		assert.True(t, ready)
	}
}

func TestPeerThatMovesPartOfARecordIsNotIdle(t *testing.T) {
	client, server := pair(t, newConfig(tls.VersionTLS13), 4096)
	near, far := stream.Pipe(1 << 20)
	proxy := futuretest.New(stream.CopyBoth(server, near, time.Second))
	now(t, far.Write(make([]byte, 10_000)))
	now(t, client.Transport().Write([]byte{23, 3, 3, 1, 0}))
	proxy.Poll()
	for _, move := range []func([]byte) stream.Count{client.Transport().Read, client.Transport().Write} {
		for range 3 {
			now(t, move(make([]byte, 1)))
			for range 2 {
				got, ready := proxy.Poll()
				require.False(t, ready, got.Err)
				proxy.Advance(400 * time.Millisecond)
			}
		}
	}
	proxy.Advance(time.Second)
	got, _ := proxy.Poll()
	assert.ErrorIs(t, got.Err, os.ErrDeadlineExceeded)
}

func TestCallbacksSeeTheSocketsAddresses(t *testing.T) {
	rt := runtimetest.New(t, final.Config{})
	listener := must(socket.Listen(rt, "tcp", "127.0.0.1:0"))
	config, seen := newConfig(tls.VersionTLS13), ""
	config.GetConfigForClient = func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
		seen = hello.Conn.LocalAddr().String()
		return nil, nil
	}
	runtimetest.Run(t, rt, func(co *future.Co) {
		dialed := must(future.Try(co, socket.Dial("tcp", listener.Addr().String())))
		accepted := stream.ConnOf(must(future.Try(co, listener.Accept())))
		both := future.Await(co, future.Join(tlsstream.Client(dialed, config), tlsstream.Server(accepted, config)))
		assert.Equal(t, "edo.test", must(both[1].Get()).ConnectionState().ServerName)
	})
	assert.Equal(t, listener.Addr().String(), seen)
}

func TestFlushOfABufferedWriterSendsTheRecordThatADroppedFlushLeft(t *testing.T) {
	eachVersion(t, func(t *testing.T, config *tls.Config) {
		client, server := pair(t, config, 4096)
		w, sent := stream.NewBufferedWriter(client), noise(10_000)
		must(now(t, w.Write(sent)).Get())
		_, ready := settle(w.Flush())
		require.False(t, ready)

		flushed, got := future.Case(w.Flush()), future.Case(stream.NewBufferedReader(server).ReadFull(len(sent)))
		now(t, future.All(flushed, got))
		require.NoError(t, flushed.Value)
		assert.Equal(t, sent, must(got.Value.Get()))
	})
}
