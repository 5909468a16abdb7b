package reactor

import (
	"bytes"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	executor "github.com/edo/edo/chapters/02-executor"
	waker "github.com/edo/edo/chapters/03-waker"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/probe"
	"github.com/edo/edo/internal/kit/rawsock"
	"github.com/edo/edo/internal/kit/socktest"
	"github.com/stretchr/testify/require"
)

// narrowConn is newConn with small buffers, and data that is many times their
// size. No single write can take it all.
func narrowConn(t *testing.T) (r *Reactor, c *Conn, peer int, data []byte) {
	r, c, peer = newConn(t)
	socktest.Narrow(t, c.source.fd, peer)
	data = make([]byte, 1<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return r, c, peer, data
}

// drain reads all that has arrived at fd. If its peer has closed its side,
// toTheEnd makes it wait for what is still on its way.
func drain(fd int, toTheEnd bool) []byte {
	all, buffer := []byte{}, make([]byte, 64<<10)
	for socktest.Readable(fd) || toTheEnd && socktest.BecomesReadable(fd) {
		n, _ := rawsock.Read(fd, buffer)
		if n <= 0 {
			break
		}
		all = append(all, buffer[:n]...)
	}
	return all
}

func TestStep4_13_WriteSendsItsDataWhenPolled(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		r, c, peer := newConn(t)
		r.Park(0)
		for _, text := range []string{"hello", "!", ""} {
			write := c.Write([]byte(text))
			require.Empty(t, drain(peer, false), "Write sent data before it was polled. A future does nothing by itself.")
			n, err := finish(t, r, "Write", write)
			require.NoError(t, err, "The socket has room, and Write failed.")
			if text != "" {
				socktest.BecomesReadable(peer)
			}
			require.Equal(t, text, string(drain(peer, false)), "The peer did not get what was written.")
			require.Equal(t, len(text), n, "Write must give the number of bytes that it sent.")
		}
	})
}

func TestStep4_13_AShortWriteIsCarriedOn(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		r, c, peer, data := narrowConn(t)
		write := c.Write(data)
		var got []byte
		for {
			cx, w := probe.NewContext()
			result, ready := write.Poll(cx).Get()
			require.Zero(t, w.Wakes(), "Write woke its own task. The reactor does that, when there is room.")
			if ready {
				socktest.CloseWrite(t, c.source.fd)
			}
			got = append(got, drain(peer, ready)...)
			require.True(t, bytes.HasPrefix(data, got), socktest.Local("The peer got bytes twice, or out of order. Each unix.Write must start where the last one stopped, even in a later poll."))
			if ready {
				refuseEAGAIN(t, result.Err)
				require.NoError(t, result.Err, "The socket was only full, and Write failed.")
				require.True(t, len(got) == len(data), "Write finished, but bytes were lost: the peer got only the start of the data. The kernel takes what fits, and a short write is not a whole one.")
				require.Equal(t, len(data), result.Value, "Write must give the number of bytes sent in all, over every poll.")
				return
			}
			require.False(t, strings.Contains(bits(&c.source.readiness), named(Writable)), socktest.Local("Write returned Pending though the socket still counts as Writable. Only after EAGAIN is a new event certain, so go on until pollIO is Pending."))
			r.Park(0)
			for end := time.Now().Add(socktest.Lag); w.Wakes() == 0 && time.Now().Before(end); r.Park(time.Millisecond) {
				got = append(got, drain(peer, false)...) // some bytes were still on their way
			}
			require.True(t, w.Wakes() > 0, "Write returned Pending and nobody holds its waker: the peer made room, and no wake came. Only a Pending from pollIO, in the Writable direction, arranges one.")
		}
	})
}

func TestStep4_13_APeerThatLeavesEndsTheWrite(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		r, c, peer, data := narrowConn(t)
		write := c.Write(data)
		settle(t, r, write, "Write is Ready though the socket is full and most of the data is unsent.")
		socktest.CloseWrite(t, c.source.fd) // so that the peer can tell when it has all that was sent
		got := drain(peer, true)
		require.NoError(t, rawsock.Close(peer))

		n, err := finish(t, r, "A Write whose peer has gone", write)
		require.Error(t, err, "The peer left in the middle of a Write, and Write gave no error.")
		require.Equal(t, len(got), n, "With its error, Write must give the number of bytes that it had sent by then.\nWith an error, pollIO's value is zero, whatever the call returned. So put your own count in the Result.")
	})
}

func TestStep4_13_AShortWriteIsNotEAGAIN(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s, _ := fakeSource(Writable)
		s.fd, _ = socktest.Pair(t)
		taken := socktest.FailAfter(t, s.fd, 3)
		cx, _ := probe.NewContext()
		result, ready := (&Conn{source: s}).Write([]byte("hello")).Poll(cx).Get()

		require.True(t, taken() > 0 || result.Err != nil, socktest.Local("The socket has room, and Write did not call unix.Write on it."))
		require.True(t, ready, socktest.Local("The kernel took a part of the data, and Write waits as if it had said EAGAIN. It had not, so no event need ever come.\nA write can be short because the next one will fail. Only that next write can tell."))
		require.Error(t, result.Err, "The kernel took a part of the data and refused the rest, and Write gave no error.")
		require.Equal(t, taken(), result.Value, "With its error, Write must give the number of bytes that it had sent by then, even in the same poll.")
	})
}

// The whole chapter at once, over TCP, on chapter 3's executor.
func TestStep4_13_AnEchoServerReturnsEveryByte(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		r, l := newListener(t)
		client := dial(t, l)
		data := bytes.Repeat([]byte("0123456789"), 100_000)
		go func() {
			_, _ = client.Write(data)
			_ = client.CloseWrite()
		}()
		echoed := make(chan []byte)
		go func() {
			all, _ := io.ReadAll(client)
			echoed <- all
		}()

		harness.IfStuck("An echo server on this chapter's code stopped, with a client still waiting.")
		err := BlockOn(waker.NewExecutor(r), executor.Async(func(co *executor.Co) error {
			conn, err := executor.Try(co, l.Accept())
			if err != nil {
				return err
			}
			defer conn.Close()
			for buffer := make([]byte, 4096); err == nil; {
				var n int
				if n, err = executor.Try(co, conn.Read(buffer)); err == nil {
					_, err = executor.Try(co, conn.Write(buffer[:n]))
				}
			}
			return err
		}))
		require.ErrorIs(t, err, io.EOF, "The echo server must end because the client did, and for no other reason.")
		require.True(t, bytes.Equal(data, <-echoed), "The client did not get back what it sent.")
	})
}
