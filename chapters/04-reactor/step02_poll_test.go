//go:build !linux || edo_poll

package reactor

import (
	"testing"

	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/socktest"
	"github.com/edo/edo/internal/kit/sync"
	"github.com/stretchr/testify/require"
)

func descriptors(b bell) []int { return []int{b.fd, b.handle} }

func watches(p *poller, fd int) bool {
	_, ok := p.watched[fd]
	return ok
}

func TestStep4_02_AddWatchesBothDirectionsUnderTheToken(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		p := newPoller(t)
		token := Token{Index: 700, Generation: 3}
		require.NoError(t, p.add(40, token))
		require.NoError(t, p.add(41, Token{}))

		require.True(t, watches(p, 40), "The descriptor is not in p.watched, so the kernel will never be asked about it.")
		require.Equal(t, token, p.watched[40].token, "The watch does not hold the token, which is how we learn whom an event is for.")
		require.Equal(t, named(both), named(p.watched[40].armed), "A new watch is not armed in both directions. A task that waits in the other would wait for ever.")
		require.True(t, socktest.BecomesReadable(p.bell.fd), "add did not ring the bell. A wait under way would keep sleeping with the old list, and never report this socket.")
	})
}

func TestStep4_02_RemoveEndsTheWatch(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		p := newPoller(t)
		require.NoError(t, p.add(40, Token{}))
		require.NoError(t, p.add(41, Token{}))
		p.bell.silence()
		require.NoError(t, p.remove(40))

		require.False(t, watches(p, 40), "A removed descriptor is still in p.watched.")
		require.True(t, watches(p, 41), "remove took away another descriptor's watch.")
		require.True(t, socktest.BecomesReadable(p.bell.fd), "remove did not ring the bell. A wait under way would go on asking about a socket that has closed.")
	})
}

// exploreChanges runs a scenario once for an add and once for a remove, each of
// which changes the number of watches from one.
func exploreChanges(t *testing.T, scenario func(s *explore.Scenario, p *poller, name string, change func())) {
	t.Helper()
	explore.Explorable(t, "4.2")
	b := newBell(t)
	for _, name := range []string{"add", "remove"} {
		explore.Check(t, explore.Options{Preemptions: 2}, func(s *explore.Scenario) {
			b.silence()
			p := &poller{bell: b, watched: map[int]watch{40: {armed: both}}}
			s.OnDeadlock(name + " left p.mu locked")
			scenario(s, p, name, func() {
				if name == "add" {
					_ = p.add(41, Token{})
				} else {
					_ = p.remove(40)
				}
			})
		})
	}
}

func TestStep4_02_TheListChangesUnderTheLock(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		exploreChanges(t, func(s *explore.Scenario, p *poller, name string, change func()) {
			s.Go("reactor", func() {
				p.mu.Lock()
				before := len(p.watched)
				s.Notef("is reading p.watched")
				sync.Gosched()
				if len(p.watched) != before {
					s.Failf("%s changed p.watched while another thread held p.mu to read it", name)
				}
				p.mu.Unlock()
			})
			s.Go(name, func() {
				change()
				s.Notef("has changed p.watched, and returned")
			})
		})
	})
}

func TestStep4_02_TheBellRingsAfterTheChange(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		exploreChanges(t, func(s *explore.Scenario, p *poller, name string, change func()) {
			var listed int
			s.Go(name, change)
			s.Go("reactor", func() {
				p.bell.silence()
				s.Notef("silences the bell")
				entries, _ := p.list()
				listed = len(entries) - 1 // one is the bell's
			})
			s.Wait()
			if listed != len(p.watched) && !socktest.BecomesReadable(p.bell.fd) {
				s.Failf("%s rang the bell too early: the reactor has the old list, and no ring is left to end its wait", name)
			}
		})
	})
}
