package process

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/cancel"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/internal/runtimetest/processtest"
	"github.com/edo/edo/final/internal/task"
)

// Systems with no pidfd go this way. On Linux, nothing else does.
func TestChildIsWatchedOnAThread(t *testing.T) {
	runtimetest.Each(t, func(t *testing.T, rt *final.Runtime) {
		start := func(role string) *Child {
			c := &Child{cmd: processtest.Self(t, role), reaped: cancel.New(context.Background())}
			require.NoError(t, c.cmd.Start())
			require.NoError(t, c.watchOnThread(task.Of(rt).Reactor))
			return c
		}
		failed, dropped, forgotten := start("fail"), start("idle"), start("idle")
		runtimetest.Run(t, rt, func(co *future.Co) {
			assert.EqualError(t, future.Await(co, failed.Wait()), "exit status 3")
			dropped.Drop()
			assert.EqualError(t, future.Await(co, dropped.Wait()), processtest.Killed)
		})
		require.False(t, processtest.Gone(forgotten.cmd))
		require.NoError(t, rt.Close())
		assert.True(t, processtest.Gone(forgotten.cmd))
	})
}
