package workstealing

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	waker "github.com/edo/edo/chapters/03-waker"
	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/harness"
)

// This goes first: workers that spin have too many schedules to explore.
func TestStep6_17_AWorkerWithNothingToDoParks(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		harness.IfStuck("sleep never returned, though its Park did. Is the lock taken twice, or the Park in a loop?")
		for _, searching := range []int32{0, 1} {
			s, _ := crowd(searching, 0)
			w, parker := fakeSleeper()
			w.searching = searching > 0
			s.sleep(w, func() bool { return false })
			require.Equal(t, []time.Duration{waker.Forever}, parker.parks, "With no work, the worker must park once, with the timeout Forever. Otherwise it spins.")
			require.Zero(t, parker.unparks, "There was no work, yet the worker notified, and so woke itself. It would never get to sleep.")
		}
	})
}

// The next three come before the explorer, whose stories cannot show a plain
// field such as w.searching.
func TestStep6_17_AWorkerKnowsWhatWokeIt(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for _, searching := range []int32{0, 1} {
			for _, notified := range []bool{true, false} {
				s, _ := crowd(searching, 0)
				w, parker := fakeSleeper()
				w.searching = searching > 0
				parker.onPark = func() {
					requireUnlocked(t, &s.mu, "during Park")
					requireCount(t, s, 0, "The only worker is parked. It must leave the count first if it was searching, and only then.")
					require.False(t, s.asleep.empty(), "The worker is parked, and is not on the list. No notify can find it.")
					if notified {
						s.notify()
					}
				}
				s.sleep(w, func() bool { return false })
				if notified {
					require.True(t, w.searching, "notify took w off the list and counted it, so w.searching must be true when sleep returns.\nOtherwise w never leaves the count, and every later notify wakes nobody. What did remove return?")
				} else {
					require.False(t, w.searching, "The driver woke w, which was still on the list. It is not counted, and must not think that it is: w.searching must be false.")
				}
			}
		}
	})
}

func TestStep6_17_AWorkerThatSeesATaskStillParks(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		harness.IfStuck("hasWork said that there is a task, and sleep never returned. Is notify called with the lock held?")
		s, _ := crowd(1, 0)
		w, parker := fakeSleeper()
		w.searching = true
		s.sleep(w, func() bool { return true })
		require.Len(t, parker.parks, 1, "hasWork said that there is a task. The worker must notify and then park anyway, once.\nIf notify picked this worker, the park ends at once, and it leaves sleep in the usual way, as a searcher.")
	})
}

func TestStep6_17_TheLookIsNotOnlyForSearchers(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		looks := func(searching int32) (looked bool) {
			s, _ := crowd(searching, 0)
			w, _ := fakeSleeper()
			w.searching = searching > 0
			s.sleep(w, func() bool { looked = true; return false })
			return looked
		}
		// A sleep that never looks is left to the next test, which shows the harm.
		require.False(t, looks(1) && !looks(0), "The last searcher takes the second look, but a worker that beginSearch refused does not.\nThe searchers may all have stopped before it joined the list, with nobody there to wake. If the count is zero it must look too.")
	})
}

func TestStep6_17_NoScheduleStrandsATask(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		explore.Explorable(t, "6.17")
		for _, workers := range []int{1, 2} {
			explore.Check(t, idleBounds, func(x *explore.Scenario) {
				x.OnDeadlock("work is stranded: a task is queued, a worker sleeps, and nobody is searching")
				x.OnLivelock("a worker with nothing to do loops without end, and never parks")
				takeOneEach(x, &searchers{workers: int32(workers)}, workers)
			})
		}
	})
}

func TestStep6_17_LooksAgainIfNobodyIsSearching(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for _, c := range []struct {
			what      string
			searching bool
			others    int32 // searchers besides w
			work      bool
		}{
			{"The last searcher goes to sleep, with no task queued.", true, 0, false},
			{"The last searcher goes to sleep, with a task queued.", true, 0, true},
			{"One of two searchers goes to sleep.", true, 1, true},
			{"A worker that was refused goes to sleep, while another searches.", false, 1, true},
			{"A worker that was refused goes to sleep, after the searchers have all stopped.", false, 0, true},
		} {
			s, _ := crowd(c.others, 0)
			w, parker := fakeSleeper()
			if w.searching = c.searching; w.searching {
				s.searching.Add(1)
			}
			parker.onPark = func() { requireUnlocked(t, &s.mu, "during Park") }
			looked := false
			s.sleep(w, func() bool {
				looked = true
				requireUnlocked(t, &s.mu, "during hasWork")
				return c.work
			})
			require.Equal(t, c.others == 0, looked, "%s It must call hasWork if nobody is left searching, and only then.", c.what)
			require.Equal(t, []time.Duration{waker.Forever}, parker.parks, "%s It must park once, with the timeout Forever, even if it has just unparked itself.", c.what)
			requireUnlocked(t, &s.mu, "after sleep")
			require.True(t, s.asleep.empty(), "%s When sleep returns it must be off the list.", c.what)

			if notified := looked && c.work; notified {
				require.Equal(t, 1, parker.unparks, "%s It saw the task, so it must notify.", c.what)
				require.True(t, w.searching, "%s notify took it off the list and counted it, so it must wake up searching.", c.what)
				requireCount(t, s, 1, c.what+" notify has counted it, once.")
			} else {
				require.Zero(t, parker.unparks, "%s There is no reason to wake anybody.", c.what)
				require.False(t, w.searching, "%s Then the driver woke it, not notify, so it is not counted and must not think that it is.", c.what)
				requireCount(t, s, c.others, c.what)
			}
		}
	})
}

func TestStep6_17_TheListIsUsedOnlyUnderItsLock(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		explore.Check(t, explore.Options{Preemptions: 1}, func(x *explore.Scenario) {
			s, _ := crowd(0, 0)
			w, _ := fakeSleeper()
			x.Go("worker", func() { s.sleep(w, func() bool { return false }) })
			x.Go("spawner", s.notify)
			watchUnderLock(x, &s.mu, "The list of sleepers", func() int { return len(s.asleep.list) })
		})
	})
}

func TestStep6_17_EveryScheduleUsesBothWorkers(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		smallRings := func(s *Stealing) localQueue { return newRing(2, &s.global) }
		exploreWhole(t, func() idlers { return &searchers{workers: 2} }, smallRings)
	})
}

func TestStep6_17_RunsOnRealThreads(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		runCrowd(t, NewLockFree(Config{Workers: 4, Driver: waker.NewCondParker()}))
	})
}
