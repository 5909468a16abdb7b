package hunts_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/probe"
	"github.com/edo/edo/projects/hunts/settings"
)

func TestHunts_07_AWatcherSleepsUntilAChange(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		store := settings.New()
		watcher := store.Watch()
		for _, limit := range []string{"10", "20"} {
			next := watcher.Next()
			cx, w := probe.NewContext()
			_, ready := next.Poll(cx).Get()
			require.False(t, ready, "nothing has changed, and Next is Ready")
			require.Zero(t, w.Wakes(), "nothing has changed, and the watcher was woken: it would keep a core busy")

			store.Set(nil, "limit", limit)
			require.NotZero(t, w.Wakes(), "a setting changed, and the watcher was not woken")
			now, ready := next.Poll(cx).Get()
			require.True(t, ready, "a setting changed, and Next is Pending")
			require.Equal(t, limit, now.Values["limit"])
		}
	})
}

func TestHunts_07_AWatcherEndsWithTheNewestSettings(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		explorable(t, "settings", "Store.Set", "Watcher.Next")
		for changes := 1; changes <= 2; changes++ {
			explore.Check(t, explore.Options{Preemptions: 2}, func(s *explore.Scenario) {
				store := settings.New()
				watcher := store.Watch()
				version := 0
				var latest *probe.Waker
				// catchUp is one poll of a task that awaits Next in a loop.
				next := watcher.Next()
				catchUp := func() {
					var cx *future.Context
					cx, latest = probe.NewContext()
					for version < changes {
						now, ready := next.Poll(cx).Get()
						if !ready {
							s.Notef("gets Pending, and sleeps until it is woken")
							return
						}
						version, next = now.Version, watcher.Next()
					}
				}
				s.Go("server", catchUp)
				s.Go("admin", func() {
					for i := range changes {
						store.Set(nil, "limit", fmt.Sprint(i))
					}
				})
				s.Wait()
				if latest.Wakes() > 0 {
					catchUp()
				}
				if version != changes {
					s.Failf("The settings are at version %d, and the server goes on using version %d.", changes, version)
				}
			})
		}
	})
}

func TestHunts_07_ALateWakeDoesNotHideTheNextChange(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		explorable(t, "settings", "Store.Set", "Watcher.Next")
		explore.Check(t, explore.Options{Preemptions: 2}, func(s *explore.Scenario) {
			store := settings.New()
			watcher := store.Watch()
			var latest *probe.Waker
			next := watcher.Next()
			catchUp := func() {
				for range 2 { // there is only one change to see
					var cx *future.Context
					cx, latest = probe.NewContext()
					s.Notef("polls with a new waker")
					if _, ready := next.Poll(cx).Get(); !ready {
						s.Notef("gets Pending, and sleeps until that waker is called")
						return
					}
					next = watcher.Next()
				}
				s.Failf("One setting changed, and Next was Ready twice.")
			}
			s.Go("server", catchUp)
			s.Go("admin", func() { store.Set(nil, "limit", "10") })
			s.Wait()
			if latest.Wakes() > 0 {
				catchUp()
			}
			s.Notef("changes the setting again")
			store.Set(nil, "limit", "20")
			if latest.Wakes() == 0 {
				s.Failf("A setting changed while the server slept, and the waker of its latest poll was not called.")
			}
		})
	})
}
