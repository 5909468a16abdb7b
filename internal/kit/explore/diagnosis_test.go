package explore_test

import (
	"iter"
	"math"
	"regexp"
	"runtime"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/kit/atomic"
	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/sync"
)

func TestTheStory(t *testing.T) {
	f := explore.Search(explore.Options{Preemptions: 2, Advice: "See step 3.1."}, func(s *explore.Scenario) {
		var state atomic.Uint32
		state.Store(0)
		explore.Show(s, &state, func(v uint32) string { return []string{"idle", "queued"}[v] })
		queued := 0
		wake := func() {
			if state.Load() == 0 {
				state.Store(1)
				queued++
				s.Notef("queues the task")
			}
		}
		s.Go("a", wake)
		s.Go("b", wake)
		s.Wait()
		if state.Load() == 1 && queued > 1 {
			s.Failf("the task was queued twice")
		}
	}).Failure
	require.NotNil(t, f)
	assert.Equal(t, `the task was queued twice

The shortest way there needs 1 preemption:
  a  Load: idle               HERE  if state.Load() == 0 {
  a  -- is preempted --
  b  Load: idle               HERE  if state.Load() == 0 {
  b  Store: idle -> queued    HERE  state.Store(1)
  b  (queues the task)
  a  Store: queued -> queued  HERE  state.Store(1)
  a  (queues the task)

See step 3.1.`, regexp.MustCompile(`diagnosis_test.go:\d+`).ReplaceAllString(f.String(), "HERE"))
}

func TestDiagnoses(t *testing.T) {
	var mu sync.Mutex // shared, to show that a failed run leaves it free
	var flag atomic.Bool
	var tasks []int
	runs := 0
	for _, c := range []struct {
		says, shows string
		thread      func()
	}{
		{"a waits for a lock that it already holds", "{ mu.Lock(); mu.TryLock(); mu.Lock() }", func() { mu.Lock(); mu.TryLock(); mu.Lock() }},
		{"a unlocked a mutex that is not locked", "{ mu.Unlock() }", func() { mu.Unlock() }},
		{"a called Wait without holding", "NewCond", func() { sync.NewCond(&mu).Wait() }},
		{"a panicked: runtime error: index out of range", "tasks[3]++", func() { tasks[3]++ }},
		{"a called runtime.Goexit", "{ runtime.Goexit() }", func() { runtime.Goexit() }},
		{"livelock", "times in a row", func() {
			for !flag.Load() {
				continue
			}
		}},
		{"not deterministic", "a global", func() {
			if runs++; runs%2 == 0 {
				flag.Load()
			}
		}},
	} {
		story := fails(t, func(s *explore.Scenario) {
			s.Go("a", c.thread)
			s.Go("b", func() { flag.Store(false) })
		}).String()
		assert.Contains(t, story, c.says)
		assert.Contains(t, story, c.shows)
	}
}

func TestOneThreadFindsItsOwnDeadlock(t *testing.T) {
	f := fails(t, func(*explore.Scenario) {
		var mu sync.Mutex
		mu.Lock()
		defer mu.Unlock()
		mu.Lock()
	})
	assert.Contains(t, f.String(), "test waits for a lock that it already holds")
	assert.Contains(t, f.String(), "test  Lock  diagnosis_test.go:", "the story shows the first Lock")
}

func TestTimePassesOnlyWhenNobodyCanMove(t *testing.T) {
	explore.Check(t, two, func(s *explore.Scenario) {
		cond := sync.NewCond(new(sync.Mutex))
		var woke []time.Duration
		sleep := func(d time.Duration) func() {
			return func() {
				cond.L.Lock()
				defer cond.L.Unlock()
				cond.WaitFor(d)
				woke = append(woke, d)
			}
		}
		s.Go("hour", sleep(time.Hour))
		s.Go("second", sleep(time.Second))
		s.Daemon("never", sleep(math.MaxInt64))
		s.Settle()
		require.Empty(s, woke)
		s.Wait()
		require.Equal(s, []time.Duration{time.Second, time.Hour}, woke)
		cond.Signal() // must not be spent on one that timed out
		s.Wait()
		require.Len(s, woke, 3)
		require.Equal(s, 2, s.Timeouts())
	})
}

func TestThreadsThatTheCodeStarts(t *testing.T) {
	explore.Check(t, two, func(s *explore.Scenario) {
		var group, never sync.WaitGroup
		var calls atomic.Int32
		once := sync.OnceValue(func() int32 { return calls.Add(1) })
		for range 2 {
			group.Go(func() { require.EqualValues(s, 1, once()) })
		}
		group.Wait()
		require.EqualValues(s, 1, calls.Load())
		s.Wait()
		never.Add(1)
		sync.Go(never.Wait)
		s.MayStayParked()
	})
}

// A bubble does not end while a goroutine is left in it.
func TestThreadsInsideCoroutinesAreExploredAndUnwound(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		live := 0
		f := fails(t, func(s *explore.Scenario) {
			var x, y sync.Mutex
			inCoroutine := func(first, second *sync.Mutex) func() {
				return func() {
					next, stop := iter.Pull(func(yield func(int) bool) {
						live++
						defer func() { _ = recover(); live-- }()
						first.Lock()
						defer first.Unlock()
						yield(0)
						second.Lock()
						defer second.Unlock()
					})
					defer stop()
					next()
					next()
				}
			}
			s.Go("a", inCoroutine(&x, &y))
			s.Go("b", inCoroutine(&y, &x))
		})
		assert.Contains(t, f.String(), "second.Lock()")
		assert.Zero(t, live)
	})
}

func TestARejectionHasNoStory(t *testing.T) {
	result := explore.Search(explore.Options{}, func(s *explore.Scenario) {
		var mu sync.Mutex
		s.Go("A", mu.Lock)
		s.Wait()
		s.Rejectf("woken %d times", 2)
	})
	require.NotNil(t, result.Failure)
	require.Equal(t, "woken 2 times", result.Failure.String())
}
