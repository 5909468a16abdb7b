package workstealing

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/kit/harness"
)

func TestStep6_06_LocalFirstButNotAlways(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for tick := range 3 * globalInterval {
			s, _ := stopped(1)
			w := s.workers[0]
			w.tick = tick
			fill(w.local, "AB")
			fill(&s.global, "YZ")
			got := spell(w.next(), w.next(), w.next(), w.next(), w.next())
			require.Equal(t, tick, w.tick, "next must leave the tick alone: the work loop advances it.")
			require.Equal(t, ".ABYZ", sorted(got), "At tick %d, five calls must give each of the four tasks once, and then nil (a dot). When one queue is empty, try the other.", tick)
			if tick%globalInterval == 0 {
				require.Equal(t, "YZAB.", got, "At tick %d the global queue (YZ) goes first. Otherwise a busy worker never looks there, and tasks from outside starve.", tick)
			} else {
				require.Equal(t, "ABYZ.", got, "At tick %d the local queue (AB) goes first, to keep the worker away from the lock that everyone shares.", tick)
			}
		}
	})
}
