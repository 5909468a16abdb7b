//go:build slow

package soak

import (
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/socket"
	"github.com/edo/edo/final/stream"
	"github.com/edo/edo/final/timer"
)

func TestLongerSoak(t *testing.T) { soakEach(t, 2, 500) }

func Test9000ConnectionsAreServedBesideAMillionSleepers(t *testing.T) {
	const connections, batch, sleepers = 9000, 100, 1_000_000 // a batch fits the smallest backlog
	if limit := descriptorLimit(t); limit < 2*connections+100 && os.Getenv("CI") == "" {
		t.Skipf("both ends of %d connections do not fit in ulimit -n %d", connections, limit)
	}

	for name, config := range map[string]final.Config{"multi-thread": {Workers: 2}, "current-thread": {CurrentThread: true}} {
		t.Run(name, func(t *testing.T) {
			l := open(t, config)
			listener, err := socket.Listen(l.rt, "tcp", "127.0.0.1:0")
			require.NoError(t, err)
			final.Spawn(l.rt, echoAll(listener)).Drop()

			runtimetest.Run(t, l.rt, func(co *future.Co) {
				for range sleepers {
					final.Spawn(co, timer.Sleep(time.Hour)).Drop()
				}
				until(co, func() bool { return l.timers.Len() == sleepers })

				var conns []*socket.Conn
				for len(conns) < connections {
					dials := make([]future.Future[future.Result[*socket.Conn]], batch)
					for i := range dials {
						dials[i] = socket.Dial("tcp", listener.Addr().String())
					}
					more, err := future.Try(co, future.TryJoin(dials...))
					require.NoError(t, err)
					conns = append(conns, more...)
					until(co, func() bool { return l.sockets.Len() == 1+2*len(conns) })
				}

				var clients final.JoinSet[error]
				for _, conn := range conns {
					clients.Spawn(co, converse(conn))
				}
				for clients.Len() > 0 {
					require.Zero(t, future.Await(co, clients.Next()))
				}
				require.Equal(t, 1+2*connections, l.sockets.Len())
				require.Equal(t, sleepers, l.timers.Len())
			})
			l.close()
		})
	}
}

func converse(conn *socket.Conn) future.Future[error] {
	return future.Async(func(co *future.Co) error {
		replies := stream.NewBufferedReader(conn)
		for round := range 3 {
			text := fmt.Sprint(conn.LocalAddr(), round)
			future.Await(co, conn.Write([]byte(text)))
			if got, err := future.Try(co, replies.ReadFull(len(text))); string(got) != text {
				return fmt.Errorf("sent %q and got %q: %w", text, got, err)
			}
		}
		return nil
	})
}
