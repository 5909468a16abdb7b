//go:build unix

package socket_test

import (
	"errors"
	"net"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/socket"
)

func unixPair(t *testing.T, co *future.Co) (client, server *socket.Conn) {
	l, err := socket.Listen(co, "unix", path)
	require.NoError(t, err)
	conns, err := future.Try(co, future.TryJoin(socket.Dial("unix", path), l.Accept()))
	require.NoError(t, err)
	return conns[0], conns[1]
}

func TestBytesBehindAPassedDescriptorAreNotStranded(t *testing.T) {
	t.Chdir(t.TempDir())
	inTask(t, func(t *testing.T, co *future.Co) {
		client, server := unixPair(t, co)
		checkShortRead(t, co, client, server, func(fd int) error { return unix.Sendmsg(fd, []byte("a"), unix.UnixRights(fd), nil, 0) })
	})
}

func TestUnixDatagramsCannotBeAdopted(t *testing.T) {
	t.Chdir(t.TempDir())
	datagrams, err := net.ListenPacket("unixgram", path)
	require.NoError(t, err)
	defer datagrams.Close()
	rt := runtimetest.New(t, final.Config{Workers: 1})
	assert.ErrorContains(t, errOf(socket.Adopt(rt, netDial(t, datagrams.LocalAddr()))), "unknown network unixgram")
}

func TestWithNoDescriptorFreeNothingIsAdoptedOrClosed(t *testing.T) {
	t.Chdir(t.TempDir())
	rt := runtimetest.New(t, final.Config{Workers: 1})
	for _, kind := range streams() {
		l := netListen(t, kind[0], kind[1])
		c := netDial(t, l.Addr())
		restore := denyDescriptors(t)
		checkRefused(t, rt, c, l, "too many open files")
		restore()
		netDial(t, l.Addr())
		assert.NoError(t, errors.Join(c.Close(), l.Close()))
	}
}

func TestASocketThatIsNotAdoptedKeepsItsLinger(t *testing.T) {
	c := netDial(t, netListen(t, "tcp", "127.0.0.1:0").Addr()).(*net.TCPConn)
	require.NoError(t, c.SetLinger(5))
	rt := runtimetest.New(t, final.Config{Workers: 1})
	require.NoError(t, rt.Close())
	require.Error(t, errOf(socket.Adopt(rt, c)))
	assert.NotZero(t, (&trial{T: t}).option(netConn{c, raw{c}}, unix.SOL_SOCKET, unix.SO_LINGER))
}
