package workstealing

import (
	"slices"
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
			s, neighbour := crowd(searching, 1)
			w, parker := fakeSleeper()
			w.searching = searching > 0
			s.sleep(w, func() bool { return false })
			require.Zero(t, neighbour.unparks, "There was no work, yet another worker was woken. It would find nothing and do the same, for ever.\nDoes sleep call endSearch? That is for a worker that has a task.")
			require.Equal(t, []time.Duration{waker.Forever}, parker.parks, "With no work, the worker must park once, with the timeout Forever. Otherwise it spins.")
			require.Zero(t, parker.unparks, "There was no work, yet the worker notified, and so woke itself. It would never get to sleep.")
		}
	})
}

// The tests of w.searching come before the search for a stranded task, whose
// stories cannot show a plain field.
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

// checkWoken checks the list and the count after w's sleep, with the given number
// of other workers searching.
func checkWoken(t require.TestingT, s *searchers, w *sleeper, others int32, what string) {
	require.False(t, slices.Contains(s.asleep.list, w), "%s sleep returned with w still on the list, so a later notify would be wasted on it.", what)
	if counted := s.searching.Load() - others; w.searching {
		require.True(t, counted == 1, "%s w.searching is true, so w must be counted exactly once, but it is counted %d times.\nA notify may take w off the list, and count it, at any moment while it is there.", what, counted)
	} else {
		require.True(t, counted == 0, "%s w.searching is false, but its share of the count is %d.\nA worker that is counted must know it, or it never leaves the count, and every later notify wakes nobody.", what, counted)
	}
}

func TestStep6_17_AWorkerThatSeesATaskKeepsTheCountRight(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		harness.IfStuck("hasWork said that there is a task, and sleep never returned. Is notify called with the lock held?")
		for _, searching := range []int32{0, 1} {
			s, _ := crowd(searching, 0)
			w, _ := fakeSleeper()
			w.searching = searching > 0
			s.sleep(w, func() bool { return true })
			checkWoken(t, s, w, 0, "A task was queued as w went to sleep.")
		}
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

func TestStep6_17_ANotifyComesDuringTheLook(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		explore.Check(t, explore.Options{Preemptions: 2}, func(x *explore.Scenario) {
			s, _ := crowd(1, 0)
			w, _ := fakeSleeper()
			w.searching = true
			x.Go("worker", func() { s.sleep(w, func() bool { return true }) })
			x.Go("spawner", s.notify)
			x.Wait()
			checkWoken(x, s, w, 0, "A spawner notified as w saw its task.")
		})
	})
}

func TestStep6_17_ANewSearcherStaysInTheCount(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		explore.Check(t, explore.Options{Preemptions: 2}, func(x *explore.Scenario) {
			s, _ := crowd(1, 0)
			w, parker := fakeSleeper()
			w.searching = true
			checkNewSearcherIsKept(x, s, parker, "sleep", func() { s.sleep(w, func() bool { return false }) })
		})
	})
}

func TestStep6_17_NoScheduleStrandsATask(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		explore.Explorable(t, "6.17")
		for _, workers := range []int{1, 2} {
			explore.Check(t, idleBounds, func(x *explore.Scenario) {
				x.OnDeadlock("work is stranded: a task is queued, a worker sleeps, and nobody is searching.\nDid a worker miss the task, or see it and leave without anybody becoming a searcher?")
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
			s, neighbour := crowd(c.others, 1)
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
			require.Equal(t, c.others == 0, looked, "%s It must call hasWork if nobody else is searching, and only then.", c.what)
			requireUnlocked(t, &s.mu, "after sleep")
			checkWoken(t, s, w, c.others+int32(neighbour.unparks), c.what)

			if looked && c.work {
				require.LessOrEqual(t, len(parker.parks), 1, "%s It may park once at most.", c.what)
				require.True(t, s.searching.Load() > 0, "%s It saw a task, yet another worker is still asleep, and nobody is searching.\nMany tasks may have been queued without a wake. Only a searcher passes that duty on when it takes one.", c.what)
				requireCount(t, s, 1, c.what+" One searcher is enough.")
			} else {
				require.Equal(t, []time.Duration{waker.Forever}, parker.parks, "%s It is not needed, so it must park once, with the timeout Forever.", c.what)
				require.Zero(t, parker.unparks+neighbour.unparks, "%s There is no reason to wake anybody.", c.what)
				require.False(t, w.searching, "%s Then the driver woke it, not notify, so it is not counted and must not think that it is.", c.what)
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
