package task

import (
	"testing"

	"github.com/stretchr/testify/require"
)

// Each future but the first leads one race in 128*(n-1), on average.
func TestNoFutureWaitsFourTimesTheAverageToLeadItsRace(t *testing.T) {
	for racesInATurn := 1; racesInATurn <= 16; racesInATurn++ {
		for n := 2; n <= 5; n++ {
			var cx Context
			lastLed, longest := make([]int, n), 0
			for turn := range dialSize {
				lastLed[cx.FirstInRace(n)] = turn
				for range racesInATurn - 1 {
					cx.FirstInRace(2)
				}
				for _, led := range lastLed {
					longest = max(longest, turn-led)
				}
			}
			require.Less(t, longest, 4*128*(n-1), "a race of %d, in a loop of %d races", n, racesInATurn)
		}
	}
}
