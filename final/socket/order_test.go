//go:build (linux || darwin || freebsd) && !edo_poll

package socket_test

import (
	"net"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/socket"
	"github.com/edo/edo/final/timer"
)

// There are more readers than a ring holds.
func TestABurstIsServedInOrder(t *testing.T) {
	t.Chdir(t.TempDir())
	rt := runtimetest.New(t, final.Config{CurrentThread: true})
	listener, err := socket.Listen(rt, "unix", path)
	require.NoError(t, err)
	runtimetest.Run(t, rt, func(co *future.Co) {
		var readers final.JoinSet[struct{}]
		var served []int
		clients := make([]net.Conn, 400)
		for i := range clients {
			clients[i], err = net.Dial("unix", listener.Addr().String())
			require.NoError(t, err)
			defer clients[i].Close()
			conn, err := future.Try(co, listener.Accept())
			require.NoError(t, err)
			readers.Spawn(co, future.Do(func(co *future.Co) {
				future.Await(co, conn.Read(make([]byte, 1)))
				served = append(served, i)
			}))
			future.Await(co, future.Yield())
		}
		future.Await(co, timer.Sleep(time.Millisecond)) // the driver has no old news left

		for _, client := range clients {
			_, err := client.Write([]byte{0})
			require.NoError(t, err)
		}
		for readers.Len() > 0 {
			future.Await(co, readers.Next())
		}
		assert.IsIncreasing(t, served)
	})
}
