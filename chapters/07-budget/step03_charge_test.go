package budget

import (
	"testing"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
	waker "github.com/edo/edo/chapters/03-waker"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/probe"
)

func TestStep7_03_ACompletedOperationCostsOne(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for _, units := range []int{PerPoll, 1} {
			cx, left, w := withBudget(units)
			require.Equal(t, future.Ready(7), Charge(probe.NewScript(t, "The operation", 0, 7)).Poll(cx), "The operation is Ready with 7, and there is a unit to pay for it.")
			require.Equal(t, units-1, *left, "An operation that completes costs exactly one unit.")
			require.Zero(t, w.Wakes(), "The task was woken, though its operation completed.")
		}
	})
}

func TestStep7_03_WithNoUnitTheOperationIsNotTried(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		operation := probe.NewScript(t, "The operation", 0, 7)
		charged := Charge(operation)
		cx, left, w := withBudget(0)
		answer := charged.Poll(cx)
		require.Zero(t, operation.Polls(), "The operation was tried with an empty budget. Ask first: bytes that have been read cannot be put back.")
		require.False(t, isReady(answer), "With an empty budget the answer must be Pending.")
		require.Zero(t, *left, "A unit was given back that was never taken. The task would find one for its next operation.")
		require.True(t, w.Wakes() > 0, "The task returned Pending and nobody holds its waker. spend wakes it: was it called?")

		cx, _, _ = withBudget(PerPoll)
		require.Equal(t, future.Ready(7), charged.Poll(cx), "In the next poll, with a new budget, the operation must complete.")
	})
}

func TestStep7_03_ALateResourceIsReached(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		cx, _, _ := withBudget(PerPoll)
		for range 199 {
			Charge(idle(t, "A quiet socket", 0)).Poll(cx)
		}
		require.True(t, isReady(Charge(lucky()).Poll(cx)),
			"A task polled 200 sockets in turn. Only the last had data, and it was never reached.\nThe quiet ones used up the budget, as they will in every poll. Give back the unit for a Pending.")
	})
}

func TestStep7_03_PendingIsFree(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for _, units := range []int{PerPoll, 5, 1} {
			operation := idle(t, "The operation", 7)
			cx, left, w := withBudget(units)
			require.False(t, isReady(Charge(operation).Poll(cx)), "The operation is Pending, and the answer must be too.")
			require.Equal(t, 1, operation.Polls(), "The operation must be polled once.")
			require.True(t, operation.Contexts()[0] == cx, "The operation must be polled with cx itself.")
			require.Equal(t, units, *left, "After a Pending the budget must be just what it was before.")
			require.Zero(t, w.Wakes(), "The task was woken though its operation is waiting. That is spinning: the operation has the waker.")
		}
	})
}

func TestStep7_03_OnlyOneUnitIsRefunded(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		cx, left, _ := withBudget(10)
		Charge(future.Func[int](func(cx *future.Context) future.Poll[int] {
			spend(cx)
			spend(cx)
			return future.Pending[int]()
		})).Poll(cx)
		require.Equal(t, 8, *left, "Of 10 units, the inner future spent 2 itself, and was then Pending. Give back only the one that Charge took.\nPutting back the old count would make that work free.")
	})
}

func TestStep7_03_TheInnerFutureWantsTheLastUnit(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		operation := probe.NewScript(t, "The operation", 0, 7)
		cx, left, _ := withBudget(1)
		answer := Charge(Charge(operation)).Poll(cx)
		require.GreaterOrEqual(t, *left, 0, "One unit was left, and both the inner future and Charge took it. A budget below zero is never seen to be empty.")
		require.Equal(t, operation.Polls() > 0, isReady(answer), "One unit was left, and the inner future wanted it too. If the operation was tried, its value must be returned: it cannot be put back.")
	})
}

func TestStep7_03_ItWorksWithNoBudget(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		harness.IfStuck("This Context has no budget, so there is no counter to give a unit back to.")
		charged := Charge(probe.NewScript(t, "The operation", 1, 7))
		require.False(t, isReady(charged.Poll(unlimited())), "The operation is Pending, and the answer must be too.")
		require.Equal(t, future.Ready(7), charged.Poll(unlimited()), "With no budget there is no limit, and the answer is the operation's.")
	})
}

func TestStep7_03_ALuckyTaskTakesTurns(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		e := waker.NewExecutor(waker.NewCondParker())
		done := 0
		waker.Spawn(e, nil, Budgeted(executor.Async(func(co *executor.Co) struct{} {
			for ; done < 300; done++ {
				executor.Await(co, Charge(lucky()))
			}
			return struct{}{}
		})))
		var after []int
		for len(after) < 10 && e.RunNext() {
			after = append(after, done)
		}
		require.Equal(t, []int{128, 256, 300}, after, "A task made 300 operations that never wait. These are how many it had made at the end of each poll.")
	})
}
