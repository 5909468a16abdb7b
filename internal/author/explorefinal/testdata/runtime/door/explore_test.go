//go:build explore

package door

import (
	"testing"

	"github.com/edo/edo/internal/kit/explore"
)

func TestExploreOneEnters(t *testing.T) {
	result := explore.Check(t, explore.Options{Preemptions: 1}, func(s *explore.Scenario) {
		var g Door
		s.Go("a", g.Enter)
		s.Go("b", g.Enter)
		s.Wait()
		if g.inside != 1 {
			s.Failf("%d got in", g.inside)
		}
	})
	t.Log(result.Schedules, "schedules")
}

func TestOrdinary(t *testing.T) { t.Fatal("only TestExplore tests should run") }
