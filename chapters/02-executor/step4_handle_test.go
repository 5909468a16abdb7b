package executor

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/probe"
)

func TestStep2_04_PendingUntilTheTaskFinishes(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		harness.IfStuck("The handle's Poll did not return. The task that it waits for runs on this same goroutine, and cannot run until that Poll returns.")
		handle := new(JoinHandle[int])
		for range 2 {
			cx, waker := probe.NewContext()
			_, ready := handle.Poll(cx).Get()
			require.False(t, ready, "The handle was Ready before its task had finished.")
			require.True(t, waker.Wakes() > 0, "The handle returned Pending and did not wake its waker. A caller that waits to be asked would never poll it again.")
		}
	})
}

func TestStep2_04_ReadyWithTheValue(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for _, value := range []int{42, 0} {
			handle := &JoinHandle[int]{value: value, finished: true}
			cx, waker := probe.NewContext()
			got, ready := handle.Poll(cx).Get()
			require.True(t, ready, "The task has finished, with %d, but its handle is Pending.", value)
			require.Equal(t, value, got, "The handle did not return its task's value.")
			require.Zero(t, waker.Wakes(), "The poll that returned Ready also woke the waker. That asks for another poll, and a finished future must never get one.")
		}
	})
}
