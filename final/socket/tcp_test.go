package socket_test

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/internal/runtimetest/sockettest"
	"github.com/edo/edo/final/internal/sys"
	"github.com/edo/edo/final/internal/task"
	"github.com/edo/edo/final/socket"
	"github.com/edo/edo/final/timer"
)

// inTask runs body as a task on each flavour.
func inTask(t *testing.T, body func(t *testing.T, co *future.Co)) {
	runtimetest.Each(t, func(t *testing.T, rt *final.Runtime) {
		runtimetest.Run(t, rt, func(co *future.Co) { body(t, co) })
	})
}

func listenTCP(t *testing.T, s future.Scope) *socket.Listener {
	l, err := socket.Listen(s, "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	return l
}

func tcpPair(t *testing.T, co *future.Co) (client, server *socket.Conn) {
	l := listenTCP(t, co)
	defer l.Close()
	conns, err := future.Try(co, future.TryJoin(socket.Dial("tcp", l.Addr().String()), l.Accept()))
	require.NoError(t, err)
	return conns[0], conns[1]
}

func readToEnd(c *socket.Conn) future.Future[future.Result[[]byte]] {
	return future.Async(func(co *future.Co) (all future.Result[[]byte]) {
		buf := make([]byte, 64<<10)
		for {
			n, err := future.Try(co, c.Read(buf))
			if errors.Is(err, io.EOF) {
				return all
			}
			if all.Value, all.Err = append(all.Value, buf[:n]...), err; err != nil {
				return all
			}
		}
	})
}

// moreThanFits is larger than the kernel's buffers at both ends together.
const moreThanFits = 24 << 20

func TestPeerThatSendsAndStaysOpenIsNotReportedClosed(t *testing.T) {
	inTask(t, func(t *testing.T, co *future.Co) {
		client, server := tcpPair(t, co)
		buf := make([]byte, 8)
		for range 3 { // each timeout also drops a waiting read, which must lose nothing
			future.Await(co, client.Write([]byte("hi")))
			assert.Equal(t, future.Result[int]{}, future.Await(co, server.Read(nil)))
			assert.Equal(t, future.Result[int]{Value: 2}, future.Await(co, server.Read(buf)))
			assert.ErrorIs(t, future.Await(co, timer.TryTimeout(time.Millisecond, server.Read(buf))).Err, context.DeadlineExceeded)
		}
	})
}

func TestDroppedWriteSaysHowMuchWasSent(t *testing.T) {
	inTask(t, func(t *testing.T, co *future.Co) {
		client, server := tcpPair(t, co)
		write := client.Write(make([]byte, moreThanFits))
		require.Error(t, future.Await(co, timer.TryTimeout(time.Millisecond, write)).Err)
		client.Close()
		assert.Positive(t, write.Written())
		assert.Equal(t, write.Written(), len(future.Await(co, readToEnd(server)).Value))
	})
}

func TestOldHandleCannotTouchAConnectionThatReusesItsDescriptor(t *testing.T) {
	inTask(t, func(t *testing.T, co *future.Co) {
		l := listenTCP(t, co)
		old, err := future.Try(co, socket.Dial("tcp", l.Addr().String()))
		require.NoError(t, err)
		future.Await(co, l.Accept())
		old.Close()
		fresh, err := future.Try(co, socket.Dial("tcp", l.Addr().String())) // takes the lowest free number
		require.NoError(t, err)

		assert.ErrorIs(t, future.Await(co, old.Write([]byte("stale"))).Err, net.ErrClosed)
		assert.ErrorIs(t, old.Close(), net.ErrClosed)
		future.Await(co, fresh.Write([]byte("fresh")))
		fresh.Close()
		assert.Equal(t, "fresh", string(future.Await(co, readToEnd(future.Await(co, l.Accept()).Value)).Value))
	})
}

func TestResetEndsAWaitingWrite(t *testing.T) {
	inTask(t, func(t *testing.T, co *future.Co) {
		client, server := tcpPair(t, co)
		write := final.Spawn(co, client.Write(make([]byte, moreThanFits)))
		future.Await(co, server.Read(make([]byte, 1)))
		server.Close() // with bytes unread, which resets the connection
		var opErr *net.OpError
		require.ErrorAs(t, future.Await(co, write).Value.Err, &opErr)
		var callErr *os.SyscallError
		require.ErrorAs(t, opErr.Err, &callErr)
		assert.Equal(t, "write", callErr.Syscall)
		assert.Contains(t, sockettest.Resets, callErr.Err)
	})
}

func TestSeveralTasksAcceptOnOneListener(t *testing.T) {
	inTask(t, func(t *testing.T, co *future.Co) {
		l := listenTCP(t, co)
		var acceptors final.JoinSet[future.Result[*socket.Conn]]
		for range 5 {
			acceptors.Spawn(co, l.Accept())
		}
		for acceptors.Len() > 0 {
			require.NoError(t, future.Await(co, socket.Dial("tcp", l.Addr().String())).Err)
			require.NoError(t, future.Await(co, acceptors.Next()).Value.Err)
		}
	})
}

func TestFailedAndUntakenSocketsAreClosed(t *testing.T) {
	inTask(t, func(t *testing.T, co *future.Co) {
		l := listenTCP(t, co)
		addr := l.Addr().String()
		_, err := socket.Listen(co, "tcp", addr)
		assert.ErrorIs(t, err, sockettest.EADDRINUSE)

		// A connection that is a result nobody takes is closed.
		future.Await(co, timer.Timeout(time.Millisecond, future.Join(
			socket.Dial("tcp", addr),
			future.Map(runtimetest.Never(), func(struct{}) (r future.Result[*socket.Conn]) { return r }))))
		l.Close()
		assert.ErrorIs(t, future.Await(co, socket.Dial("tcp", addr)).Err, sys.ECONNREFUSED)

		r, err := task.Of(co).IO()
		require.NoError(t, err)
		assert.Zero(t, r.Len())
	})
}

func TestWriteThatRacesCloseEndsOnceWithATrueCount(t *testing.T) {
	sent := make([]byte, 256<<10)
	inTask(t, func(t *testing.T, co *future.Co) {
		for round := range 30 {
			client, server := tcpPair(t, co)
			require.NoError(t, client.Control(func(fd int) error { // so that there is little to read back
				return sockettest.SetOption(fd, syscall.SO_SNDBUF, 128<<10)
			}))
			writer := final.Spawn(co, future.Async(func(co *future.Co) (total future.Result[int]) {
				for total.Err == nil {
					r := future.Await(co, client.Write(sent[:1+round*round*round*9]))
					total.Value, total.Err = total.Value+r.Value, r.Err
				}
				return total
			}))
			require.NoError(t, future.Await(co, server.Read(make([]byte, 1))).Err)
			require.NoError(t, client.Close())
			rest, err := future.Try(co, readToEnd(server))
			require.NoError(t, err)
			written := future.Await(co, writer).Value
			require.ErrorIs(t, written.Err, net.ErrClosed)
			require.Equal(t, 1+len(rest), written.Value)
			server.Close()
		}
	})
}

func TestSocketServesTasksOfAnotherRuntime(t *testing.T) {
	l := listenTCP(t, runtimetest.New(t, final.Config{Workers: 1}))
	inTask(t, func(t *testing.T, co *future.Co) {
		require.NoError(t, future.Await(co, future.TryJoin(l.Accept(), socket.Dial("tcp", l.Addr().String()))).Err)
	})
}

func TestDroppedDialClosesTheHalfMadeConnection(t *testing.T) {
	inTask(t, func(t *testing.T, co *future.Co) {
		r, err := task.Of(co).IO()
		require.NoError(t, err)
		dial := socket.Dial("tcp", listenTCP(t, co).Addr().String())
		// Loopback connects at once. With no budget, the dial cannot find that out.
		future.Await(co, future.Func[bool](func(cx *future.Context) future.Poll[bool] {
			task.Of(cx).Budget = 0
			if dial.Poll(cx); r.Len() < 2 {
				return future.Pending[bool]()
			}
			return future.Ready(true)
		}))
		future.Drop(dial)
		assert.Equal(t, 1, r.Len(), "only the listener is left")
	})
}

// checkShortRead has sendFirst send an "a", after which a read stops short. More bytes
// are then waiting, with no event to come.
func checkShortRead(t *testing.T, co *future.Co, client, server *socket.Conn, sendFirst func(fd int) error) {
	require.NoError(t, client.Control(sendFirst))
	future.Await(co, client.Write([]byte("b")))
	future.Await(co, timer.Sleep(2*time.Millisecond))
	got, buf := "", make([]byte, 8)
	for len(got) < 2 {
		n, err := future.Try(co, server.Read(buf))
		require.NoError(t, err)
		got += string(buf[:n])
	}
	assert.Equal(t, "ab", got)
}

func TestBytesBehindUrgentDataAreNotStranded(t *testing.T) {
	inTask(t, func(t *testing.T, co *future.Co) {
		client, server := tcpPair(t, co)
		checkShortRead(t, co, client, server, func(fd int) error { return sockettest.SendUrgent(fd, "a!") })
	})
}

// With SO_LINGER, Linux would wait in close, and Windows would leave the socket open.
func TestCloseDoesNotLingerAndLosesNothing(t *testing.T) {
	inTask(t, func(t *testing.T, co *future.Co) {
		client, server := tcpPair(t, co)
		require.NoError(t, client.Control(func(fd int) error { return sockettest.Linger(fd, 300) }))
		write := client.Write(make([]byte, moreThanFits))
		require.Error(t, future.Await(co, timer.TryTimeout(10*time.Millisecond, write)).Err)
		require.NoError(t, client.Close())
		received, err := future.Try(co, readToEnd(server))
		require.NoError(t, err)
		assert.Equal(t, write.Written(), len(received))
	})
}

func TestAnEmptyWriteSucceedsWhenThereIsNoRoom(t *testing.T) {
	inTask(t, func(t *testing.T, co *future.Co) {
		client, _ := tcpPair(t, co)
		var err error
		for buf := make([]byte, 1<<20); err == nil; {
			_, err = future.Try(co, timer.TryTimeout(10*time.Millisecond, client.Write(buf)))
		}
		require.ErrorIs(t, err, context.DeadlineExceeded)
		assert.Equal(t, future.Ok(0), future.Await(co, client.Write(nil)))
	})
}
