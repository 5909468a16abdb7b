package socket_test

import (
	"net"
	"net/netip"
	"syscall"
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

func TestDatagramsKeepTheirBoundariesAndTheirSender(t *testing.T) {
	for _, address := range []string{"127.0.0.1:0", "[::1]:0"} {
		t.Run(address, func(t *testing.T) {
			if trial, err := net.ListenPacket("udp", address); err != nil {
				t.Skip("this machine lacks the address:", err)
			} else {
				trial.Close()
			}
			inTask(t, func(t *testing.T, co *future.Co) {
				a, aAddr := listenUDP(t, co, address)
				b, bAddr := listenUDP(t, co, address)
				buf := make([]byte, 4)
				require.Error(t, future.Await(co, timer.TryTimeout(time.Millisecond, b.ReadFrom(buf))).Err)

				for _, text := range []string{"one", "", "four", "eleven"} {
					require.Equal(t, future.Result[int]{Value: len(text)}, future.Await(co, a.WriteTo([]byte(text), bAddr)))
				}
				for i, text := range []string{"one", "", "four", "elev"} {
					got, err := future.Try(co, b.ReadFrom(buf))
					require.NoError(t, err)
					assert.Equal(t, socket.Packet{Data: []byte(text), From: aAddr, Truncated: i == 3}, got)
				}
			})
		})
	}
}

func TestDialedUDPReadsEachDatagramAndHearsOfARefusal(t *testing.T) {
	inTask(t, func(t *testing.T, co *future.Co) {
		server, addr := listenUDP(t, co, "127.0.0.1:0")
		client, err := future.Try(co, socket.Dial("udp", addr.String()))
		require.NoError(t, err)
		buf := make([]byte, 8)
		future.Await(co, client.Write(nil))
		hello, err := future.Try(co, server.ReadFrom(buf))
		require.NoError(t, err)
		assert.Equal(t, client.LocalAddr().String(), hello.From.String())

		sizes := []int{1, 0, 2}
		for _, size := range sizes {
			future.Await(co, server.WriteTo(make([]byte, size), hello.From))
		}
		future.Await(co, timer.Sleep(2*time.Millisecond)) // no event is left to come
		for _, size := range sizes {
			assert.Equal(t, future.Result[int]{Value: size}, future.Await(co, client.Read(buf)))
		}

		server.Close()
		future.Await(co, client.Write(buf))
		assert.ErrorIs(t, future.Await(co, client.Read(buf)).Err, syscall.ECONNREFUSED)
	})
}

func TestUDPErrorsNameTheirCause(t *testing.T) {
	inTask(t, func(t *testing.T, co *future.Co) {
		c, addr := listenUDP(t, co, "127.0.0.1:0")
		_, err := socket.ListenPacket(co, "udp", addr.String())
		assert.ErrorIs(t, err, syscall.EADDRINUSE)
		_, err = socket.ListenPacket(co, "tcp", "127.0.0.1:0")
		assert.ErrorContains(t, err, "unknown network tcp")
		_, err = socket.Listen(co, "udp", "127.0.0.1:0")
		assert.ErrorContains(t, err, "unknown network udp")
		assert.ErrorIs(t, future.Await(co, c.WriteTo(make([]byte, 1<<16), addr)).Err, syscall.EMSGSIZE)
		assert.ErrorIs(t, future.Await(co, c.WriteTo(nil, netip.AddrPort{})).Err, syscall.EDESTADDRREQ)

		waiting := final.Spawn(co, c.ReadFrom(nil))
		future.Await(co, timer.Sleep(time.Millisecond))
		require.NoError(t, c.Close())
		assert.ErrorIs(t, future.Await(co, waiting).Value.Err, net.ErrClosed)
		assert.ErrorIs(t, c.Control(func(int) error { return nil }), net.ErrClosed)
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
		"failed dial": func(co *future.Co, _ *socket.PacketConn, _ netip.AddrPort) { future.Await(co, socket.Dial("", "")) },
	} {
		t.Run(name, func(t *testing.T) {
			runtimetest.EachWith(t, final.Config{Workers: 1, Budget: budget}, func(t *testing.T, rt *final.Runtime) {
				runtimetest.Run(t, rt, func(co *future.Co) {
					c, self := listenUDP(t, co, "127.0.0.1:0")
					for range calls {
						require.NoError(t, future.Await(co, c.WriteTo(nil, self)).Err)
					}
					made := 0
					looper := final.Spawn(co, runtimetest.Do(func(co *future.Co) {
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
