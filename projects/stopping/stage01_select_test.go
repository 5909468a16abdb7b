package stopping_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/probe"
	"github.com/edo/edo/projects/stopping"
)

// tries is how often a test repeats what may depend on chance.
const tries = 100

func TestStopping_01_TheFirstToFinishWins(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for i := range tries {
			left, right := asleep(t, "the left future", 0), asleep(t, "the right future", "right")
			w := start(stopping.Select(left, right))
			w.mustWait(t, "A Select of two Pending futures")
			w.poll() // as another task, to which the Select has moved
			require.Zero(t, left.Drops()+right.Drops(), "Select dropped a future before either had finished.")

			want, finish, loserDrops := stopping.Either[int, string]{IsLeft: true}, left.Finish, right.Drops
			if i%2 == 1 {
				want, finish, loserDrops = stopping.Either[int, string]{Right: "right"}, right.Finish, left.Drops
			}
			finish()
			require.True(t, w.finished(), "One future has finished, but the Select has not. When it answers Pending, both futures must have the waker of that poll.")
			require.Equal(t, want, w.value, "Select must say which side won, and give its value.")
			require.NotZero(t, loserDrops(), "Select is Ready, and the loser has not been dropped. It may hold a timer, or a place in a queue.")
		}
	})
}

func TestStopping_01_NoValueIsLostInATie(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for range tries {
			left, right := probe.NewScript(t, "the left future", 0, 1), probe.NewScript(t, "the right future", 0, 2)
			require.True(t, start(stopping.Select(left, right)).ready, "Both futures are ready, but the Select is Pending.")
			require.Equal(t, 1, left.Polls()+right.Polls(), "Both futures answered Ready, and only one value came out. If they were receives, a message is lost.")
		}
	})
}

func TestStopping_01_DroppingASelectDropsBoth(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for _, polled := range []bool{true, false} {
			left, right := asleep(t, "the left future", 1), asleep(t, "the right future", 2)
			f := stopping.Select(left, right)
			if polled {
				start(f)
			}
			future.Drop(f)
			require.True(t, left.Drops() > 0 && right.Drops() > 0, "A Select was dropped (after a poll: %t), and did not drop both of its futures.", polled)
			future.Drop(f)
		}
	})
}

func TestStopping_01_ALoopStarvesNeitherSide(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		const laps = 1000
		for _, loop := range []struct {
			name    string
			selects int
		}{{"one Select", 1}, {"two Selects", 2}} {
			leftWins := make([]int, loop.selects)
			for range laps {
				for i := range leftWins {
					if start(stopping.Select(ready(1), ready(2))).value.IsLeft {
						leftWins[i]++
					}
				}
			}
			for _, wins := range leftWins {
				require.True(t, min(wins, laps-wins) >= laps/10,
					"In a loop with %s in it, one side is starved. Both were always ready, and in one place the left won %d times of %d.", loop.name, wins, laps)
			}
		}
	})
}

func TestStopping_01_ALentFutureOutlivesItsSelects(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		slow := asleep(t, "the lent future", 7)
		for range tries {
			start(stopping.Select(stopping.Borrow(slow), ready(0)))
			require.Zero(t, slow.Drops(), "The loan lost a Select, and the lent future was dropped with it.")
		}
		w := start(stopping.Borrow(slow))
		w.mustWait(t, "The loan of a Pending future")
		slow.Finish()
		require.True(t, w.finished(), "The lent future has finished, but its loan has not.")
		require.Equal(t, 7, w.value, "The loan must give the lent future's value.")
	})
}
