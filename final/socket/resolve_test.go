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

// useResolver has dial stand in for every name server, so no query leaves the process.
func useResolver(t *testing.T, dial func(context.Context) error) {
	usual := net.DefaultResolver
	t.Cleanup(func() { net.DefaultResolver = usual })
	net.DefaultResolver = &net.Resolver{PreferGo: true, Dial: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return nil, dial(ctx)
	}}
}

func TestResolve(t *testing.T) {
	useResolver(t, func(context.Context) error { return errors.New("the name server is down") })
	inTask(t, func(t *testing.T, co *future.Co) {
		for _, address := range []string{"localhost:80", ":80", "127.0.0.1:80"} {
			addrs, err := future.Try(co, socket.Resolve("tcp4", address))
			require.NoError(t, err)
			assert.Contains(t, addrs, netip.MustParseAddrPort("127.0.0.1:80"))
		}
		var dnsErr *net.DNSError
		require.ErrorAs(t, future.Await(co, socket.Dial("tcp", "edo.test.:80")).Err, &dnsErr)
		assert.ErrorContains(t, dnsErr, "the name server is down")
		assert.ErrorContains(t, future.Await(co, socket.Resolve("unix", "x")).Err, "unknown network unix")
	})
}

func TestSlowLookUpHoldsNoWorkerAndEndsWhenDropped(t *testing.T) {
	runtimetest.EachWith(t, final.Config{Workers: 1}, func(t *testing.T, rt *final.Runtime) {
		asked, ask := context.WithCancel(t.Context())
		var canceled sync.WaitGroup
		canceled.Add(1)
		cancel := sync.OnceFunc(canceled.Done)
		useResolver(t, func(ctx context.Context) error {
			ask()
			<-ctx.Done()
			if errors.Is(ctx.Err(), context.Canceled) {
				cancel()
			}
			return ctx.Err()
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
