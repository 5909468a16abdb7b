//go:build linux || windows

// Only these systems have neverAnswer, and a second loopback address.

package socket_test

import (
	"context"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/internal/sys"
	"github.com/edo/edo/final/internal/task"
	"github.com/edo/edo/final/socket"
	"github.com/edo/edo/final/timer"
)

func TestDialsAsNet(t *testing.T) { onEachSide(t, dialCases) }

var dialCases = cases{
	"the other family is tried when the first never answers": func(x *trial) {
		needIPv6(x)
		port := reservePort(x)
		neverAnswer(x, "[::1]:"+port)
		x.listen("tcp", "127.0.0.2:"+port) // 127.0.0.1 comes before it, and refuses
		x.note(x.dial("tcp", "all.test.:"+port).RemoteAddr())
	},
	"the first address that answers wins": func(x *trial) {
		port := reservePort(x)
		x.noteDial("tcp", "two.test.:"+port)
		x.listen("tcp", "127.0.0.2:"+port)
		x.noteDial("tcp", "two.test.:"+port)
	},
	"keep-alive times": func(x *trial) {
		_, client, server := x.pair("tcp", "127.0.0.1:0")
		for _, name := range keepAliveOptions {
			x.note(x.option(client, syscall.IPPROTO_TCP, name), x.option(server, syscall.IPPROTO_TCP, name))
		}
	},
}

func TestDialTriesOneMoreAddressEvery300ms(t *testing.T) {
	needIPv6(t)
	useNameServer(t)
	port := reservePort(t)
	for _, host := range []string{"[::1]", "127.0.0.1", "127.0.0.2"} {
		neverAnswer(t, host+":"+port)
	}
	for limit, tried := range map[time.Duration]int{299: 1, 301: 2, 599: 2, 601: 3, 9000: 3} {
		runtimetest.Run(t, runtimetest.Paused(t), func(co *future.Co) {
			in := task.Of(co)
			dial := socket.Dial("tcp", "all.test.:"+port)
			_, err := future.Try(co, timer.TryTimeout(limit*time.Millisecond, future.Borrow(dial)))
			require.ErrorIs(t, err, context.DeadlineExceeded)
			assert.Equal(t, tried, in.Reactor.Len(), "sockets after %d ms", limit)
			future.Drop(dial)
			assert.Zero(t, in.Reactor.Len(), "sockets after a drop")
			assert.Zero(t, in.Clock.Len(), "timers after a drop")
		})
	}
}

func TestSilenceIsFollowedByTheOtherFamilyAndTheLoserIsClosed(t *testing.T) {
	needIPv6(t)
	port := reservePort(t)
	neverAnswer(t, "127.0.0.1:"+port)
	runtimetest.Run(t, runtimetest.Paused(t), func(co *future.Co) {
		for _, host := range []string{"127.0.0.2", "[::1]"} {
			require.NoError(t, errOf(socket.Listen(co, "tcp", host+":"+port)))
		}
		conn, err := future.Try(co, socket.ConnectAny("127.0.0.1:"+port, "127.0.0.2:"+port, "[::1]:"+port))
		require.NoError(t, err)
		assert.Equal(t, "[::1]:"+port, conn.RemoteAddr().String())
		assert.Equal(t, 3, task.Of(co).Reactor.Len(), "two listeners and the winner")
		assert.Zero(t, task.Of(co).Clock.Len())
	})
}

func TestWithoutTimersOnlyAFailureMovesADialOn(t *testing.T) {
	useNameServer(t)
	runtimetest.EachWith(t, final.Config{DisableTime: true}, func(t *testing.T, rt *final.Runtime) {
		port := reservePort(t)
		runtimetest.Run(t, rt, func(co *future.Co) {
			assert.ErrorIs(t, future.Await(co, socket.Dial("tcp", "two.test.:"+port)).Err, sys.ECONNREFUSED)
			require.NoError(t, errOf(socket.Listen(co, "tcp", "127.0.0.2:"+port)))
			assert.NoError(t, future.Await(co, socket.Dial("tcp", "two.test.:"+port)).Err)
		})
	})
}
