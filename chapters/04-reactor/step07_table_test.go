package reactor

import (
	"testing"

	"github.com/edo/edo/internal/kit/harness"
	"github.com/stretchr/testify/require"
)

const ifACopy = "\nDid you change a copy? A place is a struct, so p := t.places[i] copies it."

// fill inserts n new sockets, and checks that each token finds its own.
func fill(t *testing.T, tb *table, n int) []Token {
	t.Helper()
	sockets, tokens := make([]Readiness, n), make([]Token, n)
	for i := range sockets {
		tokens[i] = tb.insert(&sockets[i])
		require.True(t, tokens[i].Index >= 0 && int(tokens[i].Index) < len(tb.places), "The token's Index, %d, is not a place in the table.", tokens[i].Index)
		for _, earlier := range tokens[:i] {
			require.True(t, earlier.Index != tokens[i].Index, "Two sockets were given place %d, and neither was removed. Each needs a place of its own, and a place that is taken must not stay in t.free.", earlier.Index)
		}
	}
	for i, token := range tokens {
		require.True(t, tb.lookup(token) == &sockets[i], "Token %+v does not lead to the Readiness that it was given for, so that socket would not get its events."+ifACopy, token)
	}
	return tokens
}

func TestStep4_07_ATokenFindsItsSocketUntilItIsRemoved(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		var tb table
		tokens := fill(t, &tb, 3)
		gone := tb.lookup(tokens[1])
		tb.remove(tokens[1])

		require.True(t, tb.lookup(tokens[1]) == nil, "A removed token still finds a Readiness, so a closed socket would get events."+ifACopy)
		require.True(t, tb.lookup(tokens[0]) != nil && tb.lookup(tokens[2]) != nil, "Removing one socket lost another. Places must not move: the kernel holds their indexes.")
		for _, p := range tb.places {
			require.True(t, p.readiness != gone, "The table still points to a removed Readiness, so the collector cannot free its socket.")
		}
	})
}

func TestStep4_07_VacantPlacesAreUsedAgain(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		var tb table
		for _, n := range []int{1, 1, 2, 3, 3} {
			for _, token := range fill(t, &tb, n) {
				tb.remove(token)
			}
			require.Equal(t, n, len(tb.places), "The table grew while a place was vacant. A server would need room for every connection that it has ever had.")
		}
	})
}

func TestStep4_07_AnOldTokenNeverFindsANewSocket(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		var tb table
		var old []Token
		for range 4 {
			current := fill(t, &tb, 1)[0]
			for _, token := range old {
				require.True(t, tb.lookup(token) == nil, "Token %+v was removed, and now finds the new socket in its place. A late event would reach the wrong socket.", token)
			}
			tb.remove(current)
			require.Equal(t, current.Generation+1, tb.places[current.Index].generation, "A place's generation counts the sockets that have left it, so it must be one higher after remove. If it is not, a late event would reach the wrong socket.")
			old = append(old, current)
		}
	})
}

func TestStep4_07_ANewSocketLeavesTheOthersAlone(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for gone := range 3 {
			var tb table
			tokens := fill(t, &tb, 3)
			tb.remove(tokens[gone])
			got := fill(t, &tb, 1)[0]
			require.Equal(t, int(tokens[gone].Index), int(got.Index), "One place of three was vacant, and the new socket took the place of a socket that is still there.\nThe vacant index is an element of t.free, and not a position in t.free.")
		}
	})
}
