package workstealing

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/harness"
)

func TestStep6_16_AtMostHalfMaySearch(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for _, c := range []struct{ workers, allowed int32 }{{1, 1}, {2, 1}, {3, 2}, {4, 2}, {5, 3}, {8, 4}} {
			s := &searchers{workers: c.workers}
			for i := range c.allowed {
				w := new(sleeper)
				require.True(t, s.beginSearch(w), "%d of %d workers are searching, which is less than half, so another may start.", i, c.workers)
				require.True(t, w.searching, "A worker that is counted must have its searching field set, or it will never leave the count.")
				require.True(t, s.beginSearch(w), "This worker is searching already, so it may go on, whatever the count.")
				requireCount(t, s, i+1, "Each searcher is counted once, however often it asks.")
			}
			w := new(sleeper)
			require.False(t, s.beginSearch(w), "%d of %d workers are searching, which is half or more, so the next must be refused.", c.allowed, c.workers)
			require.False(t, w.searching, "A worker that was refused is not searching.")
			requireCount(t, s, c.allowed, "A worker that was refused must not be counted.")
		}
	})
}

func TestStep6_16_TheLastSearcherWakesASuccessor(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for _, searching := range []int32{0, 2} {
			s, parker := crowd(searching, 2)
			s.endSearch(new(sleeper))
			requireCount(t, s, searching, "This worker was not searching, so endSearch must do nothing.")
			require.Zero(t, parker.unparks, "This worker was not searching, so endSearch must wake nobody.")
		}

		s, parker := crowd(2, 2)
		first, last := &sleeper{searching: true}, &sleeper{searching: true}
		s.endSearch(first)
		require.False(t, first.searching, "The worker has a task now, so its searching field must be cleared.")
		requireCount(t, s, 1, "One of two searchers has stopped.")
		require.Zero(t, parker.unparks, "Another worker is still searching, so nobody needs waking.")

		s.endSearch(last)
		require.Equal(t, 1, parker.unparks, "The last searcher stopped and woke nobody. Tasks that were queued without a wake, because it was searching, are now stranded.")
		requireCount(t, s, 1, "The last searcher has left, and the worker that it woke has taken its place.")
	})
}

func TestStep6_16_SearchersComeAndGoTogether(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		explore.Explorable(t, "6.16")
		explore.Check(t, explore.Options{Preemptions: 2}, func(x *explore.Scenario) {
			s, _ := crowd(0, 0)
			for i := range 2 {
				x.Go(workerName(i), func() { s.beginSearch(new(sleeper)) })
			}
			x.Wait()
			if n := s.searching.Load(); n != 2 {
				x.Failf("Two of 8 workers began to search at once, and the count is %d.", n)
			}
		})
		explore.Check(t, explore.Options{Preemptions: 2}, func(x *explore.Scenario) {
			s, parker := crowd(2, 2)
			for i := range 2 {
				x.Go(workerName(i), func() { s.endSearch(&sleeper{searching: true}) })
			}
			x.Wait()
			if parker.unparks != 1 {
				x.Failf("Two searchers stopped at once, and woke %d workers. Exactly one worker must be woken to take their place. Does each leave the count before it asks whether anybody is left?", parker.unparks)
			}
		})
	})
}

// checkNewSearcherIsKept runs change while another worker begins a search. That
// worker, and any that parker saw woken, must be all that the count holds afterwards.
func checkNewSearcherIsKept(x *explore.Scenario, s *searchers, parker *fakeParker, name string, change func()) {
	x.Go(name, change)
	x.Go("beginSearch", func() { s.beginSearch(new(sleeper)) })
	x.Wait()
	if got, want := s.searching.Load(), int32(1+parker.unparks); got != want {
		x.Failf("%s and beginSearch ran at once. The count of searchers should now be %d, but it is %d.\nDoes one of them Store a number? That erases any change that the other has made since the Load.", name, want, got)
	}
}

// This is not a test of step 6.15, because a notify may rely on a beginSearch that takes the lock.
func TestStep6_16_ANewSearcherStaysInTheCount(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		explore.Check(t, explore.Options{Preemptions: 2}, func(x *explore.Scenario) {
			s, parker := crowd(0, 1)
			checkNewSearcherIsKept(x, s, parker, "notify", s.notify)
		})
		explore.Check(t, explore.Options{Preemptions: 2}, func(x *explore.Scenario) {
			s, parker := crowd(1, 1)
			checkNewSearcherIsKept(x, s, parker, "endSearch", func() { s.endSearch(&sleeper{searching: true}) })
		})
	})
}
