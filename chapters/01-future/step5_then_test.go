package future_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/probe"
)

// A chain is Then(first, next), where next returns second.
type chain struct {
	*future.ThenFuture[int, string]
	first  *probe.Script[int]
	second *probe.Script[string]
	given  []int // what next has been called with
}

// newChain returns a chain whose children are each Pending the given number of
// times.
func newChain(t *testing.T, firstPendings, secondPendings int) *chain {
	harness.IfStuck("Then's Poll did not return. When a child is Pending, Then must return Pending too: it must not wait for the child.")
	c := &chain{
		first:  probe.NewScript(t, "The first future", firstPendings, 42),
		second: probe.NewScript(t, "The second future", secondPendings, "done"),
	}
	c.ThenFuture = future.Then(c.first, func(n int) future.Future[string] {
		c.given = append(c.given, n)
		require.True(t, len(c.given) == 1, "next was called a second time. A future that is made again on each poll starts again each time, and never finishes.")
		return c.second
	})
	return c
}

func TestStep1_05_FirstGoesFirst(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		c := newChain(t, 5, 0)
		cx, _ := probe.NewContext()
		for poll := 1; poll <= 3; poll++ {
			_, ready := c.Poll(cx).Get()
			require.Equal(t, poll, c.first.Polls(), "Each poll of Then must poll the first future exactly once. With no poll it never moves, and with more polls Then is waiting.")
			require.True(t, len(c.given) == 0, "next was called while the first future was Pending, so what it was given is not the first future's value.")
			require.False(t, ready, "Then was Ready while its first future was Pending.")
		}
	})
}

func TestStep1_05_SecondStartsInTheSamePoll(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		c := newChain(t, 0, 5)
		cx, w := probe.NewContext()
		_, ready := c.Poll(cx).Get()
		require.Equal(t, []int{42}, c.given, "When the first future is Ready, next must be called with its value.")
		require.False(t, c.second.Polls() == 0 && w.Wakes() > 0, "The first future finished, and Then woke the waker to ask for another poll. That poll is not needed: the second future can start in this one.")
		require.True(t, c.second.Polls() > 0, "The first future finished, but the second was not polled in the same poll. Neither child has arranged a wake, so Then would hang.")
		require.Equal(t, 1, c.second.Polls(), "The second future was polled more than once in one poll of Then. If it is Pending, Then must return Pending too.")
		require.False(t, ready, "Then was Ready while its second future was Pending.")
	})
}

func TestStep1_05_TheAnswerIsTheSeconds(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		for _, pendings := range [][2]int{{0, 0}, {2, 0}, {0, 3}, {2, 3}} {
			word, polls := probe.Drive(t, "Then", newChain(t, pendings[0], pendings[1]))
			require.Equal(t, "done", word, "Then did not finish with the second future's value.")
			require.Equal(t, pendings[0]+pendings[1]+1, polls, "Then took the wrong number of polls. It is Pending exactly when a child is.")
		}
	})
}

func TestStep1_05_WakingIsTheChildrensJob(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		c := newChain(t, 1, 5)
		c.first.Silent, c.second.Silent = true, true
		var given []*future.Context
		for range 3 {
			cx, waker := probe.NewContext()
			cx = probe.WithCargo(cx)
			given = append(given, cx)
			c.Poll(cx)
			require.Zero(t, waker.Wakes(), "Then woke the waker itself. Only the child knows when another poll is worth making.")
		}
		requireWakers(t, "The first future", c.first.Contexts(), given[:2])
		requireWakers(t, "The second future", c.second.Contexts(), given[1:])
	})
}

func TestStep1_05_SecondIsKeptInItsField(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		c := newChain(t, 0, 5)
		cx, _ := probe.NewContext()
		c.Poll(cx)
		c.Drop()
		require.True(t, c.second.Drops() > 0, "The future that next returned is not in f.second, where the supplied Drop method looks for it.")
	})
}

// requireWakers checks that a child's polls carried the wakers of its parent's.
func requireWakers(t *testing.T, child string, got, given []*future.Context) {
	t.Helper()
	require.Equal(t, len(given), len(got), "%s got the wrong number of polls.", child)
	for i := range got {
		require.True(t, got[i].Waker() == given[i].Waker(), "%s was not given the cx of the poll that was under way. Its wake would never reach whoever is polling the tree.", child)
		require.True(t, probe.HasCargo(got[i]), "%s was given a new Context with the same waker. Pass on cx itself: from chapter 6 on, it carries more than the waker.", child)
	}
}
