package main

import (
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/book/game"
)

const root = "../../.."

// ends follows every path from a state, and counts how they end.
func ends(t *testing.T, v game.Version, at int) (schedules, breaks int) {
	state := v.States[at]
	for thread, move := range state.Moves {
		if move != nil {
			require.NotEmpty(t, state.At[thread], "a thread that can move has a line marked")
			s, b := ends(t, v, move.To)
			schedules, breaks = schedules+s, breaks+b
		}
	}
	require.Equal(t, schedules == 0, state.Verdict != "", "a verdict comes when nobody can move, and only then")
	if state.Broken {
		breaks++
	}
	return max(schedules, 1), breaks
}

func TestTheGames(t *testing.T) {
	shortest := map[string][]int{
		"lost-wake":  {0, 0, 1, 1, 0, 0},       // run, check; store, wake; register, go idle
		"steal-race": {0, 0, 0, 0, 0, 1, 1, 1}, // claim in three, release in two; look twice, overwrite
	}
	for _, p := range plans {
		t.Run(p.name, func(t *testing.T) {
			g, err := p.build(root)
			require.NoError(t, err)
			stored, err := game.Read(os.DirFS(root), p.chapter, p.name)
			require.NoError(t, err)
			require.True(t, slices.Equal(encode(stored), encode(g)), "the stored game is stale: go run ./internal/author/games")

			for _, v := range []game.Version{g.Faulty, g.Right} {
				schedules, breaks := ends(t, v, v.Start)
				assert.Equal(t, []int{v.Schedules, v.Breaks}, []int{schedules, breaks}, "merging keeps every schedule that was run")
				assert.Less(t, len(v.States), 150)
			}
			_, end := g.Faulty.Story()
			assert.True(t, end.Broken)
			assert.Equal(t, shortest[p.name], g.Faulty.Show)
			assert.Less(t, g.Faulty.Breaks, g.Faulty.Schedules, "a game that cannot be lost is no game")
			assert.Zero(t, g.Right.Breaks)
			assert.Nil(t, shortestBreak(g.Right))
		})
	}
}
