package executor

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/probe"
)

const blockOnHangs = "BlockOn did not return. It must run the queue until its own future has finished, and no longer: other tasks may never finish."

func TestStep2_06_ReturnsTheValue(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		harness.IfStuck(blockOnHangs)
		var e Executor
		for _, pendings := range []int{0, 1, 5000} {
			f := probe.NewScript(t, "The future", pendings, 2*pendings)
			got := BlockOn(&e, f)
			require.Equal(t, pendings+1, f.Polls(), "BlockOn returned before its future had finished. The numbers show how many polls the future needed, and how many it got.")
			require.Equal(t, 2*pendings, got, "BlockOn did not return its future's value.")
		}
	})
}

func TestStep2_06_OtherTasksRunMeanwhile(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		harness.IfStuck(blockOnHangs)
		var e Executor
		var log turnLog
		Spawn(&e, log.future(t, "A", 1))
		BlockOn(&e, log.future(t, "F", 2))
		require.Equal(t, "AFAFF", string(log), "BlockOn's future F must take its turn in the queue with task A. If it waited for A's handle, and A got no turns, it would wait for ever.")
	})
}

func TestStep2_06_DoesNotWaitForTheRest(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		harness.IfStuck(blockOnHangs)
		var e Executor
		var log turnLog
		Spawn(&e, log.future(t, "A", 5))
		BlockOn(&e, log.future(t, "F", 1))
		require.Equal(t, "AFAF", string(log), "BlockOn went on polling after its future F had finished. It must return at once, since another task may never finish.")
		require.Equal(t, 1, e.queue.Len(), "Task A has not finished, so it must still be in the queue.")
	})
}

func TestStep2_06_ItsFutureGetsNoExtraTurns(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		harness.IfStuck(blockOnHangs)
		var e Executor
		var log turnLog
		Spawn(&e, log.future(t, "A", 5))
		Spawn(&e, log.future(t, "B", 5))
		BlockOn(&e, log.future(t, "F", 1))
		require.Equal(t, "ABFABF", string(log), "BlockOn's future F must be a task like A and B, with one turn in each lap.")
	})
}
