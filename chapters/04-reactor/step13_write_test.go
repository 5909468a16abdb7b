package reactor

import (
	"bytes"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	executor "github.com/edo/edo/chapters/02-executor"
	waker "github.com/edo/edo/chapters/03-waker"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/probe"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

// narrowConn is newConn with a send buffer of a few kilobytes, and data that is
// many times that. No single unix.Write can take it all.
func narrowConn(t *testing.T) (r *Reactor, c *Conn, peer int, data []byte) {
	r, c, peer = newConn(t)
	require.NoError(t, unix.SetsockoptInt(c.source.fd, unix.SOL_SOCKET, unix.SO_SNDBUF, 4096))
	data = make([]byte, 256<<10)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return r, c, peer, data
}

// drain reads all that has arrived at fd.
func drain(fd int) []byte {
	all, buffer := []byte{}, make([]byte, 64<<10)
	for {
		n, _ := unix.Read(fd, buffer)
		if n <= 0 {
			return all
		}
		all = append(all, buffer[:n]...)
	}
}

func TestStep4_13_WriteSendsItsDataWhenPolled(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		r, c, peer := newConn(t)
		r.Park(0)
		for _, text := range []string{"hello", "!", ""} {
			write := c.Write([]byte(text))
			require.Empty(t, drain(peer), "Write sent data before it was polled. A future does nothing by itself.")
			n, err := finish(t, r, "Write", write)
			require.NoError(t, err, "The socket has room, and Write failed.")
			require.Equal(t, text, string(drain(peer)), "The peer did not get what was written.")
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
			got = append(got, drain(peer)...)
			require.True(t, bytes.HasPrefix(data, got), "The peer got bytes twice, or out of order. Each unix.Write must start where the last one stopped, even in a later poll.")
			if ready {
				refuseEAGAIN(t, result.Err)
				require.NoError(t, result.Err, "The socket was only full, and Write failed.")
				require.True(t, len(got) == len(data), "Write finished, but bytes were lost: the peer got only the start of the data. The kernel takes what fits, and a short write is not a whole one.")
				require.Equal(t, len(data), result.Value, "Write must give the number of bytes sent in all, over every poll.")
				return
			}
			require.False(t, strings.Contains(bits(&c.source.readiness), named(Writable)), "Write returned Pending though the socket still counts as Writable. Only after EAGAIN is a new event certain, so go on until pollIO is Pending.")
			r.Park(0)
			require.True(t, w.Wakes() > 0, "Write returned Pending and nobody holds its waker: the peer made room, and no wake came. Only a Pending from pollIO, in the Writable direction, arranges one.")
		}
	})
}

func TestStep4_13_APeerThatLeavesEndsTheWrite(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		r, c, peer, data := narrowConn(t)
		write := c.Write(data)
		settle(t, r, write, "Write is Ready though the socket is full and most of the data is unsent.")
		got := drain(peer)
		require.NoError(t, unix.Close(peer))

		n, err := finish(t, r, "A Write whose peer has gone", write)
		require.Error(t, err, "The peer left in the middle of a Write, and Write gave no error.")
		require.Equal(t, len(got), n, "With its error, Write must give the number of bytes that it had sent by then.\nWith an error, pollIO's value is zero, whatever the call returned. So put your own count in the Result.")
	})
}

// No socket can be told to take a few bytes and then fail, so a file that is about
// to reach the process's size limit stands in for one.
func TestStep4_13_AShortWriteIsNotEAGAIN(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		const limit, room = 16 << 20, 3
		file, err := os.Create(filepath.Join(t.TempDir(), "wire"))
		require.NoError(t, err)
		defer file.Close()
		start, err := file.Seek(limit-room, io.SeekStart)
		require.NoError(t, err)
		s, _ := fakeSource(Writable)
		s.fd = int(file.Fd())

		var usual unix.Rlimit
		require.NoError(t, unix.Getrlimit(unix.RLIMIT_FSIZE, &usual))
		require.NoError(t, unix.Setrlimit(unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: limit, Max: usual.Max}))
		cx, _ := probe.NewContext()
		result, ready := (&Conn{source: s}).Write([]byte("hello")).Poll(cx).Get()
		require.NoError(t, unix.Setrlimit(unix.RLIMIT_FSIZE, &usual))

		require.True(t, ready, "The kernel took a part of the data, and Write waits as if it had said EAGAIN. It had not, so no event need ever come.\nA write can be short because the next one will fail. Only that next write can tell.")
		require.Error(t, result.Err, "The kernel took a part of the data and refused the rest, and Write gave no error.")
		end, err := file.Seek(0, io.SeekCurrent)
		require.NoError(t, err)
		require.Equal(t, int(end-start), result.Value, "With its error, Write must give the number of bytes that it had sent by then, even in the same poll.")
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
