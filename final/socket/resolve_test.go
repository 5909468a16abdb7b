package socket_test

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/socket"
)

func TestAnEmptyHostResolvesToThisMachine(t *testing.T) {
	inTask(t, func(t *testing.T, co *future.Co) {
		for network, want := range map[string]string{"tcp": "127.0.0.1:80", "udp4": "127.0.0.1:80", "tcp6": "[::1]:80"} {
			assert.Equal(t, []netip.AddrPort{netip.MustParseAddrPort(want)}, future.Await(co, socket.Resolve(network, ":80")).Value)
		}
	})
}

func TestSlowLookUpHoldsNoWorkerAndEndsWhenDropped(t *testing.T) {
	runtimetest.EachWith(t, final.Config{Workers: 1}, func(t *testing.T, rt *final.Runtime) {
		asked, ask := context.WithCancel(t.Context())
		var canceled sync.WaitGroup
		canceled.Add(1)
		cancel := sync.OnceFunc(canceled.Done)
		useResolver(t, func(ctx context.Context) (net.Conn, error) {
			ask()
			<-ctx.Done()
			if errors.Is(ctx.Err(), context.Canceled) {
				cancel()
			}
			return nil, ctx.Err()
		})
		runtimetest.Run(t, rt, func(co *future.Co) {
			lookUp := final.Spawn(co, socket.Resolve("tcp", "edo.test.:80"))
			future.Await(co, final.SpawnBlocking(co, func() struct{} { return <-asked.Done() }))
			lookUp.Abort()
			assert.ErrorIs(t, future.Await(co, lookUp).Err, final.ErrCanceled)
			future.Await(co, final.SpawnBlocking(co, func() bool { canceled.Wait(); return true }))
		})
		require.NoError(t, rt.Close())
	})
}
