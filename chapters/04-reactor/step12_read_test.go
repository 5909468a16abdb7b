package reactor

import (
	"io"
	"net"
	"testing"

	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/socktest"
	"github.com/stretchr/testify/require"
)

func TestStep4_12_ReadWaitsForTheFirstByteOnly(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		r, c, peer := newConn(t)
		buffer := make([]byte, 64)
		for _, text := range []string{"hello", "!"} {
			read := c.Read(buffer)
			w := settle(t, r, read, socktest.Local("Read is Ready though nothing has arrived, and the peer is still there.\nThen unix.Read gives -1 and EAGAIN, which pollIO must get to see. That is not the end of the stream."))
			socktest.Send(t, peer, c.source.fd, text)
			r.Park(0)
			require.True(t, w.Wakes() > 0, "Data arrived, and the task that waits in Read was not woken. Is it waiting in the right direction?")

			n, err := finish(t, r, "A Read with a buffer larger than the data", read)
			require.NoError(t, err, "Data has arrived, and Read failed.")
			require.Equal(t, len(text), n, "Read must give the number of bytes that it put in the buffer.")
			require.Equal(t, text, string(buffer[:n]), "The data is not at the start of the caller's buffer.")
		}
	})
}

func TestStep4_12_OneEdgeServesManyReads(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		r, c, peer := newConn(t)
		socktest.Send(t, peer, c.source.fd, "abcdef")
		r.Park(0)
		c.Read(make([]byte, 2)) // never polled
		for _, want := range []string{"ab", "cd", "ef"} {
			buffer := make([]byte, 2)
			_, err := finish(t, r, "A Read of what an earlier one left", c.Read(buffer))
			require.NoError(t, err)
			require.Equal(t, want, string(buffer), "Bytes were lost. A Read takes no more than its buffer holds, and takes nothing until it is polled.")
		}
	})
}

func TestStep4_12_TheEndOfTheStreamIsEOF(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		r, c, peer := newConn(t)
		socktest.Send(t, peer, c.source.fd, "bye")
		socktest.CloseWrite(t, peer)
		buffer := make([]byte, 64)
		_, err := finish(t, r, "Read", c.Read(buffer))
		require.NoError(t, err, "The peer sent data before it closed, and that must be read first.")

		n, err := finish(t, r, "A Read after the peer closed", c.Read(buffer[:1]))
		require.True(t, err == io.EOF, "The peer has closed its side, and Read did not give io.EOF. A loop of reads would get zero bytes for ever.\n  its error: %v", err) //nolint:errorlint // callers compare with ==
		require.Zero(t, n, "At the end of the stream there are no bytes.")
	})
}

func TestStep4_12_AFailureIsNotTheEnd(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		r, l := newListener(t)
		client := dial(t, l)
		c, err := finish(t, r, "Accept", l.Accept())
		require.NoError(t, err)
		require.NoError(t, client.SetLinger(0)) // so that Close resets the connection
		require.NoError(t, client.Close())

		_, err = finish(t, r, "A Read after the peer reset the connection", c.Read(make([]byte, 64)))
		require.ErrorIs(t, err, socktest.ECONNRESET, "The connection failed, and Read did not give the kernel's error. With io.EOF or no error, the caller would not know that bytes may be missing.")
	})
}

func TestStep4_12_AnEmptyBufferIsNotTheEnd(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		r, c, peer := newConn(t)
		socktest.Send(t, peer, c.source.fd, "hello")
		n, err := finish(t, r, "A Read into an empty buffer", c.Read(nil))
		require.NoError(t, err, "A Read into an empty buffer gave an error. It got zero bytes because it asked for none: the peer is still there.")
		require.Zero(t, n)
	})
}

func TestStep4_12_CloseEndsAWaitingRead(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		r, c, _ := newConn(t)
		read := c.Read(make([]byte, 64))
		settle(t, r, read, "Read is Ready though nothing has arrived.")
		c.Close()
		_, err := finish(t, r, "A Read on a closed Conn", read)
		require.ErrorIs(t, err, net.ErrClosed, "A Read on a closed Conn must give pollIO's error, which is not the peer's io.EOF.")
	})
}
