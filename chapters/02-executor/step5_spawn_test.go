package executor

import (
	"testing"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/probe"
)

func TestStep2_05_SpawnOnlyQueues(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		var e Executor
		var log turnLog
		for _, name := range []string{"A", "B", "C"} {
			Spawn(&e, log.future(t, name, 0))
		}
		require.True(t, log == "", "Spawn polled the future. It must only queue it: the caller may be a task in the middle of its own turn.")
		require.Equal(t, 3, e.queue.Len(), "Each Spawn must put one task in the queue.")
		for range 3 {
			e.RunNext()
		}
		require.Equal(t, "ABC", string(log), "Tasks run in the order in which they were spawned, whether or not anybody polls their handles.")
	})
}

func TestStep2_05_EachHandleGetsItsTasksValue(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		var e Executor
		number := Spawn(&e, probe.NewScript(t, "The first task", 1, 42))
		word := Spawn(&e, probe.NewScript(t, "The second task", 0, "edo"))
		require.True(t, number != nil && word != nil, "Spawn returned no handle, so nobody can ever get the task's value.")
		cx, _ := probe.NewContext()

		e.RunNext()
		_, ready := number.Poll(cx).Get()
		require.False(t, ready, "A handle was Ready while its task was still Pending.")

		e.RunNext()
		e.RunNext()
		n, ready := number.Poll(cx).Get()
		require.True(t, ready, "The task has finished, but its handle is still Pending. The task must mark the same handle that Spawn returned.")
		require.Equal(t, 42, n, "The handle does not hold its task's value.")
		w, _ := word.Poll(cx).Get()
		require.Equal(t, "edo", w, "The handle does not hold its task's value.")
	})
}

func TestStep2_05_ATaskMaySpawn(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		var e Executor
		var log turnLog
		parent := probe.NewScript(t, "The parent", 0, "")
		parent.OnPoll = func(*future.Context) {
			Spawn(&e, log.future(t, "c", 0))
			log += "P"
		}
		Spawn(&e, parent)
		Spawn(&e, log.future(t, "B", 0))
		for range 3 {
			e.RunNext()
		}
		require.Equal(t, "PBc", string(log), "P spawns c while B is waiting. A new task goes to the back, even when a task spawns it.")
	})
}
