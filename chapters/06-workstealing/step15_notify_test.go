package workstealing

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/probe"
)

// crowd returns the searchers of 8 workers, with the given numbers searching and
// asleep. The sleepers share one parker, which counts their wakes.
func crowd(searching int32, asleep int) (*searchers, *fakeParker) {
	s, parker := &searchers{workers: 8}, new(fakeParker)
	s.searching.Store(searching)
	for range asleep {
		s.asleep.push(&sleeper{parker: parker})
	}
	return s, parker
}

func requireCount(t *testing.T, s *searchers, want int32, why string) {
	t.Helper()
	require.Equal(t, want, s.searching.Load(), "The count of searchers is wrong. %s", why)
}

func TestStep6_15_WakesOneWorkerAsASearcher(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s, _ := crowd(0, 0)
		s.notify()
		requireUnlocked(t, &s.mu, "after a notify that found nobody")
		requireCount(t, s, 0, "Nobody was asleep, so nobody was woken. A searcher that does not exist would make every later notify do nothing.")

		s, parker := crowd(0, 1)
		w := s.asleep.list[0]
		parker.onUnpark = func() {
			requireUnlocked(t, &s.mu, "during Unpark")
			requireCount(t, s, 1, "A worker must be counted before it is unparked. It takes a while to wake, and every task queued meanwhile would wake another.")
		}
		s.notify()
		require.Equal(t, 1, parker.unparks, "Nobody was searching, so the sleeper must be unparked, once.")
		require.True(t, s.asleep.empty(), "The woken worker must leave the list.")
		require.False(t, w.searching, "notify set the woken worker's searching field, which only that worker's thread may touch.")
	})
}

func TestStep6_15_IsFreeWhileSomebodySearches(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for _, searching := range []int32{1, 2} {
			explore.Check(t, explore.Options{}, func(x *explore.Scenario) {
				x.OnDeadlock("notify takes the lock although a worker is searching. It runs for nearly every task, so that lock would be the new bottleneck")
				s, parker := crowd(searching, 2)
				s.mu.Lock()
				s.notify()
				if parker.unparks > 0 || s.searching.Load() != searching {
					x.Failf("A worker is searching and will find the task, so notify must do nothing.")
				}
			})
		}
	})
}

func TestStep6_15_IsFreeWhileNobodySleeps(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		explore.Check(t, explore.Options{}, func(x *explore.Scenario) {
			x.OnDeadlock("notify takes the lock although nobody is asleep. That is the case when every worker is busy, so they would all queue for this lock")
			s, _ := crowd(0, 0)
			s.mu.Lock()
			s.notify()
		})
	})
}

func TestStep6_15_TheSleeperMayLeaveFirst(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		explore.Check(t, explore.Options{Preemptions: 1}, func(x *explore.Scenario) {
			s, parker := crowd(0, 1)
			w, leftByItself := s.asleep.list[0], false
			x.Go("spawner", s.notify)
			x.Go("worker", func() { // as if the driver had woken it
				s.mu.Lock()
				leftByItself = s.asleep.remove(w)
				s.mu.Unlock()
			})
			x.Wait()
			if leftByItself && (parker.unparks > 0 || s.searching.Load() != 0) {
				x.Failf("The only sleeper left the list by itself, and notify counted or unparked it anyway. A searcher that does not exist would make every later notify do nothing.")
			}
		})
	})
}

func TestStep6_15_TheCountCanBeTrusted(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		explore.Check(t, explore.Options{Preemptions: 3}, func(x *explore.Scenario) {
			s, parker := crowd(0, 1)
			w, relied := s.asleep.list[0], false
			x.Go("spawner", s.notify)
			x.Go("worker", func() { // the driver wakes it, and it goes back to sleep
				s.mu.Lock()
				s.asleep.remove(w)
				s.mu.Unlock()
				s.mu.Lock()
				s.asleep.push(w)
				s.mu.Unlock()
				relied = s.searching.Load() > 0
			})
			if x.Wait(); relied && parker.unparks == 0 {
				x.Failf("A worker joined the list, saw a searcher in the count, and left the queues to it. That searcher never came:\nnotify had counted one, and found nobody to wake. The task is stranded.")
			}
		})
	})
}

func TestStep6_15_TwoNotifiesWakeOneWorker(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		explore.Explorable(t, "6.15")
		explore.Check(t, explore.Options{Preemptions: 2}, func(x *explore.Scenario) {
			s, parker := crowd(0, 2)
			x.Go("spawner 1", s.notify)
			x.Go("spawner 2", s.notify)
			x.Wait()
			if parker.unparks != 1 || s.searching.Load() != 1 || len(s.asleep.list) != 1 {
				x.Failf("Two notifies at once woke %d workers, counted %d and left %d of 2 on the list. The second must see that the first has made a searcher.",
					parker.unparks, s.searching.Load(), len(s.asleep.list))
			}
			if held(&s.mu) {
				x.Failf("A notify returned with the lock still held.")
			}
		})
	})
}

func TestStep6_15_TheListIsReadOnlyUnderItsLock(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		explore.Check(t, explore.Options{Preemptions: 1}, func(x *explore.Scenario) {
			s, parker := crowd(0, 1)
			probe.Disturb(x, &s.mu, "the list", &s.asleep.list)
			x.Go("spawner", s.notify)
			if x.Wait(); parker.unparks == 0 {
				x.Failf("notify used the list while another thread held its lock. That is a data race: only its empty method needs no lock.")
			}
		})
	})
}
