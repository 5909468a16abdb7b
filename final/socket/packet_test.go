package socket_test

import (
	"net"
	"net/netip"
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

func listenUDP(t *testing.T, s future.Scope, address string) (*socket.PacketConn, netip.AddrPort) {
	c, err := socket.ListenPacket(s, "udp", address)
	require.NoError(t, err)
	return c, c.LocalAddr().(*net.UDPAddr).AddrPort()
}

func TestDroppedReadFromLosesNothing(t *testing.T) {
	inTask(t, func(t *testing.T, co *future.Co) {
		c, self := listenUDP(t, co, "127.0.0.1:0")
		buf := make([]byte, 4)
		require.Error(t, future.Await(co, timer.TryTimeout(time.Millisecond, c.ReadFrom(buf))).Err)
		require.NoError(t, future.Await(co, c.WriteTo([]byte("one"), self)).Err)
		assert.Equal(t, "one", string(future.Await(co, c.ReadFrom(buf)).Value.Data))
	})
}

func TestLoopOnACallThatAlwaysFinishesAtOnceLetsOthersRun(t *testing.T) {
	const budget, calls = 4, 40
	type step = func(co *future.Co, c *socket.PacketConn, self netip.AddrPort)
	for name, call := range map[string]step{
		"send": func(co *future.Co, c *socket.PacketConn, self netip.AddrPort) { future.Await(co, c.WriteTo(nil, self)) },
		"failed send": func(co *future.Co, c *socket.PacketConn, _ netip.AddrPort) {
			future.Await(co, c.WriteTo(nil, netip.AddrPort{}))
		},
		"receive": func(co *future.Co, c *socket.PacketConn, _ netip.AddrPort) { future.Await(co, c.ReadFrom(nil)) },
		"failed receive": func(co *future.Co, c *socket.PacketConn, _ netip.AddrPort) {
			c.Close()
			future.Await(co, c.ReadFrom(nil))
		},
		"failed dial":     func(co *future.Co, _ *socket.PacketConn, _ netip.AddrPort) { future.Await(co, socket.Dial("", "")) },
		"dial of no path": func(co *future.Co, _ *socket.PacketConn, _ netip.AddrPort) { future.Await(co, socket.Dial("unix", "")) },
		"dial of a bad path": func(co *future.Co, _ *socket.PacketConn, _ netip.AddrPort) {
			future.Await(co, socket.Dial("unix", "no/such/folder"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			runtimetest.EachWith(t, final.Config{Workers: 1, Budget: budget}, func(t *testing.T, rt *final.Runtime) {
				runtimetest.Run(t, rt, func(co *future.Co) {
					c, self := listenUDP(t, co, "127.0.0.1:0")
					for range calls {
						require.NoError(t, future.Await(co, c.WriteTo(nil, self)).Err)
					}
					made := 0
					looper := final.Spawn(co, future.Do(func(co *future.Co) {
						for ; made < calls; made++ {
							call(co, c, self)
						}
					}))
					for seen := 0; !looper.Done(); seen = made {
						future.Await(co, future.Yield())
						require.LessOrEqual(t, made-seen, 2*budget, "calls between two of this task's turns")
					}
				})
			})
		})
	}
}
