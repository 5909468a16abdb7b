package future_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/probe"
)

func TestStep1_06_BothChildrenGetATurn(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		left := probe.NewScript(t, "The left child", 5, 1)
		right := probe.NewScript(t, "The right child", 5, "two")
		join := future.Join(left, right)
		cx, _ := probe.NewContext()
		for poll := 1; poll <= 3; poll++ {
			_, ready := join.Poll(cx).Get()
			require.Equal(t, poll, left.Polls(), "Each poll of Join must poll the left child once, whatever the right one answers.")
			require.Equal(t, poll, right.Polls(), "Each poll of Join must poll the right child once, even when the left is Pending. Otherwise they wait one after the other.")
			require.False(t, ready, "Join was Ready while both children were Pending.")
		}
	})
}

func TestStep1_06_ReadyWithTheLastChild(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		for _, pendings := range [][2]int{{0, 0}, {2, 2}, {1, 4}, {4, 1}} {
			left := probe.NewScript(t, "The left child", pendings[0], 10+pendings[0])
			right := probe.NewScript(t, "The right child", pendings[1], "two")
			pair, polls := probe.Drive(t, "Join", future.Join(left, right))
			require.Equal(t, max(pendings[0], pendings[1])+1, polls, "Join must be Ready in the same poll as its last child, and not before. The numbers count Join's polls.")
			require.Equal(t, 10+pendings[0], pair.Left, "The left child's value was lost. A local variable lasts for only one poll.")
			require.Equal(t, "two", pair.Right, "The right child's value was lost. A local variable lasts for only one poll.")
		}
	})
}

func TestStep1_06_ZeroIsAValue(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		left := probe.NewScript(t, "The left child, whose value is 0,", 0, 0)
		right := probe.NewScript(t, "The right child, whose value is 0,", 2, 0)
		_, polls := probe.Drive(t, "A Join of two zeros", future.Join(left, right))
		require.Equal(t, 3, polls, "A child that finishes with 0 has finished like any other. The numbers count Join's polls.")
	})
}

func TestStep1_06_WakingIsTheChildrensJob(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		left := probe.NewScript(t, "The left child", 1, 1)
		right := probe.NewScript(t, "The right child", 2, "two")
		left.Silent, right.Silent = true, true
		join := future.Join(left, right)
		var given []*future.Context
		for range 3 {
			cx, waker := probe.NewContext()
			cx = probe.WithCargo(cx)
			given = append(given, cx)
			join.Poll(cx)
			require.Zero(t, waker.Wakes(), "Join woke the waker itself. Only the children know when another poll is worth making.")
		}
		requireWakers(t, "The left child", left.Contexts(), given[:2])
		requireWakers(t, "The right child", right.Contexts(), given)
	})
}
