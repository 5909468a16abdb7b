package workstealing

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/harness"
)

func TestStep6_06_NilOnlyIfBothAreEmpty(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for _, c := range []struct{ local, global, want string }{{"A", "", "A"}, {"", "Z", "Z"}, {"", "", "."}} {
			s, _ := stopped(1)
			w := s.workers[0]
			for tick := range 2 * globalInterval {
				w.tick = tick
				fill(w.local, c.local)
				fill(&s.global, c.global)
				require.Equal(t, c.want, spell(w.next()), "At tick %d the local queue held %q and the global one %q. When one queue is empty, try the other. (A dot is nil.)", tick, c.local, c.global)
				require.Empty(t, drain(w.local)+drain(&s.global), "The task that next returns must leave its queue, or it would run twice.")
				require.Equal(t, tick, w.tick, "next must leave the tick alone: the work loop advances it.")
			}
		}
	})
}

func TestStep6_06_LocalFirstButNotAlways(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s, _ := stopped(1)
		w := s.workers[0]
		var turns string
		for w.tick = 1; w.tick <= 4*globalInterval; w.tick++ {
			fill(w.local, "AB")
			fill(&s.global, "YZ")
			got := spell(w.next())
			left := drain(w.local) + drain(&s.global)
			require.Contains(t, []string{"A BYZ", "Y ABZ"}, got+" "+left, "From the queues AB and YZ, next returned %s and left %s. It must take the oldest task of one queue, and leave the rest as they are.", got, left)
			turns += got
		}
		for i := range len(turns) - globalInterval + 1 {
			served := strings.Count(turns[i:i+globalInterval], "Y")
			require.False(t, served == 0, "Both queues had tasks, and the global one got no turn in ticks %d to %d.\nA busy worker's local queue is never empty, so tasks from outside starve.", i+1, i+globalInterval)
			require.False(t, served > 1, "Both queues had tasks, and the global one got %d turns in ticks %d to %d.\nOne is enough. Each takes the lock that all the workers share.", served, i+1, i+globalInterval)
		}
	})
}

func TestStep6_06_AnotherWorkerMayGetThereFirst(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for tick := range globalInterval {
			for _, robbed := range []string{"local", "global"} {
				explore.Check(t, explore.Options{Preemptions: 1}, func(x *explore.Scenario) {
					s, _ := stopped(1)
					w := s.workers[0]
					w.tick = tick
					fill(w.local, "A")
					fill(&s.global, "Z")
					queue := map[string]localQueue{"local": w.local, "global": &s.global}[robbed]
					x.Go("owner", func() {
						if w.next() == nil {
							x.Failf("next returned nil, though one queue still has a task. Another worker emptied the %s queue\nbetween a look at its length and the pop. Only the result of pop can be trusted.", robbed)
						}
					})
					x.Go("other", func() { queue.stealHalf() })
				})
			}
		}
	})
}
