package hunts_test

import (
	"strings"
	"testing"

	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/explore/sched"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/projects/hunts/semtest"
)

var semtestLimits = explore.Options{Preemptions: 1, MaxSchedules: 20_000}

func scenarioOn(newSemaphore func(permits int) semtest.Semaphore) func(*explore.Scenario) {
	return func(s *explore.Scenario) {
		semtest.Scenario(s, func(permits int) semtest.Semaphore { return disguise(newSemaphore(permits)) })
	}
}

func TestHunts_08_RightSemaphoresPass(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		explorable(t, "semtest", "Scenario")
		limits := semtestLimits
		limits.Advice = "Your scenario fails a semaphore that keeps every promise. This one hands each permit to the oldest waiter."
		explore.Check(t, limits, scenarioOn(newQueued(noFault)))
		limits.Advice = "Your scenario fails a semaphore that keeps every promise. This one wakes every waiter, and whoever is polled first gets the permit."
		explore.Check(t, limits, scenarioOn(newScramble))
	})
}

func TestHunts_08_FaultySemaphoresAreCaught(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		faults := []fault{overbooks, losesAWake, keepsAnOldWaker, leaksOnDrop, miscounts}
		var missed []string
		for _, f := range faults {
			switch failure := explore.Search(semtestLimits, scenarioOn(newQueued(f))).Failure; {
			case failure == nil:
				missed = append(missed, string(f))
			case failure.Fault == sched.Unrepeated || failure.Fault == sched.TooLarge:
				t.Fatalf("The explorer could not finish its search, which catches nothing:\n%v", failure)
			}
		}
		if len(missed) > 0 {
			t.Fatalf("Your scenario misses %d of the %d faulty semaphores. These got through:\n  %s", len(missed), len(faults), strings.Join(missed, "\n  "))
		}
	})
}
