package budget

import (
	"testing"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/probe"
)

// budgetOf returns the counter in the Context that an inner future was given.
func budgetOf(t *testing.T, cx *future.Context) *int {
	t.Helper()
	left, limited := remaining.From(cx)
	require.True(t, limited && left != nil, "The inner future's Context has no budget. remaining.With does not change cx: it returns a new Context, and that is the one to pass on.")
	return left
}

func TestStep7_01_EveryPollStartsFull(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		inner := idle(t, "The inner future", 0)
		inner.OnPoll = func(cx *future.Context) {
			left := budgetOf(t, cx)
			require.Equal(t, PerPoll, *left, "Poll %d did not start with a full budget. The limit is on one poll, not on the task's life.", inner.Polls())
			*left -= 100
		}
		root := Budgeted(inner)
		for polls := 1; polls <= 3; polls++ {
			root.Poll(unlimited())
			require.Equal(t, polls, inner.Polls(), "Each poll of the root must poll the inner future once.")
		}
	})
}

func TestStep7_01_ItAnswersAsTheInnerFutureDoes(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		inner := idle(t, "The inner future", 7)
		root := Budgeted(inner)
		cx, w := probe.NewContext()
		require.False(t, isReady(root.Poll(cx)), "The root is Ready, though the inner future is Pending.")
		require.Zero(t, w.Wakes(), "The root woke its own task. That is spinning: waking is the inner future's job.")
		inner.Finish()
		require.Equal(t, 1, w.Wakes(), "The inner future's wake did not reach the task. Its Context must carry cx's waker.")
		require.Equal(t, future.Ready(7), root.Poll(cx), "The inner future is Ready with 7, and the root must say the same.")
	})
}

func TestStep7_01_TheContextKeepsItsOtherValues(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		var worker future.Key[int]
		inner := idle(t, "The inner future", 0)
		Budgeted(inner).Poll(worker.With(unlimited(), 3))
		_, kept := worker.From(inner.Contexts()[0])
		require.True(t, kept, "A value that cx carried has been lost. Chapter 6's worker travels that way, so add the budget to cx itself.")
	})
}

func TestStep7_01_EachTaskHasItsOwn(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		other := Budgeted(idle(t, "The other task", 0))
		inner := idle(t, "The inner future", 0)
		inner.OnPoll = func(cx *future.Context) {
			left := budgetOf(t, cx)
			*left = 5
			other.Poll(unlimited()) // as another worker might, at this very moment
			require.Equal(t, 5, *left, "Another task's poll refilled this task's budget. Workers poll at the same time, so they cannot share a counter.")
		}
		Budgeted(inner).Poll(unlimited())
	})
}

func TestStep7_01_EachPollPassesOnItsOwnContext(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		inner := idle(t, "The inner future", 0)
		root := Budgeted(inner)
		root.Poll(unlimited())
		cx, w := probe.NewContext()
		root.Poll(probe.WithCargo(cx))
		require.True(t, inner.Waker() == future.Waker(w) && probe.HasCargo(inner.Contexts()[1]), "The inner future was given the Context of an earlier poll. That may name another worker, so add the budget to cx in every poll.")
	})
}
