package waker

import (
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/built"
	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/explore/bypass"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/probe"
)

func TestStep3_08_OneWakeWhenTheTimeIsUp(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		sleep := Sleep(time.Second)
		time.Sleep(time.Minute) // does not count: the delay runs from the first poll
		cx, w := probe.NewContext()
		began := time.Now()
		first := sleep.Poll(cx)
		require.Zero(t, time.Since(began), "Poll itself slept. That stops the executor, and every other task with it.")
		require.False(t, isReady(first), "The first poll is Ready, though the delay has only just begun.")

		time.Sleep(time.Second - time.Nanosecond)
		synctest.Wait()
		require.Zero(t, w.Wakes(), "The task was woken before the time was up. Every early wake is a wasted poll.")

		time.Sleep(time.Nanosecond)
		synctest.Wait()
		require.Equal(t, 1, w.Wakes(), "The time is up, and the task must be woken, once. It returned Pending, and nothing else will queue it.")
		harness.IfStuck("The sleep is over, but a later poll starts another goroutine. Only the first poll may start one.")
		require.True(t, isReady(sleep.Poll(cx)), "The poll after the wake is still Pending.")
	})
}

func TestStep3_08_EarlyPollsChangeOnlyTheWaker(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		const polls = 100
		sleep := Sleep(polls * time.Second)
		goroutines := runtime.NumGoroutine()
		var latest *probe.Waker
		for range polls {
			latest = new(probe.Waker)
			require.False(t, isReady(sleep.Poll(future.NewContext(latest))), "An early poll is Ready. A task can be woken for other reasons, so a poll does not prove that the time is up.")
			require.Less(t, runtime.NumGoroutine()-goroutines, polls/2, "Every poll starts another goroutine. One is enough for the whole sleep.")
			time.Sleep(time.Second)
		}
		synctest.Wait()
		require.Equal(t, 1, latest.Wakes(), "The latest poll's waker was not woken on time. The future may have moved to another task since its first poll.")
		require.True(t, isReady(sleep.Poll(future.NewContext(latest))), "The delay runs from the first poll, and later polls must not restart it.")

		time.Sleep(polls * time.Second)
		require.Equal(t, 1, latest.Wakes(), "The task was woken again after the sleep had ended. Does every poll start a timer of its own?")
	})
}

func TestStep3_08_TheContextIsNotKept(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		w := new(hook)
		Sleep(time.Second).Poll(future.NewContext(w))
		time.Sleep(time.Second)
		synctest.Wait()
		require.True(t, w.from == nil, "The goroutine gave Send a Context, but it is outside any poll, so its from must be nil.\nA future may keep the waker, but never the Context: that poll ended long ago, on another thread.")
	})
}

func TestStep3_08_ASleepCostsTwoPolls(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		began := time.Now()
		_, polls := probe.Drive(t, "Sleep", Sleep(time.Hour))
		require.Equal(t, time.Hour.String(), time.Since(began).String(), "The sleep did not take its delay.")
		require.Equal(t, 2, polls, "A sleep needs one poll to begin, and one to end.")

		probe.Drive(t, "A Sleep of no time", Sleep(0))
	})
}

// usesOnlyTheKit reports whether the step shares memory only in ways that the explorer
// can see. It need not: this step may use Go's own locks and channels.
func usesOnlyTheKit(t *testing.T) bool {
	found, err := bypass.Find(".", "3.8")
	require.NoError(t, err)
	return !slices.ContainsFunc(found, func(b bypass.Bypass) bool {
		return b.What != "a go statement" && !strings.HasPrefix(b.What, "time.")
	})
}

func TestStep3_08_TheTimeIsUpDuringAPoll(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		// The race detector cannot tell that the sleep's goroutine takes turns with the rest.
		if built.With("-race") == "true" || !usesOnlyTheKit(t) {
			return
		}
		// The explorer cannot start a plain goroutine. So each schedule takes a sleep
		// that has begun already, and ends a second after the one before.
		sleeps := make([]*SleepFuture, 500)
		for i := range sleeps {
			sleeps[i] = Sleep(time.Duration(i+1) * time.Second)
			sleeps[i].Poll(newContext())
		}
		synctest.Wait()
		defer time.Sleep(time.Hour) // the rest end too

		explore.Check(t, explore.Options{Preemptions: 1}, func(s *explore.Scenario) {
			sleep, w, ready := sleeps[0], new(hook), false
			sleeps = sleeps[1:]
			before := s.Steps()
			if sleep.Poll(future.NewContext(new(hook))); s.Steps() == before {
				s.Rejectf("An early poll used no lock and no atomic, so it shares plain fields with the goroutine that ends the sleep.\nThat is a data race, and a wake can be lost in it. f.alarm carries the news and the waker safely.")
			}
			s.Go("task", func() { ready = isReady(sleep.Poll(future.NewContext(w))) })
			s.Go("timer", func() { // the sleep's own goroutine moves under this name
				time.Sleep(time.Second)
				synctest.Wait()
			})
			if s.Wait(); !ready && w.wakes == 0 {
				s.Failf("The wake was lost. The time was up in the middle of a poll, Poll returned Pending,\nand its waker was not woken. Does Poll look first, and leave the waker afterwards?")
			}
		})
	})
}
