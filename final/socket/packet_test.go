package socket_test

import (
	"context"
	"net"
	"net/netip"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/internal/runtimetest/sockettest"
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
		require.Error(t, future.Await(co, timer.TryTimeout(time.Millisecond, c.ReadFrom(nil))).Err, "an empty read waits too")
		require.NoError(t, future.Await(co, c.WriteTo([]byte("one"), self)).Err)
		assert.Equal(t, "one", string(future.Await(co, c.ReadFrom(buf)).Value.Data))
	})
}

func TestADatagramThatDoesNotFitIsCutAndTheNextIsWhole(t *testing.T) {
	inTask(t, func(t *testing.T, co *future.Co) {
		server, addr := listenUDP(t, co, "127.0.0.1:0")
		client, err := future.Try(co, socket.Dial("udp", addr.String()))
		require.NoError(t, err)
		from, buf := client.LocalAddr().(*net.UDPAddr).AddrPort(), make([]byte, 4)
		texts := []string{"one", "", "eleven", "four"}
		for _, text := range texts {
			require.Equal(t, future.Ok(len(text)), future.Await(co, client.Write([]byte(text))))
			require.Equal(t, future.Ok(len(text)), future.Await(co, server.WriteTo([]byte(text), from)))
		}
		for _, text := range texts {
			fits := text[:min(len(text), len(buf))]
			assert.Equal(t, future.Ok(socket.Packet{Data: []byte(fits), From: from, Truncated: fits != text}), future.Await(co, server.ReadFrom(buf)))
			n, err := future.Try(co, client.Read(buf))
			require.NoError(t, err)
			assert.Equal(t, fits, string(buf[:n]))
		}
		for _, size := range []int{1 << 16, 1 << 20} {
			assert.ErrorIs(t, future.Await(co, client.Write(make([]byte, size))).Err, sockettest.EMSGSIZE)
			assert.ErrorIs(t, future.Await(co, server.WriteTo(make([]byte, size), from)).Err, sockettest.EMSGSIZE)
		}
	})
}

// Unless it is told not to, Windows fails the next read.
func TestADatagramThatIsRefusedDoesNotDisturbAServer(t *testing.T) {
	inTask(t, func(t *testing.T, co *future.Co) {
		server, self := listenUDP(t, co, "127.0.0.1:0")
		require.NoError(t, future.Await(co, server.WriteTo([]byte("lost"), refuser(t, co))).Err)
		buf := make([]byte, 8)
		assert.ErrorIs(t, future.Await(co, timer.TryTimeout(10*time.Millisecond, server.ReadFrom(buf))).Err, context.DeadlineExceeded)
		require.NoError(t, future.Await(co, server.WriteTo([]byte("next"), self)).Err)
		assert.Equal(t, "next", string(future.Await(co, server.ReadFrom(buf)).Value.Data))
	})
}

// refuser returns the address of a socket that refuses all but its own peer.
func refuser(t *testing.T, co *future.Co) netip.AddrPort {
	_, peer := listenUDP(t, co, "127.0.0.1:0")
	c, err := future.Try(co, socket.Dial("udp", peer.String()))
	require.NoError(t, err)
	return c.LocalAddr().(*net.UDPAddr).AddrPort()
}

func TestAWildcardSocketServesBothFamilies(t *testing.T) {
	needIPv6(t)
	inTask(t, func(t *testing.T, co *future.Co) {
		server, every := listenUDP(t, co, ":0")
		for _, address := range []string{"127.0.0.1:0", "[::1]:0"} {
			client, from := listenUDP(t, co, address)
			require.NoError(t, future.Await(co, client.WriteTo([]byte("ping"), netip.AddrPortFrom(from.Addr(), every.Port()))).Err)
			require.Equal(t, from, future.Await(co, server.ReadFrom(make([]byte, 8))).Value.From)
			require.NoError(t, future.Await(co, server.WriteTo([]byte("pong"), from)).Err)
			assert.Equal(t, "pong", string(future.Await(co, client.ReadFrom(make([]byte, 8))).Value.Data))
		}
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
