package future_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/harness"
)

func TestStep1_07_TwoDelaysOneAfterTheOther(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		total := future.Total(1, 20, 300, 4000, time.Second)
		for elapsed := time.Duration(0); elapsed < 2*time.Second; elapsed += time.Second / 2 {
			_, ready, _ := pollNow(t, total)
			require.False(t, ready, "Total was Ready after %v, but it awaits two Adds of 1s. The second cannot start until the first has finished.", elapsed)
			time.Sleep(time.Second / 2)
		}
		sum, ready, _ := pollNow(t, total)
		if !ready {
			explainLateness(t, total)
		}
		if sum == 4300 {
			t.Fatal("Total(1, 20, 300, 4000) is 4300, so x was lost. Is it kept in f.x? A local variable lasts for only one poll.")
		}
		require.Equal(t, 4321, sum, "Total(1, 20, 300, 4000) has the wrong sum. Each digit counts one argument, so the digits show which was left out or used twice.")
	})
}

// explainLateness says whether a Total is only slow, or never finishes.
func explainLateness(t *testing.T, total *future.TotalFuture) {
	t.Helper()
	for range 10 {
		time.Sleep(time.Minute)
		if _, ready, _ := pollNow(t, total); ready {
			t.Fatal("Total finished late. Each Add must get its first poll in the same call that makes it, since that is what starts its clock.")
		}
	}
	t.Fatal("Total never finishes. If an Add is made again on each poll, or the state is not kept, the function starts that wait again every time.")
}

func TestStep1_07_NoDelayNeedsOnePoll(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		sum, ready, wakes := pollNow(t, future.Total(5, -5, 7, 8, 0))
		require.True(t, ready, "With no delay both Adds are Ready at once, yet Total was Pending. An await stops the function only if it has to.")
		require.Equal(t, 15, sum, "Total(5, -5, 7, 8) has the wrong sum.")
		require.Zero(t, wakes, "Total woke the waker itself. Waking is the Adds' job, and neither had a reason to.")
	})
}

func TestStep1_07_TheSecondAddStartsWhenItIsReached(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		total := future.Total(2, -2, 3, 4, time.Second)
		pollNow(t, total)
		time.Sleep(time.Hour)
		_, ready, _ := pollNow(t, total)
		require.False(t, ready, "Total was Ready at its second poll. The function has only now got past its first await, so the second delay is still to come.")
		time.Sleep(time.Second)
		sum, ready, _ := pollNow(t, total)
		require.True(t, ready, "Total is Pending a whole delay after x arrived. Here x is 0, so x cannot tell you where the function has stopped.")
		require.Equal(t, 7, sum, "Total(2, -2, 3, 4) has the wrong sum.")
	})
}

func TestStep1_07_TheAddsGetTheContext(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		total := future.Total(1, 2, 3, 4, time.Second)
		for poll := 1; poll <= 4; poll++ {
			_, _, wakes := pollNow(t, total)
			require.True(t, wakes > 0, "Poll %d of Total returned Pending and nobody woke its waker. The Add that it has stopped at must be polled with this call's cx.", poll)
			time.Sleep(time.Second / 2)
		}
	})
}
