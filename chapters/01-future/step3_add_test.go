package future_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/probe"
)

// These tests run on a virtual clock. It stands still while code runs, and a
// time.Sleep moves it by exactly that much, at once.

// pollNow polls f once, with a new waker, and returns the answer and the
// number of wakes. It fails the test if the poll takes any time.
func pollNow(t *testing.T, f future.Future[int]) (sum int, ready bool, wakes int) {
	t.Helper()
	harness.IfStuck("Poll did not return. It must never wait, not even in a loop that watches the clock: it says Pending, and its caller comes back.")
	cx, waker := probe.NewContext()
	start := time.Now()
	sum, ready = f.Poll(cx).Get()
	if waited := time.Since(start); waited > 0 {
		t.Fatalf("Poll waited for %v before it answered. While it waits, its thread can do nothing for any other future.", waited)
	}
	return sum, ready, waker.Wakes()
}

func TestStep1_03_PendingUntilTheReadyTime(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		add := future.Add(1, 2, time.Second)
		_, ready, _ := pollNow(t, add)
		require.False(t, ready, "An Add with a delay of 1s was Ready at its first poll.")

		time.Sleep(time.Second - time.Nanosecond)
		_, ready, _ = pollNow(t, add)
		require.False(t, ready, "An Add with a delay of 1s was Ready a nanosecond early.")
	})
}

func TestStep1_03_ReadyWithTheSum(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		add := future.Add(40, 2, time.Second)
		pollNow(t, add)
		time.Sleep(time.Minute)
		sum, ready, wakes := pollNow(t, add)
		require.True(t, ready, "An Add with a delay of 1s is still Pending a minute after its first poll. Does the ready time move each time it is polled?")
		require.Equal(t, 42, sum, "Add(40, 2) finished with the wrong sum.")
		require.Zero(t, wakes, "The poll that returned Ready also woke the waker. That asks for another poll, and a finished future must never get one.")
	})
}

func TestStep1_03_ReadyAtTheVeryInstant(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		add := future.Add(5, -5, 2*time.Second)
		pollNow(t, add)
		time.Sleep(time.Second)
		pollNow(t, add)
		time.Sleep(time.Second)
		sum, ready, _ := pollNow(t, add)
		require.True(t, ready, "An Add with a delay of 2s is Pending exactly 2s after its first poll. The ready time itself counts as ready, and polls in between do not move it.")
		require.Equal(t, 0, sum, "Add(5, -5) finished with the wrong sum.")
	})
}

func TestStep1_03_NoDelayNeedsOnePoll(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		sum, ready, _ := pollNow(t, future.Add(3, 4, 0))
		require.True(t, ready, "An Add with no delay was Pending at its first poll. A poll does all that it can, and this one could have finished.")
		require.Equal(t, 7, sum, "Add(3, 4) finished with the wrong sum.")
	})
}

func TestStep1_03_TheClockStartsAtTheFirstPoll(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		add := future.Add(1, 2, time.Second)
		time.Sleep(time.Hour)
		_, ready, _ := pollNow(t, add)
		require.False(t, ready, "An Add that was not polled for an hour was Ready at its first poll. Nothing happens until a future is polled, not even the start of its delay.")
	})
}

func TestStep1_03_EveryPendingComesWithAWake(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		add := future.Add(1, 2, time.Minute)
		for poll := 1; poll <= 3; poll++ {
			_, _, wakes := pollNow(t, add)
			require.True(t, wakes > 0, "Poll %d returned Pending and did not wake the waker that it was given. With no wake, a caller that waits to be asked would never poll again.\nThis step wants the wake before Poll returns. Waking later, from a timer, comes in chapter 3.", poll)
			time.Sleep(time.Second)
		}
	})
}
